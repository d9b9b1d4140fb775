import type { Span } from "../text/document.ts";
import { type Cell, cellsOf } from "./cells.ts";

/**
 * Cuts text into lines of at most `columns`, not counting the spaces that end a line. No line is empty of cells.
 * A line ends between entities where it can, and after a space where it can. `spans` are sorted by start.
 */
export function* wrapText(text: string, spans: readonly Span[], columns: number): Generator<Cell[]> {
  let line: Cell[] = [];
  // For each cell of the line, how good a place it is to begin the next line.
  let merits: number[] = [];
  let width = 0;
  let nextSpan = 0;
  let entityEnd = 0;

  for (const cell of cellsOf(text)) {
    while (nextSpan < spans.length && spans[nextSpan].start < cell.start) {
      entityEnd = Math.max(entityEnd, spans[nextSpan++].end);
    }
    merits.push(meritOfBreak(line.at(-1), cell, entityEnd <= cell.start));
    line.push(cell);
    width += cell.width;
    while (cell.kind === "ink" && width > columns && line.length > 1) {
      const cut = bestCut(merits);
      const full = line.splice(0, cut);
      merits = merits.slice(cut);
      for (const each of full) width -= each.width;
      yield full;
    }
    if (cell.kind === "newline") {
      yield line;
      [line, merits, width] = [[], [], 0];
    }
  }
  if (line.length > 0) yield line;
}

function meritOfBreak(before: Cell | undefined, after: Cell, betweenEntities: boolean): number {
  if (after.kind !== "ink") return 0;
  // Scripts with wide characters have no spaces, and may break anywhere.
  const betweenWords = before?.kind === "space" || (before?.width === 2 && /^\p{L}/u.test(after.shown));
  return 1 + (betweenWords ? 2 : 0) + (betweenEntities ? 1 : 0);
}

/** The last of the best places that leave the line at least a third full. */
function bestCut(merits: readonly number[]): number {
  let best = merits.length - 1;
  for (let at = best - 1; at >= merits.length / 3; at--) if (merits[at] > merits[best]) best = at;
  return best;
}
