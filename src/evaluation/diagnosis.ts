import type { Document, Span } from "../text/document.ts";
import { firstWhere } from "../text/search.ts";
import { type MatchedDocument, scoreGroups } from "./breakdown.ts";
import { type Excerpt, excerptsWithErrors } from "./disagreements.ts";
import type { Match } from "./matching.ts";
import { type Counts, withRates } from "./score.ts";

const DEPTHS = ["1", "2", "3", "4", "5+"] as const;
const THRESHOLD_STEPS = 100;

/** What the report shows beyond an `Evaluation`. */
export interface Diagnosis {
  /** The groups add up to the whole. A prediction that is paired with a gold entity goes with it. */
  depths: Record<(typeof DEPTHS)[number], Counts>;
  /** The scores of the predictions that reach each threshold, while any do. Empty unless all have scores from 0 to 1. */
  thresholds: (Counts & { threshold: number })[];
  excerpts: Excerpt[];
}

export function diagnose(gold: readonly Document[], matched: readonly MatchedDocument[]): Diagnosis {
  return {
    depths: scoreGroups(matched, DEPTHS, (layout, span, match) => {
      return DEPTHS[Math.min(DEPTHS.length, layout.depthOf(match.gold ?? span)) - 1];
    }),
    thresholds: sweep(matched.flatMap(({ matches }) => matches)),
    excerpts: excerptsWithErrors(gold, matched),
  };
}

function sweep(matches: readonly Match[]): Diagnosis["thresholds"] {
  const scoresOf = (spans: Span[]): Float64Array => Float64Array.from(spans, ({ score }) => score ?? Number.NaN).sort();
  const predicted = scoresOf(matches.flatMap((match) => match.predicted ?? []));
  if (!predicted.every((score) => score >= 0 && score <= 1)) return [];
  const correct = scoresOf(matches.flatMap((match) => (match.kind === "correct" ? match.predicted : [])));
  const gold = matches.filter((match) => match.gold).length;
  return Array.from({ length: THRESHOLD_STEPS + 1 }, (_, step) => {
    const threshold = step / THRESHOLD_STEPS;
    const reaching = (scores: Float64Array): number =>
      scores.length - firstWhere(0, scores.length, (index) => scores[index] >= threshold);
    return { threshold, ...withRates({ gold, predicted: reaching(predicted), correct: reaching(correct) }) };
  }).filter((counts) => counts.predicted > 0);
}
