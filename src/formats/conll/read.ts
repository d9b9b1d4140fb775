import { type Layout, layoutOf } from "../columns/layout.ts";
import { roleOf } from "../columns/names.ts";
import { parseRows, type Row } from "../columns/rows.ts";
import { isTagLike } from "../columns/tags.ts";
import type { Draft, Reading } from "../common/format.ts";
import { isBlank, type Line, type Source } from "../common/source.ts";
import { WordDocument } from "../common/words.ts";

const documentStart = /^[ \t]*-DOCSTART-(?:[ \t]|$)|^#\s*newdoc\b(?:\s+id\s*=(.*))?/;

interface FileLayout extends Layout {
  headerLine: number | undefined;
}

/** A sentence is a document of its own, until a `-DOCSTART-` or `# newdoc` line begins to group them. */
export async function* readConll(source: Source, reading: Reading): AsyncGenerator<Draft> {
  const { report } = reading;
  let layout: FileLayout | undefined;
  let document: WordDocument | undefined;
  let grouped = false;
  let id: string | undefined;

  function* finishDocument(): Generator<Draft> {
    if (document && layout) yield { ...(id ? { id } : {}), ...document.finish(layout.roles.includes("tag")) };
    document = undefined;
  }

  for await (const block of source.blocks()) {
    for (const lines of splitAtDocumentStarts(block)) {
      const start = documentStart.exec(lines[0].text);
      if (start) {
        yield* finishDocument();
        grouped = true;
        id = start[1]?.trim();
        lines.shift();
      }
      // On a pipe, the head may have ended before the first sentence did.
      layout ??= inferLayout(source, lines, reading);
      if (layout === undefined) continue;
      const known = layout;
      const rows = rowsOf(lines, known);
      const place = source.at(rows[0]?.line);
      const sentence = rows.length > 0 && report.attempt("sentence", place, () => parseRows(rows, known));
      if (!sentence) continue;
      document ??= new WordDocument(place, report);
      document.addSentence(sentence.words, sentence.spans);
      if (!grouped || document.isFull) yield* finishDocument();
    }
  }
  yield* finishDocument();
}

function splitAtDocumentStarts(block: readonly Line[]): Line[][] {
  const parts: Line[][] = [];
  for (const line of block) {
    if (parts.length === 0 || documentStart.test(line.text)) parts.push([]);
    parts[parts.length - 1].push(line);
  }
  return parts;
}

/** Undefined if there has been nothing but comments. */
function inferLayout(source: Source, first: readonly Line[], reading: Reading): FileLayout | undefined {
  const later = source.headLines().filter(({ line }) => line > (first.at(-1)?.line ?? 0));
  const lines = [...first, ...later].filter(({ text }) => !isBlank(text) && !documentStart.test(text));
  const plain = lines.filter(({ text }) => !text.startsWith("#"));
  const sample = plain.length > 0 ? plain : lines.filter(({ text }) => /^#\S|^#(\s+\S+)?\s*$|\t/.test(text));
  if (sample.length === 0) return undefined;

  const width = commonest(sample.map(({ text }) => splitRow(text).length));
  const rows = sample.map(({ text }) => splitRow(text, width));
  const names = rows[0].map(roleOf);
  const namesWords = names.includes("word") || /^text$/i.test(rows[0][0]);
  const isHeader = namesWords && new Set(names).size > 1 && names.includes("tag") && !rows[0].some(isTagLike);
  const header = isHeader ? rows.shift() : undefined;
  const regular = rows.filter((cells) => cells.length === width);
  const layout = layoutOf(regular, header, source.at(sample[0].line), reading);
  return { ...layout, headerLine: header && sample[0].line };
}

function commonest(values: readonly number[]): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].reduce((best, entry) => (entry[1] > best[1] ? entry : best))[0];
}

/** Tabs divide a row that has any, so that words and labels can hold spaces. `width` settles looser rows. */
function splitRow(text: string, width?: number): string[] {
  if (text.includes("\t")) {
    const cells = text.split("\t").map(trimSpaces);
    while (cells.length > (width ?? 0) && cells.at(-1) === "") cells.pop();
    if (cells.length === width) return cells;
    const filled = cells.filter((cell) => cell !== "");
    if (width === undefined || filled.length === width) return filled;
  }
  const cells = text.split(/[ \t]/).filter((cell) => cell !== "");
  // A row whose word is a space, as corpora split into characters have.
  return text.startsWith(" ") && cells.length + 1 === width && isTagLike(cells[cells.length - 1])
    ? ["", ...cells]
    : cells;
}

/** `trim` would also take a no-break space, which can be a word. */
function trimSpaces(cell: string): string {
  let end = cell.length;
  while (cell[end - 1] === " ") end--;
  return cell.slice(0, end).replace(/^ +/, "");
}

function rowsOf(lines: readonly Line[], layout: FileLayout): Row[] {
  const rows: Row[] = [];
  for (const { text, line } of lines) {
    const cells = splitRow(text, layout.roles.length);
    if (line === layout.headerLine || (text.startsWith("#") && isComment(cells, layout, rows.length === 0))) continue;
    rows.push({ cells, line });
  }
  return rows;
}

/** A line that begins with `#` is a token if it has the shape of the other rows. */
function isComment(cells: readonly string[], { roles, spelling }: Layout, isAboveSentence: boolean): boolean {
  if (roles[0] === "index") return true;
  if (cells.length !== roles.length) return isAboveSentence || cells[0] === "#";
  if (!isAboveSentence || cells[0] !== "#" || spelling.bare || spelling.names) return false;
  return roles.some((role, column) => role === "tag" && !isTagLike(cells[column]));
}
