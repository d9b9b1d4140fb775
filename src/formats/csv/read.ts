import { DataError } from "../../errors.ts";
import { holdsTags, layoutOf } from "../columns/layout.ts";
import { isTextColumn, plainName, roleOf } from "../columns/names.ts";
import { parseRows, type Row } from "../columns/rows.ts";
import { isTagLike } from "../columns/tags.ts";
import type { Draft, Reading } from "../common/format.ts";
import { quoted } from "../common/report.ts";
import { mostRowsInSentence, type Source } from "../common/source.ts";
import { WordDocument } from "../common/words.ts";
import { isEmpty, readRows, surveyTable, type Table } from "./dialect.ts";

/** A table has a token a row, or a text a row. */
export function readCsv(source: Source, reading: Reading): AsyncGenerator<Draft> {
  const { columns, textField } = reading.options;
  const table = surveyTable(source, textField);
  const hasTokens = columns !== undefined || (textField === undefined && isTokenTable(table));
  return hasTokens ? readTokens(source, table, reading) : readTexts(source, table, reading);
}

function isTokenTable({ header, sample }: Table): boolean {
  const names = header?.cells ?? [];
  // Beside a text column, a column named `tokens` or `words` is a list or a count.
  if (names.some((name) => roleOf(name) === "word") && !names.some(isTextColumn)) return true;
  const body = sample.filter(({ line }) => line > (header?.line ?? 0));
  const columns = (body[0]?.cells ?? []).map((_, column) => body.map(({ cells }) => cells[column]?.trim() ?? ""));
  return columns.length > 1 && columns.some(holdsTags);
}

async function* readTokens(source: Source, table: Table, reading: Reading): AsyncGenerator<Draft> {
  const { header, body } = splitHeader(table);
  const width = widthOf([...(header ? [header] : []), ...body]);
  const sample = body.map((row) => tidy(row, width).cells);
  const layout = layoutOf(sample, header && tidy(header, width).cells, { file: source.file }, reading);
  const [sentenceColumn, documentColumn, indexColumn, wordColumn] = (
    ["sentence", "document", "index", "word"] as const
  ).map((role) => layout.roles.indexOf(role));
  let rows: Row[] = [];
  let document: WordDocument | undefined;
  let [sentenceName, documentName] = ["", ""];

  function* finish(endsDocument: boolean): Generator<Draft> {
    const place = source.at(rows[0]?.line);
    const sentence = rows.length > 0 && reading.report.attempt("sentence", place, () => parseRows(rows, layout));
    rows = [];
    if (sentence)
      document = (document ?? new WordDocument(place, reading.report)).addSentence(sentence.words, sentence.spans);
    if (document && (endsDocument || documentColumn < 0 || document.isFull)) {
      yield { ...(documentName ? { id: documentName } : {}), ...document.finish(layout.roles.includes("tag")) };
      document = undefined;
    }
  }

  for await (const raw of readRows(source, table.options)) {
    if (raw.line < (body[0]?.line ?? 0) || raw.line === header?.line) continue;
    if (isEmpty(raw)) {
      // Where a column names the sentences, an empty row is only decoration.
      if (sentenceColumn < 0) yield* finish(false);
      continue;
    }
    const row = tidy(raw, layout.roles.length);
    // A spreadsheet may name a sentence or document on its first row only.
    const [inSentence, inDocument] = [
      row.cells[sentenceColumn] || sentenceName,
      row.cells[documentColumn] || documentName,
    ];
    const restarts = sentenceColumn < 0 && Number(row.cells[indexColumn]) <= Number(rows.at(-1)?.cells[indexColumn]);
    if (inDocument !== documentName || inSentence !== sentenceName || restarts)
      yield* finish(inDocument !== documentName);
    [sentenceName, documentName] = [inSentence, inDocument];
    if (row.cells[wordColumn] === "") {
      // Often a word such as NA that a data frame took for a missing value. Its tag keeps its span whole.
      reading.report.count("Found no word in # row(s)", source.at(row.line));
      if (!row.cells.some(isTagLike)) continue;
    }
    if (rows.push(row) > mostRowsInSentence) source.refuseLongSentence(rows[0].line);
  }
  yield* finish(true);
}

