import { UsageError } from "../errors.ts";
import type { Span } from "../text/document.ts";
import { flattenSpans } from "../text/flatten.ts";
import { distinctSpans } from "../text/spans.ts";

export interface Selection {
  /** Give the best set of spans that do not overlap. */
  flat?: boolean;
  /** Leave out spans that score less, from 0 to 1. */
  minScore?: number;
  /** Give only these labels. */
  labels?: readonly string[];
}

export function selector(
  { flat, minScore = 0, labels }: Selection,
  known: readonly string[],
): (spans: Span[]) => Span[] {
  if (!(minScore >= 0 && minScore <= 1)) throw new UsageError(`The lowest score must be from 0 to 1, not ${minScore}.`);
  const unknown = labels?.find((label) => !known.includes(label));
  if (unknown !== undefined) throw new UsageError(`The model has no label "${unknown}". It has: ${known.join(", ")}.`);
  return (spans) => {
    const kept = distinctSpans(
      spans.filter(({ label, score = 1 }) => score >= minScore && (labels?.includes(label) ?? true)),
    );
    return flat ? flattenSpans(kept) : kept;
  };
}
