import { firstWhere } from "./search.ts";

/** Converts places in one text between UTF-16 units, which JavaScript counts, and what a file counts. */
export interface OffsetMap {
  /** The text's length as the file counts it. */
  readonly length: number;
  toUtf16(offset: number): number;
  fromUtf16(offset: number): number;
}

/** What a file counts. `code-points-lf` counts code points, but CRLF as one, as Python's text mode does. */
export const offsetUnits = ["code-points", "utf-16", "code-points-lf"] as const;
export type OffsetUnit = (typeof offsetUnits)[number];

/** The pairs of UTF-16 units that count as one. */
const pairsOf: Record<OffsetUnit, RegExp | undefined> = {
  "code-points": /[\ud800-\udbff][\udc00-\udfff]/g,
  "code-points-lf": /[\ud800-\udbff][\udc00-\udfff]|\r\n/g,
  "utf-16": undefined,
};

const same = (offset: number): number => offset;

export function mapOffsets(text: string, unit: OffsetUnit = "code-points"): OffsetMap {
  const pattern = pairsOf[unit];
  if (pattern === undefined || text.search(pattern) < 0) return { length: text.length, toUtf16: same, fromUtf16: same };
  const starts = Array.from(text.matchAll(pattern), (pair) => pair.index);
  const countedStarts = starts.map((start, pairsBefore) => start - pairsBefore);
  return {
    length: text.length - starts.length,
    toUtf16: (offset) => offset + countBelow(countedStarts, offset),
    fromUtf16: (offset) => offset - countBelow(starts, offset),
  };
}

function countBelow(sorted: readonly number[], limit: number): number {
  return firstWhere(0, sorted.length, (index) => sorted[index] >= limit);
}
