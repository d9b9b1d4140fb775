// Which kind a file is, by its name or else by how it begins.

import { extensionOf, mayBeText } from "../../formats/common/files.ts";
import { decoderFor } from "../../io/decode.ts";
import { getBOMEncoding, normalizeEncoding, TextDecoder } from "../../io/encodings.ts";
import { mostTitleRows } from "../../io/source.ts";
import { fitsHeader, isHeading } from "../headings.ts";
import type { Kind } from "./input.ts";

const EXTENSIONS: Record<Kind, RegExp> = {
  text: /^\.(te?xt|md|markdown|log)$/,
  csv: /^\.csv$/,
  tsv: /^\.(tsv|tab)$/,
  json: /^\.(json|geojson|har|ipynb)$/,
  jsonl: /^\.(jsonl|ndjson|jsonlines)$/,
  html: /^\.x?html?$/,
  xml: /^\.(xml|rss|atom)$/,
  eml: /^\.(eml|mbox|mht|mhtml)$/,
};
/** These can hold names as drawings or in codes, even where all their bytes are printable. */
const NOT_TEXT = /^(%PDF-|%!PS|\{\\rtf|GIF8|\x89PNG|\xff\xd8\xff|-----BEGIN PGP MESSAGE)/;
const MAIL_HEADERS = /^(From .*\r?\n)?([\w-]+:.*\r?\n([ \t].*\r?\n)*)+/;

export function kindOfName(name: string): Kind | undefined {
  return (Object.keys(EXTENSIONS) as Kind[]).find((kind) => EXTENSIONS[kind].test(extensionOf(name)));
}

/** A byte-order mark comes first, then the encoding that is named, and then the one that a page declares. */
export function encodingOf(head: Buffer, named: string | undefined): string {
  const declared = /^\s*</.test(head.toString("latin1", 0, 100))
    ? /<(?:\?xml[^>]*encoding|meta[^>]*charset)\s*=\s*["']?(?!utf-16)([\w-]+)/i.exec(head.toString("latin1", 0, 2048))
    : null;
  return getBOMEncoding(head) ?? decoderFor(named ?? normalizeEncoding(declared?.[1] ?? "") ?? undefined).encoding;
}

/** Undefined for a file that is not text. `named` is the kind that the user or a header gives. */
export function kindOf(name: string, head: Buffer, encoding: string, named?: Kind): Kind | undefined {
  const text = new TextDecoder(encoding).decode(head);
  if (NOT_TEXT.test(head.toString("latin1", 0, 30)) || text.includes("\0")) return undefined;
  if (named) return named;
  if (!mayBeText(name) || /^\.(svg|e?ps|msg)$/.test(extensionOf(name))) return undefined;
  // A message's encoded parts would get through as text, whatever the file is called.
  const isMail = /^(mime-version|content-type|content-transfer-encoding):|=\?[\w-]+\?[bq]\?/im;
  const headers = MAIL_HEADERS.exec(text)?.[0] ?? "";
  if (isMail.test(headers) && /^(from|to|subject):/im.test(headers)) return "eml";
  return kindOfName(name) ?? kindOfText(text.trimStart());
}

function kindOfText(text: string): Kind {
  if (/^\{.*\}[ \t]*\r?\n\s*\{/.test(text)) return "jsonl";
  if (/^(\[\s*)*\{\s*"[^"\n]*"\s*:|^\[\s*"[^"\n]*"\s*[,\]]/.test(text)) return "json";
  if (/^<(!doctype html|html|head|body|div|p|table|ul|h[1-6]|span|a|section|meta)[\s>]/i.test(text)) return "html";
  if (/^<\?xml\s/.test(text) || /^<([\w:-]+)[\s>].*<\/\1>\s*$/s.test(text)) return "xml";
  return isTable(text) ? "csv" : "text";
}

/** Whether a header, perhaps under a title, has a heading that is known and rows of its own width. */
function isTable(text: string): boolean {
  const lines = text.split(/\r?\n/, mostTitleRows + 2).map((line) => line.replace(/"[^"]*[,;][^"]*"/g, ""));
  const isShort = (cell: string): boolean => /^"?(?:\p{L}[\p{L}\d _#./()-]{0,30})?"?$/u.test(cell);
  return [",", ";", "\t", "|"].some((delimiter) => {
    const rows = lines.filter((line) => line !== "").map((line) => line.split(delimiter));
    const at = rows.findIndex(
      (cells) => cells.filter(Boolean).length > 1 && cells.every(isShort) && cells.some(isHeading),
    );
    const below = rows.slice(at + 1);
    return at >= 0 && below.length > 0 && below.every((cells) => fitsHeader(cells, rows[at]));
  });
}
