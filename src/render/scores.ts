import type { Counts, Scores } from "../evaluation/score.ts";
import { drawTable, grouped } from "./table.ts";

/** A row for each label, then one for all entities, in percent. Every line ends in a newline. */
export function describeScores(scores: Scores): string {
  const lines = drawTable([
    ["Label", "Precision", "Recall", "F1", "Gold", "Predicted", "Correct"],
    ...Object.entries(scores.labels).map(([label, counts]) => rowOf(label, counts)),
    rowOf("Overall", scores),
  ]);
  // The rule keeps the total apart from a label that happens to be called "Overall".
  return `${lines.toSpliced(-1, 0, "─".repeat(lines[0].length)).join("\n")}\n`;
}

function rowOf(name: string, { precision, recall, f1, gold, predicted, correct }: Counts): string[] {
  const percents = [precision, recall, f1].map((fraction) => (100 * fraction).toFixed(2));
  return [name, ...percents, ...[gold, predicted, correct].map(grouped)];
}
