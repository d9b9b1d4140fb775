import fc from "fast-check";
import { expect, test } from "vitest";
import { matchSpans } from "../../src/evaluation/matching.ts";
import { compareSpans, distinctSpans } from "../../src/text/spans.ts";

const span = (start, end, label = "A") => ({ start, end, label });
const spans = fc
  .array(fc.tuple(fc.nat(9), fc.integer({ min: 1, max: 6 }), fc.constantFrom("A", "B")), { maxLength: 7 })
  .map((all) => all.map(([start, length, label]) => span(start, start + length, label)));

const RULES = {
  correct: (a, b) => a.start === b.start && a.end === b.end && a.label === b.label,
  wrongType: (a, b) => a.start === b.start && a.end === b.end,
  wrongBoundary: (a, b) => a.label === b.label && a.start < b.end && b.start < a.end,
};

function mostPairs([first, ...rest], predicted, fits) {
  if (!first) return 0;
  const paired = predicted.map((other, at) =>
    fits(first, other) ? 1 + mostPairs(rest, predicted.toSpliced(at, 1), fits) : 0,
  );
  return Math.max(mostPairs(rest, predicted, fits), ...paired);
}

test("each span is matched once, and each step makes as many pairs as brute force", () => {
  const property = fc.property(spans, spans, (gold, predicted) => {
    let left = matchSpans(gold, predicted);
    const side = (name) => left.flatMap((match) => match[name] ?? []).sort(compareSpans);
    expect([side("gold"), side("predicted")]).toEqual([distinctSpans(gold), distinctSpans(predicted)]);
    for (const [kind, fits] of Object.entries(RULES)) {
      const made = left.filter((match) => match.kind === kind);
      expect(made.every((match) => fits(match.gold, match.predicted))).toBe(true);
      expect(made).toHaveLength(mostPairs(side("gold"), side("predicted"), fits));
      left = left.filter((match) => match.kind !== kind);
    }
    for (const match of left) expect(match.kind).toBe(match.gold ? "missed" : "spurious");
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("a split entity is one wrong boundary and one spurious; touching spans are no pair", () => {
  const kinds = (gold, predicted) => matchSpans(gold, predicted).map(({ kind }) => kind);
  expect(kinds([span(0, 4)], [span(0, 2), span(2, 4)])).toEqual(["wrongBoundary", "spurious"]);
  expect(kinds([span(0, 2)], [span(2, 4)])).toEqual(["missed", "spurious"]);
  expect(kinds([span(0, 4)], [span(0, 3, "B")])).toEqual(["missed", "spurious"]);
});
