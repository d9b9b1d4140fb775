import fc from "fast-check";
import { expect, test } from "vitest";
import { calibrationOf } from "../../src/evaluation/calibration.ts";

const of = (outcomes) =>
  calibrationOf(outcomes.map(([score, right]) => ({ kind: right ? "correct" : "spurious", predicted: { score } })));

test("the error is the weighted gap of each bin, with edges in the bin above", () => {
  const { ece, bins, higherHalf, lowerHalf } = of([
    [1, true],
    [0.9, true],
    [0.7, true],
    [0.3, false],
    [0.35, true],
    [0, false],
  ]);
  expect(bins.map(({ from, predicted }) => `${from}:${predicted}`)).toEqual(["0:1", "0.3:2", "0.7:1", "0.9:2"]);
  expect(ece).toBeCloseTo((2 * 0.05 + 0.3 + 2 * 0.175 + 0) / 6, 12);
  expect([higherHalf, lowerHalf]).toEqual([1, 1 / 3]);
});

test("the halves are their mean over every order of tied scores", () => {
  const orders = (items) =>
    items.length < 2 ? [items] : items.flatMap((x, at) => orders(items.toSpliced(at, 1)).map((rest) => [x, ...rest]));
  const outcomes = fc.array(fc.tuple(fc.constantFrom(0.2, 0.5, 1), fc.boolean()), { minLength: 1, maxLength: 5 });
  const property = fc.property(outcomes, (all) => {
    // Doubling each item lets an odd number be halved.
    const ranked = orders(all).map((order) => order.toSorted((a, b) => b[0] - a[0]).flatMap((x) => [x, x]));
    const precision = (from) =>
      ranked.flatMap((order) => order.slice(from, from + all.length)).filter(([, right]) => right).length /
      (ranked.length * all.length);
    expect(of(all).higherHalf).toBeCloseTo(precision(0), 12);
    expect(of(all).lowerHalf).toBeCloseTo(precision(all.length), 12);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test.each([[[]], [[0.5, undefined]], [[0.5, 87]], [[-3.2]]])("scores %j are not probabilities", (scores) => {
  expect(of(scores.map((score) => [score, true]))).toBeUndefined();
});
