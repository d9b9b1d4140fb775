import fc from "fast-check";
import { expect, test } from "vitest";
import { flattenSpans } from "../../src/text/flatten.ts";

const worth = (spans) => spans.reduce((sum, { start, end, score }) => sum + score * (end - start), 0);
const inOrder = (spans) => spans.every((span, index) => index === 0 || spans[index - 1].end <= span.start);

test("the choice does not overlap, and no subset is worth more", () => {
  const span = fc
    .tuple(fc.nat(10), fc.integer({ min: 1, max: 5 }), fc.integer({ min: 1, max: 8 }))
    .map(([start, length, eighths]) => ({ start, end: start + length, label: "A", score: eighths / 8 }));
  fc.assert(
    fc.property(fc.array(span, { maxLength: 8 }), (spans) => {
      const subsets = spans
        .toSorted((a, b) => a.start - b.start)
        .reduce((all, next) => all.flatMap((subset) => [subset, [...subset, next]]), [[]]);
      const chosen = flattenSpans(spans);
      expect(inOrder(chosen) && chosen.every((each) => spans.includes(each))).toBe(true);
      expect(worth(chosen)).toBe(Math.max(...subsets.filter(inOrder).map(worth)));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a name beats the surer names inside it, unless it is much less sure", () => {
  const inner = { start: 8, end: 13, label: "LOC", score: 0.99 };
  const outer = { start: 0, end: 13, label: "ORG", score: 0.7 };
  expect(flattenSpans([outer, inner])).toEqual([outer]);
  expect(flattenSpans([{ ...outer, score: 0.2 }, inner])).toEqual([inner]);
});
