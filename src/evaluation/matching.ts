import type { Span } from "../text/document.ts";
import { firstWhere } from "../text/search.ts";
import { compareSpans, distinctSpans } from "../text/spans.ts";

/** A gold entity and the prediction that stands for it, or either one alone. */
export type Match =
  | { kind: "correct" | "wrongType" | "wrongBoundary"; gold: Span; predicted: Span }
  | { kind: "missed"; gold: Span; predicted?: undefined }
  | { kind: "spurious"; gold?: undefined; predicted: Span };

type Pair = [gold: Span, predicted: Span];

/**
 * Puts each distinct span in exactly one match: with an equal span, or else one of the same range, or else one of
 * the same label that overlaps it. So the errors add up to the false positives and the false negatives.
 */
export function matchSpans(allGold: readonly Span[], allPredicted: readonly Span[]): Match[] {
  // Copied, so that one object on both sides is still two spans.
  let gold = distinctSpans(allGold).map((span) => ({ ...span }));
  let predicted = distinctSpans(allPredicted);
  const matches: Match[] = [];
  const take = (kind: "correct" | "wrongType" | "wrongBoundary", pairs: readonly Pair[]): void => {
    for (const pair of pairs) matches.push({ kind, gold: pair[0], predicted: pair[1] });
    const taken = new Set(pairs.flat());
    gold = gold.filter((span) => !taken.has(span));
    predicted = predicted.filter((span) => !taken.has(span));
  };
  take("correct", pairEqual(gold, predicted, compareSpans));
  take("wrongType", pairEqual(gold, predicted, compareRanges));
  take("wrongBoundary", pairOverlapping(gold, predicted));
  for (const span of gold) matches.push({ kind: "missed", gold: span });
  for (const span of predicted) matches.push({ kind: "spurious", predicted: span });
  return matches;
}

const compareRanges = (a: Span, b: Span): number => a.start - b.start || b.end - a.end;

/** Both lists are sorted by `compare`. */
function pairEqual(gold: readonly Span[], predicted: readonly Span[], compare: typeof compareRanges): Pair[] {
  const pairs: Pair[] = [];
  let at = 0;
  for (const span of predicted) {
    while (at < gold.length && compare(gold[at], span) < 0) at++;
    if (at < gold.length && compare(gold[at], span) === 0) pairs.push([gold[at++], span]);
  }
  return pairs;
}

/**
 * As many pairs as can be made of overlapping spans with one label. A sweep pairs each span, as it ends, with the
 * open span of the other side that ends soonest: any later span could use the others just as well.
 */
function pairOverlapping(gold: readonly Span[], predicted: readonly Span[]): Pair[] {
  const edges = [gold, predicted]
    .flatMap((spans, side) =>
      spans.flatMap((span) => [
        { span, side, at: span.start, opens: true },
        { span, side, at: span.end, opens: false },
      ]),
    )
    .filter(({ span }) => span.start < span.end)
    .sort((a, b) => a.at - b.at || Number(a.opens) - Number(b.opens));
  // For each label and side, the spans that are open and unpaired. The one that closes next is last.
  const waiting = new Map<string, [Span[], Span[]]>();
  const pairs: Pair[] = [];
  for (const { span, side, opens } of edges) {
    const sides = waiting.get(span.label) ?? [[], []];
    waiting.set(span.label, sides);
    const own = sides[side];
    if (opens) {
      const place = firstWhere(0, own.length, (index) => own[index].end <= span.end);
      own.splice(place, 0, span);
    } else if (own.at(-1) === span) {
      own.pop();
      const other = sides[1 - side].pop();
      if (other) pairs.push(side === 0 ? [span, other] : [other, span]);
    }
  }
  return pairs;
}
