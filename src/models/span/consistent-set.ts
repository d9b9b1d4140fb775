import type { Span } from "../../text/document.ts";
import type { Overlap } from "../../text/overlap.ts";
import { compareSpans } from "../../text/spans.ts";

/** Spans with the same ends, and the best choice among those strictly inside them. */
interface Site {
  start: number;
  end: number;
  spans: Span[];
  /** Its own spans' gains, and then also those of the choice inside. */
  gain: number;
  inside?: Choice;
}

/** Sites side by side, as a list from the right. */
interface Choice {
  gain: number;
  site: Site;
  before?: Choice;
}

/**
 * The candidates that score above `threshold` by the greatest total and overlap only as allowed. Where spans may
 * cross, they may also nest.
 */
export function bestConsistentSet(candidates: readonly Span[], threshold: number, overlap: Overlap): Span[] {
  const sites = sitesOf(candidates, threshold, overlap.coincide);
  if (overlap.cross || sites.length < 2) return sites.flatMap(({ spans }) => spans);

  const length = sites.reduce((last, { end }) => Math.max(last, end), 0);
  const endingAt = Array.from({ length: length + 1 }, (): Site[] => []);
  // Later starts come first, so that all that lies inside a site is settled before it is.
  for (const site of sites.toReversed()) endingAt[site.end].push(site);
  if (overlap.nest) {
    for (const [index, { start, end }] of [...sites.entries()].reverse()) {
      const isLongest = sites[index - 1]?.start !== start;
      if (isLongest) sweep(endingAt, start, end, true);
    }
  }
  return [...spansOf(sweep(endingAt, 0, length, false))].sort(compareSpans);
}

function sitesOf(candidates: readonly Span[], threshold: number, coincide: boolean): Site[] {
  const sites: Site[] = [];
  const bestFirst = candidates
    .filter(({ score = 0 }) => score > threshold)
    .sort((a, b) => a.start - b.start || b.end - a.end || (b.score ?? 0) - (a.score ?? 0));
  for (const span of bestFirst) {
    const { start, end, score = 0 } = span;
    if (sites.at(-1)?.start !== start || sites.at(-1)?.end !== end) sites.push({ start, end, spans: [], gain: 0 });
    else if (!coincide) continue;
    sites[sites.length - 1].spans.push(span);
    sites[sites.length - 1].gain += score - threshold;
  }
  return sites;
}

/** The best choice within [from, to). With `settle`, each site that begins at `from` takes the best choice inside it. */
function sweep(endingAt: readonly Site[][], from: number, to: number, settle: boolean): Choice | undefined {
  const best: (Choice | undefined)[] = [undefined];
  for (let end = from + 1; end <= to; end++) {
    let choice = best.at(-1);
    for (const site of endingAt[end]) {
      if (site.start < from) break;
      if (settle && site.start === from) {
        site.inside = choice;
        site.gain += choice?.gain ?? 0;
      }
      const before = best[site.start - from];
      const gain = site.gain + (before?.gain ?? 0);
      if (gain > (choice?.gain ?? 0)) choice = { gain, site, before };
    }
    best.push(choice);
  }
  return best.at(-1);
}

function* spansOf(last: Choice | undefined): Iterable<Span> {
  for (let choice = last; choice; choice = choice.before) {
    yield* choice.site.spans;
    yield* spansOf(choice.site.inside);
  }
}
