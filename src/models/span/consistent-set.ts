import type { Span } from "../../text/document.ts";
import { type Overlap, overlapKind } from "../../text/overlap.ts";
import { compareSpans } from "../../text/spans.ts";

/** Spans with the same ends, and the best choice among those strictly inside them. */
interface Range {
  start: number;
  end: number;
  spans: Span[];
  /** The total by which its spans exceed the threshold. Once `inside` is chosen, that gain is added. */
  gain: number;
  inside?: Choice;
}

/** Ranges that do not overlap, as a linked list from the last to the first. */
interface Choice {
  gain: number;
  range: Range;
  before?: Choice;
}

/**
 * The candidates that score above `threshold` by the greatest total and overlap only as allowed. Where spans may
 * cross, they may also nest.
 */
export function bestConsistentSet(candidates: readonly Span[], threshold: number, overlap: Overlap): Span[] {
  if (overlap.prefersOuter) {
    const nested = bestConsistentSet(candidates, threshold, { ...overlap, nest: true, prefersOuter: false });
    return nested.filter(
      (span) => !nested.some((other) => isInside(span, other) && (!overlap.nest || span.label === other.label)),
    );
  }
  const ranges = rangesOf(candidates, threshold, overlap.coincide);
  if (overlap.cross || ranges.length < 2) return ranges.flatMap(({ spans }) => spans);
  if (allFit(ranges, overlap.nest)) return ranges.flatMap(({ spans }) => spans).sort(compareSpans);

  const length = ranges.reduce((last, { end }) => Math.max(last, end), 0);
  const endingAt = Array.from({ length: length + 1 }, (): Range[] => []);
  // Later starts come first, so that the best choice inside a range is known before the range is weighed.
  for (const range of ranges.toReversed()) endingAt[range.end].push(range);
  if (overlap.nest) {
    for (const [index, { start, end }] of [...ranges.entries()].reverse()) {
      const isLongest = ranges[index - 1]?.start !== start;
      if (isLongest) sweep(endingAt, start, end, true);
    }
  }
  return [...spansOf(sweep(endingAt, 0, length, false))].sort(compareSpans);
}

/** As they do in most sentences, which then need no search. */
function allFit(ranges: readonly Range[], mayNest: boolean): boolean {
  const openEnds: number[] = [];
  for (const { start, end } of ranges) {
    while (openEnds.length > 0 && openEnds[openEnds.length - 1] <= start) openEnds.pop();
    if (openEnds.length > 0 && (!mayNest || openEnds[openEnds.length - 1] < end)) return false;
    openEnds.push(end);
  }
  return true;
}

const isInside = (inner: Span, outer: Span): boolean =>
  overlapKind(inner, outer) === "nest" && inner.end - inner.start < outer.end - outer.start;

function rangesOf(candidates: readonly Span[], threshold: number, coincide: boolean): Range[] {
  const ranges: Range[] = [];
  const bestFirst = candidates
    .filter(({ score = 0 }) => score > threshold)
    .sort((a, b) => a.start - b.start || b.end - a.end || (b.score ?? 0) - (a.score ?? 0));
  for (const span of bestFirst) {
    const { start, end, score = 0 } = span;
    if (ranges.at(-1)?.start !== start || ranges.at(-1)?.end !== end) ranges.push({ start, end, spans: [], gain: 0 });
    else if (!coincide) continue;
    ranges[ranges.length - 1].spans.push(span);
    ranges[ranges.length - 1].gain += score - threshold;
  }
  return ranges;
}

/**
 * The best choice within [from, to). With `fillsInside`, each range that begins at `from` gets the best choice inside
 * it.
 */
function sweep(endingAt: readonly Range[][], from: number, to: number, fillsInside: boolean): Choice | undefined {
  const best: (Choice | undefined)[] = [undefined];
  for (let end = from + 1; end <= to; end++) {
    let choice = best.at(-1);
    for (const range of endingAt[end]) {
      if (range.start < from) break;
      if (fillsInside && range.start === from) {
        range.inside = choice;
        range.gain += choice?.gain ?? 0;
      }
      const before = best[range.start - from];
      const gain = range.gain + (before?.gain ?? 0);
      if (gain > (choice?.gain ?? 0)) choice = { gain, range, before };
    }
    best.push(choice);
  }
  return best.at(-1);
}

function* spansOf(last: Choice | undefined): Iterable<Span> {
  for (let choice = last; choice; choice = choice.before) {
    yield* choice.range.spans;
    yield* spansOf(choice.range.inside);
  }
}
