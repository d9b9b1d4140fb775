import fc from "fast-check";
import { expect, test } from "vitest";
import { crossingsOf, depthsOf } from "../../src/evaluation/nesting.ts";
import { distinctSpans } from "../../src/text/spans.ts";

const spanSets = fc
  .array(fc.tuple(fc.nat(8), fc.nat(6), fc.constantFrom("A", "B")), { maxLength: 12 })
  .map((all) => distinctSpans(all.map(([start, more, label]) => ({ start, end: start + 1 + more, label }))));

test("depth is the longest chain of spans that hold one another", () => {
  const holds = (a, b) => a.start <= b.start && b.end <= a.end && a.end - a.start > b.end - b.start;
  const property = fc.property(spanSets, (spans) => {
    const depth = (span) => 1 + Math.max(0, ...spans.filter((other) => holds(other, span)).map(depth));
    expect(depthsOf(spans)).toEqual(spans.map(depth));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("crossings are those that a search of all pairs finds", () => {
  const crosses = (a, b) => a.start < b.start && b.start < a.end && a.end < b.end;
  const property = fc.property(spanSets, (spans) => {
    const pairs = spans.map((span) => [span, spans.find((other) => crosses(span, other))]);
    const found = crossingsOf(spans).sort(([a], [b]) => spans.indexOf(a) - spans.indexOf(b));
    expect(found).toEqual(pairs.filter(([, other]) => other));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
