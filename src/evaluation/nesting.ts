import type { Span } from "../text/document.ts";
import { firstWhere } from "../text/search.ts";

// Each function takes distinct spans, sorted outer before inner.

/** 1 for a span that no other holds; otherwise one more than the deepest span that does. Equal ranges are level. */
export function depthsOf(spans: readonly Span[]): number[] {
  // reach[d] is the furthest end of a span at depth d + 1 so far. It never rises with d.
  const reach: number[] = [];
  let level = 0;
  return spans.map((span, index) => {
    if (index > 0 && sameRange(spans[index - 1], span)) return level + 1;
    level = firstWhere(0, reach.length, (depth) => reach[depth] < span.end);
    reach[level] = span.end;
    return level + 1;
  });
}

/** Each span inside which another begins and runs past its end, with the first that does so. */
export function crossingsOf(spans: readonly Span[]): [Span, Span][] {
  const crossings: [Span, Span][] = [];
  const open: Span[] = [];
  for (const span of spans) {
    for (let last = open.at(-1); last && last.end < span.end; last = open.at(-1)) {
      if (last.end > span.start) crossings.push([last, span]);
      open.pop();
    }
    open.push(span);
  }
  return crossings;
}

/** The spans in groups, one for each range. */
export function groupByRange(spans: readonly Span[]): Span[][] {
  const groups: Span[][] = [];
  for (const [index, span] of spans.entries()) {
    if (index > 0 && sameRange(spans[index - 1], span)) groups[groups.length - 1].push(span);
    else groups.push([span]);
  }
  return groups;
}

function sameRange(a: Span, b: Span): boolean {
  return a.start === b.start && a.end === b.end;
}
