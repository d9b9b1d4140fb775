import { DataError } from "../errors.ts";
import type { NamedFile } from "../io/destination.ts";
import { isBlank, type Line, Source } from "../io/source.ts";
import { isDeviceName } from "../io/windows.ts";
import { quoted } from "../messages.ts";
import type { Document, Span } from "../text/document.ts";
import { mapOffsets, type OffsetUnit } from "../text/offsets.ts";
import { extensionOf, isDataFile } from "./common/files.ts";
import { fitLabel } from "./common/fit.ts";
import type { Draft, DraftSpan, Reading, Writing } from "./common/format.ts";
import { Invalid } from "./common/report.ts";
import { agreesWithQuote } from "./common/units.ts";
import { readText } from "./text.ts";

/** brat counts code points, but scripts that make its files may read CRLF as one, or be written in Java. */
const units: OffsetUnit[] = ["code-points", "code-points-lf", "utf-16"];
const longestFileName = 60;

/** `source` is the `.ann` file. A `.txt` file with none beside it is text that nobody has annotated. */
export async function* readBrat(source: Source, reading: Reading): AsyncGenerator<Draft> {
  const { path, name, textPath } = source.input;
  const place = { file: source.file };
  if (textPath === undefined) {
    if (extensionOf(path) === ".txt") return yield* readText(source, reading);
    throw new DataError("brat needs an .ann file and a .txt file of the same name, side by side.", place);
  }
  const spans = await readAnnotations(source, reading);
  const textSource = await Source.open({ path: textPath, name }, reading.options.encoding);
  const text = await textSource.text().finally(() => textSource.close());
  const placed = textSource.hadByteOrderMark ? discountByteOrderMark(text, spans) : spans;
  yield { id: name, text, spans: placed, annotated: true, units, place, textLines: "verbatim", textFile: textPath };
}

