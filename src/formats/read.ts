import { UsageError } from "../errors.ts";
import type { Document } from "../text/document.ts";
import { offsetUnits } from "../text/offsets.ts";
import { parseRoles } from "./columns/names.ts";
import { decoderFor } from "./common/decode.ts";
import { detectFormat } from "./common/detect.ts";
import { listFiles } from "./common/files.ts";
import { LabelRules } from "./common/labels.ts";
import { quoted, Report } from "./common/report.ts";
import { settle } from "./common/settle.ts";
import { Source } from "./common/source.ts";
import type { ReadOptions } from "./options.ts";
import { readers } from "./table.ts";

export type { ReadFormat, ReadOptions } from "./options.ts";

/**
 * Reads documents one at a time from files, `.gz` files, folders or `-` (standard input).
 * Throws `DataError` for a corrupt file and `UsageError` for a wrong option.
 */
export async function* streamCorpus(
  inputs: string | readonly string[],
  options: ReadOptions = {},
): AsyncIterable<Document> {
  checkOptions(options);
  const report = new Report(options);
  const reading = { options, report };
  const labels = new LabelRules(options);
  let foundSpans = false;
  try {
    for (const input of await listFiles([inputs].flat(), report, options.from)) {
      const source = await Source.open(input, options.encoding);
      try {
        const read = await readers[options.from ?? detectFormat(source)]();
        for await (const draft of read(source, reading)) {
          foundSpans ||= draft.spans.length > 0;
          const document = settle(draft, reading, labels);
          if (options.skipEmpty && document?.spans.length === 0) {
            report.count("Left out # document(s) with no span", document.place);
          } else if (document) yield document;
        }
      } finally {
        source.close();
      }
    }
    if (options.layer !== undefined && !foundSpans)
      report.warn(`The input has no span in layer ${quoted(options.layer)}.`);
    const unused = labels.unused();
    if (unused.length > 0) report.warn(`No label in the input matches ${unused.map(quoted).join(", ")}.`);
  } finally {
    report.flush();
  }
}

/**
 * Reads a whole corpus, in any format that Laminer knows.
 *
 * @example
 * const documents = await readCorpus("annotations/", { dropLabels: ["DATE"] });
 */
export async function readCorpus(inputs: string | readonly string[], options?: ReadOptions): Promise<Document[]> {
  const documents: Document[] = [];
  for await (const document of streamCorpus(inputs, options)) documents.push(document);
  return documents;
}

function checkOptions({ from, offsets, encoding, columns }: ReadOptions): void {
  if (from !== undefined && !Object.hasOwn(readers, from)) {
    throw new UsageError(`cannot read the format ${quoted(from)}. Choose from ${Object.keys(readers).join(", ")}.`);
  }
  if (offsets !== undefined && !offsetUnits.includes(offsets)) {
    throw new UsageError(`offsets cannot count ${quoted(offsets)}. Choose from ${offsetUnits.join(", ")}.`);
  }
  decoderFor(encoding);
  if (columns) parseRoles(columns);
}
