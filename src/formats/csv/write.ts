import { stringify } from "csv-stringify/sync";
import type { Document } from "../../text/document.ts";
import { mapOffsets } from "../../text/offsets.ts";

const header = ["document", "start", "end", "label", "text", "score"];

/** `escape_formulas` puts `'` before a cell that a spreadsheet would run. Quotes guard where `;` is the separator. */
const safely = { escape_formulas: true, quoted_match: /[;\t\r\n]/, record_delimiter: "\r\n" } as const;

/** One entity a row. The byte-order mark is how Excel knows UTF-8. */
export async function* writeCsv(documents: AsyncIterable<Document>): AsyncGenerator<string> {
  let opening = `\ufeff${stringify([header], safely)}`;
  let count = 0;
  for await (const { id, text, spans } of documents) {
    const name = id ?? count + 1;
    count++;
    const { fromUtf16 } = mapOffsets(text);
    const rows = spans.map(({ start, end, label, score }) => [
      name,
      fromUtf16(start),
      fromUtf16(end),
      label,
      text.slice(start, end),
      score?.toFixed(4),
    ]);
    yield opening + stringify(rows, safely);
    opening = "";
  }
  yield opening;
}
