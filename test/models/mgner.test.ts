import { expect, test } from "vitest";
import { Random } from "../../src/engine/random.ts";
import { proposalsOf, sampleNegatives, suppressOverlaps } from "../../src/models/mgner/detector.ts";

const sentenceOf = (length) => ({ words: Array(length).fill("w"), tokens: [], spans: [] });

test("the third token's proposals are those of the paper's figure 3", () => {
  const around = proposalsOf([sentenceOf(8)], 6).filter(({ row }) => Math.floor(row / 6) === 2);
  expect(around.map(({ start, end }) => `${start + 1}-${end}`)).toEqual(["3-3", "3-4", "2-4", "2-5", "1-5", "1-6"]);
});

test("every span of up to R tokens is proposed exactly once", () => {
  const lengths = [1, 9, 3];
  const expected = lengths.flatMap((length, sentence) =>
    [...Array(length).keys()].flatMap((start) =>
      [1, 2, 3, 4, 5].filter((size) => start + size <= length).map((size) => `${sentence} ${start} ${start + size}`),
    ),
  );
  const proposed = proposalsOf(lengths.map(sentenceOf), 5).map(
    ({ sentence, start, end }) => `${sentence} ${start} ${end}`,
  );
  expect(proposed.sort()).toEqual(expected.sort());
});

test("negatives fill a batch to its size, and are never fewer than the positives", () => {
  const negatives = [...Array(1000).keys()];
  const sample = (positives, seed = 1) => sampleNegatives(negatives, positives, 128, new Random(seed));
  expect([30, 200].map((positives) => new Set(sample(positives)).size)).toEqual([98, 200]);
  expect(sample(30, 2)).not.toEqual(sample(30));
});

test("suppression removes nested and crossing spans alike, likeliest first", () => {
  const [best, inner, crossing, beside] = [
    [2, 5, 0.9],
    [3, 4, 0.8],
    [4, 7, 0.7],
    [5, 8, 0.6],
  ].map(([start, end, score]) => ({ start, end, label: "", score }));
  expect(suppressOverlaps([beside, crossing, inner, best])).toEqual([best, beside]);
});