async function readAnnotations(source: Source, { report }: Reading): Promise<DraftSpan[]> {
  const spans: [id: string, span: DraftSpan][] = [];
  const triggers = new Set<string>();
  for await (const line of source.lines()) {
    const [id, argument = ""] = line.text.trimStart().split(/[ \t]+/, 2);
    if (/^E\d/.test(id)) triggers.add(argument.slice(argument.lastIndexOf(":") + 1));
    // Events, relations, attributes, normalisations, equivalences and notes are not entities.
    if (isBlank(line.text) || /^([ERAMN]\d|[*#])/.test(id)) continue;
    const span = report.attempt("line", source.at(line.line), () => parseTextBound(line), line.text);
    if (span) spans.push([id, span]);
  }
  return spans.flatMap(([id, span]) => {
    if (!triggers.has(id)) return [span];
    report.count("Left out # event trigger(s)", { file: source.file, line: span.line }, "They are not entities.");
    return [];
  });
}

/** `T1 ⇥ label start end;start end ⇥ text` */
function parseTextBound({ text, line }: Line): DraftSpan {
  const match = /^T\S*[ \t]+(\S+)[ \t]+(\d+ \d+(?:;\d+ \d+)*)(?:[ \t](.*))?$/s.exec(text.trim());
  if (match === null) throw new Invalid(`${quoted(text)} is not an annotation. Expected "T1\\tLOC 11 17\\tLondon".`);
  const fragments = match[2].split(";").map((pair) => {
    const [start, end] = pair.split(" ").map(Number);
    return { start, end };
  });
  const start = fragments.reduce((least, fragment) => Math.min(least, fragment.start), Infinity);
  const end = fragments.reduce((most, fragment) => Math.max(most, fragment.end), 0);
  return { start, end, label: unescapeLabel(match[1]), fragments, quote: match[3], line };
}

/** brat counts a byte-order mark as a character, unless an editor added the mark afterwards. The quotes show which. */
function discountByteOrderMark(text: string, spans: DraftSpan[]): DraftSpan[] {
  const shift = <T extends { start: number; end: number }>(range: T): T => ({
    ...range,
    start: Math.max(0, range.start - 1),
    end: Math.max(0, range.end - 1),
  });
  const shifted = spans.map((span) => ({ ...shift(span), fragments: span.fragments?.map(shift) }));
  const maps = units.map((unit) => mapOffsets(text, unit));
  const agreeing = (candidates: DraftSpan[]): number =>
    Math.max(...maps.map((map) => candidates.filter((span) => agreesWithQuote(text, span, map)).length));
  return agreeing(shifted) >= agreeing(spans) ? shifted : spans;
}

/** A `.txt` and an `.ann` file for each document, and the `annotation.conf` that tells brat the labels. */
export async function* writeBrat(documents: AsyncIterable<Document>, { report }: Writing): AsyncGenerator<NamedFile> {
  const taken = new Set<string>();
  const labels = new Map<string, string>();
  for await (const document of documents) {
    const { text } = document;
    const name = freeName(document.id, taken);
    const { fromUtf16 } = mapOffsets(text);
    const lines = document.spans.map((span, index) => {
      const shown = fitLabel(span.label, /\s/g, document, report);
      const label = escapeLabel(shown);
      labels.set(label, shown);
      const pieces = linesOf(text, span);
      const offsets = pieces.map(({ start, end }) => `${fromUtf16(start)} ${fromUtf16(end)}`).join(";");
      return `T${index + 1}\t${label} ${offsets}\t${pieces.map(({ start, end }) => text.slice(start, end)).join(" ")}\n`;
    });
    yield { name: `${name}.txt`, content: text };
    yield { name: `${name}.ann`, content: lines.join("") };
  }
  const entities = [...labels.keys()].sort().join("\n");
  const overlaps = "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>";
  yield {
    name: "annotation.conf",
    content: `[entities]\n${entities}\n\n[relations]\n${overlaps}\n\n[events]\n\n[attributes]\n`,
  };
  const escaped = [...labels].flatMap(([label, shown]) =>
    label === shown ? [] : `${label} | ${shown.replaceAll("|", "/")}\n`,
  );
  if (escaped.length > 0) yield { name: "visual.conf", content: `[labels]\n${escaped.join("")}\n[drawing]\n` };
}

/**
 * brat puts `_` for all but ASCII letters, digits, `_` and `-` in a configured label (`normalize_to_storage_form`),
 * which would merge labels and part them from those in the files. So `G#ORG` is stored as `G_x0023_ORG`.
 */
function escapeLabel(label: string): string {
  return label.replace(
    /[^\w-]|_(?=x[\dA-F]{4})/g,
    (c) => `_x${c.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`,
  );
}

function unescapeLabel(label: string): string {
  return label.replace(/_x([\dA-F]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}

/** What Python's `splitlines` does not break at. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: these separators end a line for brat
const withinLine = /[^\n\v\f\r\x1c-\x1e\x85\u2028\u2029]+/g;

/** An annotation is one line, so a span across lines is a fragment for each. */
function linesOf(text: string, span: Span): { start: number; end: number }[] {
  const lines = Array.from(text.slice(span.start, span.end).matchAll(withinLine), ({ 0: line, index }) => ({
    start: span.start + index,
    end: span.start + index + line.length,
  }));
  return lines.length > 0 ? lines : [{ start: span.start, end: span.start }];
}

/** A name from the id that is safe on any file system and that no other document has, in any letter case. */
function freeName(id: string | undefined, taken: Set<string>): string {
  const number = String(taken.size + 1).padStart(6, "0");
  const safe = id?.replace(/\.txt$/i, "").replace(/[^\p{L}\p{N}_-]/gu, "_");
  let name = safe ? [...safe].slice(0, longestFileName).join("") : number;
  if (!isDataFile(`${name}.txt`) || isDeviceName(name)) name = `${number}-${name}`;
  while (taken.has(name.toLowerCase())) name += `-${number}`;
  taken.add(name.toLowerCase());
  return name;
}
