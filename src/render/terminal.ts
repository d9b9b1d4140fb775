import picocolors from "picocolors";
import type { Document, Span } from "../text/document.ts";
import { compareSpans, distinctSpans } from "../text/spans.ts";
import { type Mark, type Stretch, stackBrackets } from "./brackets.ts";
import type { Cell } from "./cells.ts";
import { wrapText } from "./wrap.ts";

const MIN_COLUMNS = 10;
/** For terminals that report a width of 0. */
const USUAL_COLUMNS = 80;

const { cyan, green, yellow, magenta, blueBright, red } = picocolors.createColors(true);
const PALETTE = [cyan, green, yellow, magenta, blueBright, red];

/**
 * The text, wrapped at `columns`, with a bracket under each entity. Every line ends in a newline.
 *
 *     She joined the Bank of China in May.
 *                            └LOC┘
 *                    └────ORG────┘
 */
export function drawDocument(document: Document, options: { columns: number; color: boolean }): string {
  const columns = Math.max(MIN_COLUMNS, options.columns || USUAL_COLUMNS);
  const spans = distinctSpans(document.spans);
  const drawn: string[] = [];
  let open: Span[] = [];
  let next = 0;
  for (const cells of wrapText(document.text, spans, columns)) {
    const lineEnd = cells[cells.length - 1].end;
    while (next < spans.length && spans[next].start < lineEnd) open.push(spans[next++]);

    const visible = cells.slice(0, cells.findLastIndex((cell) => cell.kind === "ink") + 1);
    drawn.push(`${visible.map((cell) => cell.shown).join("")}\n`);
    const stretches = stretchesOf(open, visible, { start: cells[0].start, end: lineEnd }, columns);
    for (const row of stackBrackets(stretches, columns)) drawn.push(drawRow(row, options.color));
    open = open.filter((span) => span.end > lineEnd);
  }
  return drawn.join("");
}

/** Inner first. An entity that only passes over an empty line is not drawn under it. */
function stretchesOf(spans: Span[], cells: Cell[], line: { start: number; end: number }, columns: number): Stretch[] {
  // For each UTF-16 unit of the line, the columns of its cell.
  const lefts: number[] = [];
  const rights: number[] = [];
  let width = 0;
  for (const cell of cells) {
    for (let unit = cell.start; unit < cell.end; unit++) {
      lefts.push(width);
      rights.push(width + cell.width);
    }
    width += cell.width;
  }

  return spans
    .filter((span) => cells.length > 0 || span.start >= line.start || span.end <= line.end)
    .sort((a, b) => a.end - a.start - (b.end - b.start) || compareSpans(a, b))
    .map(({ start, end, label }) => {
      const left = Math.min(lefts[Math.max(0, start - line.start)] ?? width, columns - 1);
      const right = Math.max(rights[end - 1 - line.start] ?? width, left + 1);
      return { left, right, label, opens: start >= line.start, closes: end <= line.end };
    });
}

function drawRow(marks: readonly Mark[], color: boolean): string {
  const parts = marks.map(({ left, label, drawn }, index) => {
    const gap = " ".repeat(left - (marks[index - 1]?.right ?? 0));
    return gap + (color ? paintOf(label)(drawn) : drawn);
  });
  return `${parts.join("")}\n`;
}

/** A label has the same colour in every document. */
function paintOf(label: string): (text: string) => string {
  let hash = 0;
  for (let at = 0; at < label.length; at++) hash = (hash * 22 + label.charCodeAt(at)) % 65_521;
  return PALETTE[hash % PALETTE.length];
}
