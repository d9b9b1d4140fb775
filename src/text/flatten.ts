import type { Span } from "./document.ts";
import { firstWhere } from "./search.ts";

/**
 * The spans that do not overlap and have the greatest total of score × length, in order (weighted interval scheduling).
 * Without the length, a name would lose to the names inside it.
 */
export function flattenSpans<S extends Span>(spans: readonly S[]): S[] {
  const byEnd = spans.toSorted((a, b) => a.end - b.end || a.start - b.start);
  // totals[n] is the best over the first n spans; before[i] counts those that end before span i begins.
  const totals = [0];
  const before = byEnd.map((span, index) => {
    const count = firstWhere(0, index, (earlier) => byEnd[earlier].end > span.start);
    totals.push(Math.max(totals[index], totals[count] + (span.score ?? 1) * (span.end - span.start)));
    return count;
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
