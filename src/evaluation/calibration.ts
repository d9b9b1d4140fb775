import type { Match } from "./matching.ts";
import { meanOf, sumOf } from "./statistics.ts";

const BINS = 10;

/** Whether scores mean what they say, over the predicted spans. */
export interface Calibration {
  /** Expected calibration error: the gap between each bin's mean score and its precision, weighted by its spans. */
  ece: number;
  /** The precision of each half of the spans, by score. Spans that tie at the middle are shared between them. */
  higherHalf: number;
  lowerHalf: number;
  /** Those of ten equal bins that hold spans. A score on an edge is in the bin above, and 1 is in the last. */
  bins: { from: number; to: number; predicted: number; meanScore: number; precision: number }[];
}

interface Outcome {
  score: number;
  correct: number;
}

/** Undefined unless there are predictions, and each has a score from 0 to 1. */
export function calibrationOf(matches: readonly Match[]): Calibration | undefined {
  const outcomes = matches.flatMap(({ kind, predicted }): Outcome[] =>
    predicted ? [{ score: predicted.score ?? Number.NaN, correct: Number(kind === "correct") }] : [],
  );
  if (outcomes.length === 0 || !outcomes.every(({ score }) => score >= 0 && score <= 1)) return undefined;

  const binned = Array.from({ length: BINS }, (): Outcome[] => []);
  for (const outcome of outcomes) binned[Math.min(BINS - 1, Math.floor(outcome.score * BINS))].push(outcome);
  const bins = binned
    .map((held, index) => ({
      from: index / BINS,
      to: (index + 1) / BINS,
      predicted: held.length,
      meanScore: meanOf(held.map(({ score }) => score)),
      precision: countCorrect(held) / held.length,
    }))
    .filter(({ predicted }) => predicted > 0);
  const gaps = bins.map(({ predicted, meanScore, precision }) => predicted * Math.abs(meanScore - precision));
  return { ece: sumOf(gaps) / outcomes.length, ...halvesOf(outcomes), bins };
}

const countCorrect = (outcomes: readonly Outcome[]): number => sumOf(outcomes.map(({ correct }) => correct));

function halvesOf(outcomes: readonly Outcome[]): Pick<Calibration, "higherHalf" | "lowerHalf"> {
  const half = outcomes.length / 2;
  const middle = Float64Array.from(outcomes, ({ score }) => score).sort()[Math.floor(half)];
  const tied = outcomes.filter(({ score }) => score === middle);
  const precisionOf = (clear: readonly Outcome[]): number =>
    (countCorrect(clear) + ((half - clear.length) * countCorrect(tied)) / tied.length) / half;
  return {
    higherHalf: precisionOf(outcomes.filter(({ score }) => score > middle)),
    lowerHalf: precisionOf(outcomes.filter(({ score }) => score < middle)),
  };
}
