import type { Span } from "../text/document.ts";
import { compareLabels, compareSpans, distinctSpans } from "../text/spans.ts";

/** Precision, recall and F1 are fractions of 1, and 0 where there is nothing to divide by. */
export interface Counts {
  gold: number;
  predicted: number;
  correct: number;
  precision: number;
  recall: number;
  f1: number;
}

/** Micro-averaged over all entities, and for each label that either side uses. */
export interface Scores extends Counts {
  labels: Record<string, Counts>;
}

export type Tally = Pick<Counts, "gold" | "predicted" | "correct">;

export const emptyTally = (): Tally => ({ gold: 0, predicted: 0, correct: 0 });

/** Strict scores: a span is correct when its start, end and label all match. A repeated span counts once. */
export function scoreSpans(pairs: Iterable<{ gold: readonly Span[]; predicted: readonly Span[] }>): Scores {
  const total = emptyTally();
  const byLabel = new Map<string, Tally>();
  const count = (kind: keyof Tally, spans: readonly Span[]): void => {
    total[kind] += spans.length;
    for (const { label } of spans) {
      const tally = byLabel.get(label) ?? emptyTally();
      tally[kind]++;
      byLabel.set(label, tally);
    }
  };

  for (const pair of pairs) {
    const gold = distinctSpans(pair.gold);
    const predicted = distinctSpans(pair.predicted);
    count("gold", gold);
    count("predicted", predicted);
    count("correct", commonSpans(gold, predicted));
  }

  const labels = [...byLabel].sort(([a], [b]) => compareLabels(a, b));
  return { ...withRates(total), labels: Object.fromEntries(labels.map(([label, tally]) => [label, withRates(tally)])) };
}

/** Both lists are sorted and hold no repeats. */
function commonSpans(gold: readonly Span[], predicted: readonly Span[]): Span[] {
  let at = 0;
  return predicted.filter((span) => {
    while (at < gold.length && compareSpans(gold[at], span) < 0) at++;
    return at < gold.length && compareSpans(gold[at], span) === 0;
  });
}

export function withRates({ gold, predicted, correct }: Tally): Counts {
  const share = (whole: number): number => (whole === 0 ? 0 : correct / whole);
  return {
    gold,
    predicted,
    correct,
    precision: share(predicted),
    recall: share(gold),
    f1: share((gold + predicted) / 2),
  };
}
