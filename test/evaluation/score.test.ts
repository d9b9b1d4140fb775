import fc from "fast-check";
import { expect, test } from "vitest";
import { scoreSpans } from "../../src/evaluation/score.ts";

const span = (start, end, label) => ({ start, end, label });

test("only an exact start, end and label is correct, and repeats count once", () => {
  const scores = scoreSpans([
    {
      gold: [span(0, 3, "ORG"), span(2, 3, "LOC"), span(2, 3, "LOC")],
      predicted: [span(0, 3, "ORG"), span(0, 3, "ORG"), span(2, 3, "PER"), span(1, 3, "LOC")],
    },
    { gold: [], predicted: [span(2, 3, "LOC")] },
  ]);
  expect(scores).toMatchObject({ gold: 2, predicted: 4, correct: 1, precision: 0.25, recall: 0.5, f1: 1 / 3 });
  expect(scores.labels.PER).toEqual({ gold: 0, predicted: 1, correct: 0, precision: 0, recall: 0, f1: 0 });
  expect(Object.keys(scores.labels)).toEqual(["LOC", "ORG", "PER"]);
});

test("nothing to score gives zeros", () => {
  expect(scoreSpans([])).toEqual({ gold: 0, predicted: 0, correct: 0, precision: 0, recall: 0, f1: 0, labels: {} });
});

test("counts agree with sets of strings, whatever the labels are called", () => {
  const labels = ["A", "__proto__", "constructor"];
  const spans = fc.array(fc.tuple(fc.nat(3), fc.nat(2), fc.constantFrom(...labels)), { maxLength: 15 });
  const side = spans.map((all) => all.map(([start, more, label]) => span(start, start + 1 + more, label)));
  const property = fc.property(fc.array(fc.record({ gold: side, predicted: side })), (pairs) => {
    const scores = JSON.parse(JSON.stringify(scoreSpans(pairs)));
    const found = new Map([[undefined, scores], ...Object.entries(scores.labels)]);
    for (const only of [undefined, ...labels]) {
      const keys = (name) =>
        pairs.flatMap((pair, at) =>
          pair[name].filter(({ label }) => label === (only ?? label)).map((each) => JSON.stringify([at, each])),
        );
      const [gold, predicted] = [new Set(keys("gold")), new Set(keys("predicted"))];
      expect(found.get(only) ?? { gold: 0, predicted: 0, correct: 0 }).toMatchObject({
        gold: gold.size,
        predicted: predicted.size,
        correct: [...gold].filter((key) => predicted.has(key)).length,
      });
    }
  });
  fc.assert(property, { seed: 1 });
});
