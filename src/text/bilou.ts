import type { Span } from "./document.ts";
import { distinctSpans } from "./spans.ts";

/** A token's part in one span: it Begins it, is Inside it, is its Last, or is the whole Unit. */
export interface Tag {
  mark: "B" | "I" | "L" | "U";
  label: string;
}

export interface DecodedSpan extends Span {
  /** `slots[i]` is the index of this span's tag among the tags of token `start + i`. */
  slots: number[];
}

/**
 * Nested BILOU (Straková et al. 2019, section 4.1). Each token gets one tag for each span that covers it:
 * earlier spans first, then longer ones, then by label. A token outside every span gets none.
 */
export function encodeTags(spans: readonly Span[], length: number): Tag[][] {
  const tags = Array.from({ length }, (): Tag[] => []);
  for (const { start, end, label } of distinctSpans(spans)) {
    if (!(start >= 0 && start < end && end <= length)) {
      throw new RangeError(`span ${start}–${end} is not within a sentence of ${length} tokens`);
    }
    for (let at = start; at < end; at++) {
      const first = at === start;
      const last = at === end - 1;
      tags[at].push({ mark: first ? (last ? "U" : "B") : last ? "L" : "I", label });
    }
  }
  return tags;
}

/**
 * The inverse of `encodeTags`, in order of first tag. An I or L continues the first open span of its label.
 * (The paper matches by slot instead, which breaks spans that cross.)
 *
 * Ill-formed input is read as conlleval reads it: an I or L with nothing to continue begins a span, and a span
 * that is not continued ends. So IOB1 and IOB2 decode too.
 */
export function decodeTags(tags: readonly (readonly Tag[])[]): DecodedSpan[] {
  const spans: DecodedSpan[] = [];
  let open: DecodedSpan[] = [];
  for (const [at, tokenTags] of tags.entries()) {
    const waiting = open.length > 0 ? stackByLabel(open) : undefined;
    open = [];
    for (const [slot, { mark, label }] of tokenTags.entries()) {
      let span = mark === "I" || mark === "L" ? waiting?.get(label)?.pop() : undefined;
      if (span === undefined) {
        span = { start: at, end: at, label, slots: [] };
        spans.push(span);
      }
      span.end++;
      span.slots.push(slot);
      if (mark === "B" || mark === "I") open.push(span);
    }
  }
  return spans;
}

/** Each label's spans, with the first on top. */
function stackByLabel(spans: readonly DecodedSpan[]): Map<string, DecodedSpan[]> {
  const stacks = new Map<string, DecodedSpan[]>();
  for (const span of spans.toReversed()) {
    const stack = stacks.get(span.label);
    if (stack) stack.push(span);
    else stacks.set(span.label, [span]);
  }
  return stacks;
}
