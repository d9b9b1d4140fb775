import type { Span } from "./document.ts";

/**
 * The spans that do not overlap and have the greatest total of score × length, in order (weighted interval scheduling).
 * Without the length, a name would lose to the names inside it.
 */
export function flattenSpans<S extends Span>(spans: readonly S[]): S[] {
  const byEnd = spans.toSorted((a, b) => a.end - b.end || a.start - b.start);
  // totals[n] is the best over the first n spans; before[i] counts those that end before span i begins.
  const totals = [0];
  const before = byEnd.map((span, index) => {
    let [low, high] = [0, index];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (byEnd[middle].end <= span.start) low = middle + 1;
      else high = middle;
    }
    totals.push(Math.max(totals[index], totals[low] + (span.score ?? 1) * (span.end - span.start)));
    return low;
  });
  const chosen: S[] = [];
  for (let count = byEnd.length; count > 0; ) {
    if (totals[count] === totals[count - 1]) count--;
    else {
      chosen.push(byEnd[count - 1]);
      count = before[count - 1];
    }
  }
  return chosen.reverse();
}
