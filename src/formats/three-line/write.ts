import type { Document } from "../../text/document.ts";
import { fitLabel } from "../common/fit.ts";
import type { Writing } from "../common/format.ts";
import { sentencesToWrite } from "../common/tokenize.ts";

/** The POS line is written if the first document has POS tags. */
export async function* writeThreeLine(documents: AsyncIterable<Document>, { report }: Writing): AsyncGenerator<string> {
  let hasPos: boolean | undefined;
  for await (const document of documents) {
    const records = sentencesToWrite(document, /[^ \t\r\n]+/g).map(({ words, tokens, spans }) => {
      hasPos ??= tokens.some((token) => token.pos);
      const pos = hasPos ? [tokens.map((token) => token.pos?.replace(/\s/g, "_") || "_").join(" ")] : [];
      const items = spans.map(
        ({ start, end, label }) => `${start},${end} ${fitLabel(label, /[|\r\n]/g, document, report)}`,
      );
      return `${[words.join(" "), ...pos, items.join("|")].join("\n")}\n\n`;
    });
    yield records.join("");
  }
}
