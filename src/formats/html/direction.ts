import type { Span } from "../../text/document.ts";
import { firstWhere } from "../../text/search.ts";

/** The blocks that Unicode keeps for right-to-left scripts. */
const BLOCKS = "\\u0590-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefc\\u{10800}-\\u{10fff}\\u{1e800}-\\u{1efff}";
const RIGHT_TO_LEFT = new RegExp(`(?=\\p{L})[${BLOCKS}]`, "u");
const LEFT_TO_RIGHT = new RegExp(`(?![${BLOCKS}])\\p{L}`, "u");

export interface Direction {
  /** By the span's letters if they agree, and otherwise by its paragraph's first. */
  rightToLeft: boolean;
  /** Its letters agree, in a text that may run both ways. An embedding then keeps its label and ends beside them. */
  embedded: boolean;
}

export function directionsIn(text: string): (span: Span) => Direction {
  if (!RIGHT_TO_LEFT.test(text)) return () => ({ rightToLeft: false, embedded: false });
  const paragraphs = Array.from(text.matchAll(/[^\n]*\n|[^\n]+/g), ({ 0: line, index }) => ({
    start: index,
    rightToLeft: RIGHT_TO_LEFT.test(line.match(/\p{L}/u)?.[0] ?? ""),
  }));
  return ({ start, end }) => {
    const own = text.slice(start, end);
    const rightToLeft = RIGHT_TO_LEFT.test(own);
    if (rightToLeft !== LEFT_TO_RIGHT.test(own)) return { rightToLeft, embedded: true };
    const paragraph = paragraphs[firstWhere(0, paragraphs.length, (index) => paragraphs[index].start > start) - 1];
    return { rightToLeft: paragraph.rightToLeft, embedded: false };
  };
}