/** A first row that lacks the tags that the others have is a header too, whatever its names. */
function splitHeader({ header, sample }: Table): { header: Row | undefined; body: Row[] } {
  const [first, second] = sample;
  const hasTag = (row: Row): boolean => row.cells.some((cell) => holdsTags([cell.trim()]));
  const found = header && !hasTag(header) ? header : second && !hasTag(first) && hasTag(second) ? first : undefined;
  return { header: found, body: sample.filter(({ line }) => line > (found?.line ?? 0)) };
}

/** The first row's width, without the empty columns that a spreadsheet may leave at the right. */
function widthOf(rows: readonly Row[]): number {
  let width = rows[0]?.cells.length ?? 1;
  while (width > 1 && rows.every(({ cells }) => !cells[width - 1]?.trim())) width--;
  return width;
}

/** Without spaces around the cells, or empty cells beyond `width`. */
function tidy({ cells, line }: Row, width: number): Row {
  const trimmed = cells.map((cell) => cell.trim() || cell.replaceAll(" ", ""));
  while (trimmed.length > width && trimmed.at(-1) === "") trimmed.pop();
  return { cells: trimmed, line };
}

async function* readTexts(source: Source, table: Table, { options, report }: Reading): AsyncGenerator<Draft> {
  const header = table.header ?? table.sample[0];
  if (header === undefined) return;
  const names = distinctNames(header.cells);
  const textColumn = findTextColumn(source, header, table.sample, options.textField);
  const idColumn = names.findIndex((name) => plainName(name) === "id");
  for await (const row of readRows(source, table.options)) {
    if (row.line <= header.line || isEmpty(row)) continue;
    const { cells, line } = row;
    if (cells.length <= textColumn || cells.slice(names.length).some((cell) => cell.trim() !== "")) {
      const problem = `this row has ${cells.length} cell(s), but the header has ${names.length}.`;
      report.invalid("record", `${problem} Put a text that holds the separator in double quotes.`, source.at(line));
      continue;
    }
    const isOwn = (column: number): boolean =>
      (column === textColumn && isTextColumn(names[column])) || (column === idColumn && names[column] === "id");
    const fields = names.flatMap((name, column) =>
      isOwn(column) || (header.cells[column] === "" && !cells[column]) ? [] : [[name, cells[column] ?? ""]],
    );
    yield {
      ...(cells[idColumn] ? { id: cells[idColumn] } : {}),
      text: cells[textColumn],
      spans: [],
      annotated: false,
      ...(fields.length > 0 ? { fields: Object.fromEntries(fields) } : {}),
      place: source.at(line),
    };
  }
}

/** So that no column hides another when they become fields. */
function distinctNames(cells: readonly string[]): string[] {
  const names = new Set<string>();
  for (const [column, cell] of cells.entries()) {
    let name = cell.trim() || `column_${column + 1}`;
    while (names.has(name)) name += `_${column + 1}`;
    names.add(name);
  }
  return [...names];
}

/** The column asked for, or `text`, or the only one that holds more than numbers. */
function findTextColumn(source: Source, header: Row, sample: readonly Row[], asked: string | undefined): number {
  const names = header.cells;
  const named = names.findIndex((name) => plainName(name) === plainName(asked ?? "text"));
  if (named >= 0) return named;
  const body = sample.filter(({ line }) => line > header.line);
  const holdsWords = (column: number): boolean => body.some(({ cells }) => /\p{L}/u.test(cells[column] ?? ""));
  const candidates = names.flatMap((name, column) => (plainName(name) !== "id" && holdsWords(column) ? [column] : []));
  // A first row that reads like a sentence is no header, and taking it for one would lose it.
  if (asked === undefined && candidates.length === 1 && /^\S+( \S+)?$/.test(names[candidates[0]].trim()))
    return candidates[0];
  const problem = asked === undefined ? "no column is named text or word" : `no column is named ${quoted(asked)}`;
  const remedy = "Name the text's column with --text-field, or a token table's columns with --columns.";
  throw new DataError(
    `${problem}; the first row has ${names.slice(0, 10).map(quoted).join(", ")}. ${remedy}`,
    source.at(header.line),
  );
}
