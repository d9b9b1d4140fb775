import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "../../src/engine/random.ts";
import { calibrated, fitCalibration } from "../../src/models/span/calibration.ts";
import { bestConsistentSet } from "../../src/models/span/consistent-set.ts";
import { learnOverlap } from "../../src/text/overlap.ts";

function kindOf(a, b) {
  if (a.end <= b.start || b.end <= a.start) return "apart";
  if (a.start === b.start && a.end === b.end) return "coincide";
  return (a.start - b.start) * (b.end - a.end) >= 0 ? "nest" : "cross";
}

const isAllowed = (spans, overlap) =>
  spans.every((a, i) => spans.slice(0, i).every((b) => ({ ...overlap, apart: true })[kindOf(a, b)]));

const candidate = fc
  .tuple(fc.nat(6), fc.nat(4), fc.constantFrom("A", "B"), fc.integer({ min: 1, max: 100 }))
  .map(([start, more, label, percent]) => ({ start, end: start + more + 1, label, score: percent / 100 }));
const candidates = fc.uniqueArray(candidate, {
  maxLength: 9,
  size: "max",
  selector: (s) => `${s.start} ${s.end} ${s.label}`,
});

test("the decoded set is the best that brute force finds", () => {
  const overlaps = fc
    .tuple(fc.nat(2), fc.boolean())
    .map(([freedom, coincide]) => ({ nest: freedom > 0, cross: freedom > 1, coincide }));
  const gain = (spans) => spans.reduce((sum, { score }) => sum + score - 0.3, 0);
  const property = fc.property(candidates, overlaps, (spans, overlap) => {
    const subsets = spans.reduce((sets, span) => sets.flatMap((set) => [set, [...set, span]]), [[]]);
    const best = Math.max(...subsets.filter((set) => isAllowed(set, overlap)).map(gain));
    const decoded = bestConsistentSet(spans, 0.3, overlap);
    expect(isAllowed(decoded, overlap)).toBe(true);
    expect(new Set(decoded).size).toBe(decoded.length);
    expect(gain(decoded)).toBeCloseTo(best, 9);
  });
  fc.assert(property, { seed: 1, numRuns: 600 });
});

test("a corpus shows which kinds of overlap it has", () => {
  const property = fc.property(candidates, (spans) => {
    const kinds = new Set(spans.flatMap((a, i) => spans.slice(0, i).map((b) => kindOf(a, b))));
    expect(learnOverlap([{ words: [], tokens: [], spans }])).toEqual({
      nest: kinds.has("nest"),
      cross: kinds.has("cross"),
      coincide: kinds.has("coincide"),
    });
  });
  fc.assert(property, { seed: 2 });
});

test("one crossing in a thousand spans is taken for a slip", () => {
  const sentence = (...ends) => ({
    words: [],
    tokens: [],
    spans: ends.map(([start, end]) => ({ start, end, label: "A" })),
  });
  const corpus = [sentence([0, 2], [1, 3]), ...Array(500).fill(sentence([0, 3], [1, 2]))];
  expect(learnOverlap(corpus)).toEqual({ nest: true, cross: false, coincide: false });
});

test("calibration recovers the true chances of an overconfident scorer", () => {
  const random = new Random(3);
  const chanceAt = (p) => 1 / (1 + Math.exp(0.5) * ((1 - p) / p) ** 0.6);
  const outcomes = Array.from({ length: 20_000 }, () => {
    const probability = 0.3 + 0.699 * random.uniform();
    return { probability, right: random.uniform() < chanceAt(probability) };
  });
  const fitted = fitCalibration(outcomes, { threshold: 0.3, slope: 1, intercept: 0 });
  for (const p of [0.35, 0.6, 0.8, 0.98]) expect(Math.abs(calibrated(p, fitted) - chanceAt(p))).toBeLessThan(0.02);
});

test("calibration on a few spans that are all right stays finite and ordered", () => {
  const fitted = fitCalibration(Array(8).fill({ probability: 1, right: true }), {
    threshold: 0.3,
    slope: 1,
    intercept: 0,
  });
  expect(calibrated(0.4, fitted)).toBeLessThan(0.6);
  expect(calibrated(1, fitted)).toBeGreaterThan(0.99);
});
