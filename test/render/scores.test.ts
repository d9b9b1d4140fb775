import { expect, test } from "vitest";
import { scoreSpans } from "../../src/evaluation/score.ts";
import { describeScores } from "../../src/render/scores.ts";

test("scores are a table in percent, whatever the labels hold", () => {
  const span = (start, label) => ({ start, end: start + 1, label });
  const gold = [span(0, "地名"), span(1, "地名"), span(2, "\x1b[2J")];
  expect(`\n${describeScores(scoreSpans([{ gold, predicted: [span(0, "地名")] }]))}`).toBe(`
Label    Precision  Recall     F1  Gold  Predicted  Correct
␛[2J          0.00    0.00   0.00     1          0        0
地名        100.00   50.00  66.67     2          1        1
───────────────────────────────────────────────────────────
Overall     100.00   33.33  50.00     3          1        1
`);
});
