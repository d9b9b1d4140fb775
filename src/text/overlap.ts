import { z } from "zod";
import type { Sentence, Span } from "./document.ts";
import { compareSpans } from "./spans.ts";

/** Whether a span may lie inside another, begin inside one and end outside it, or have both its ends in common. */
export const overlapSchema = z.object({ nest: z.boolean(), cross: z.boolean(), coincide: z.boolean() });
export type Overlap = z.infer<typeof overlapSchema>;

/** Rarer than this, a kind of overlap is taken for a slip of the annotators. */
const MIN_SHARE = 0.002;

export function learnOverlap(corpus: readonly Sentence[]): Overlap {
  const counts = { nest: 0, cross: 0, coincide: 0 };
  let total = 0;
  for (const { spans } of corpus) {
    let open: Span[] = [];
    for (const span of spans.toSorted(compareSpans)) {
      open = open.filter(({ end }) => end > span.start);
      const kinds = open.map(({ start, end }) =>
        end < span.end ? "cross" : start === span.start && end === span.end ? "coincide" : "nest",
      );
      for (const kind of new Set(kinds)) counts[kind]++;
      open.push(span);
      total++;
    }
  }
  const occurs = (count: number): boolean => count > MIN_SHARE * total;
  return { nest: occurs(counts.nest), cross: occurs(counts.cross), coincide: occurs(counts.coincide) };
}
