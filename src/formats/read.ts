import { DataError, UsageError } from "../errors.ts";
import { decoderFor } from "../io/decode.ts";
import type { InputFile } from "../io/source.ts";
import { Source } from "../io/source.ts";
import { quoted } from "../messages.ts";
import { checkOptions } from "../options.ts";
import type { Document } from "../text/document.ts";
import { offsetUnits } from "../text/offsets.ts";
import { noteOmitted, omittedFrom } from "../text/omitted-spans.ts";
import { parseRoles } from "./columns/names.ts";
import { AnnotatedRules } from "./common/annotated-option.ts";
import { detectFormat } from "./common/detect.ts";
import { listFiles } from "./common/files.ts";
import type { Reading } from "./common/format.ts";
import { LabelRules } from "./common/labels.ts";
import { normalize } from "./common/normalize.ts";
import { Report, SkippableError } from "./common/report.ts";
import { skippingLosesMost } from "./common/skipping.ts";
import { READ_OPTIONS } from "./option-shapes.ts";
import type { ReadOptions } from "./options.ts";
import type { ReadFormat } from "./read-format.ts";
import { readers } from "./readers.ts";

export type { ReadOptions } from "./options.ts";

type OnRead = (documents: number) => void;

/**
 * Reads documents one at a time from files, `.gz` files, folders or `-` (standard input).
 * Throws `DataError` for a corrupt file and `UsageError` for a wrong option.
 */
export async function* streamCorpus(
  inputs: string | readonly string[],
  options: ReadOptions = {},
): AsyncIterable<Document> {
  checkReadOptions(options);
  const report = new Report(options);
  const files = await listFiles([inputs].flat(), report, options.from);
  const labels = new LabelRules(options);
  const documents = streamFiles(files, { options, report }, undefined, labels);
  yield* options.redacting ? onceFiltersMatch(documents, options, labels) : documents;
}

/** `onRead` hears how many documents a file had, before any document of the next is given. @internal */
export async function* streamFiles(
  files: readonly InputFile[],
  reading: Reading,
  onRead?: OnRead,
  labels = new LabelRules(reading.options),
): AsyncIterable<Document> {
  const { options, report } = reading;
  const annotated = new AnnotatedRules(options, labels, (input) => readAgain(input, options));
  const seen = { spans: false };
  try {
    for (const input of files) {
      let count = 0;
      for await (const document of annotated.apply(input, readFile(input, { ...reading, files }, labels, seen))) {
        count++;
        yield document;
      }
      onRead?.(count);
    }
    if (options.layer !== undefined && !seen.spans)
      report.warn(`The input has no span in layer ${quoted(options.layer)}.`);
    const unused = labels.unused();
    if (unused.length > 0) report.warn(`No label in the input matches ${unused.map(quoted).join(", ")}.`);
    const unmet = annotated.warning();
    if (unmet !== undefined) report.warn(unmet);
  } finally {
    report.flush();
  }
}

/** `seen.spans` is set if the file has any, before labels are filtered. */
async function* readFile(
  input: InputFile,
  reading: Reading,
  labels: LabelRules,
  seen: { spans: boolean },
): AsyncGenerator<Document> {
  const { options, report } = reading;
  const source = await Source.open(input, options.encoding);
  let format: ReadFormat | undefined;
  let hasDocuments = false;
  try {
    format = options.from ?? detectFormat(source, options.textField);
    const read = await readers[format]();
    // In brat, a line is a span.
    const countSkipped = (): number => report.skipped.span + (input.textPath ? report.skipped.line : 0);
    let skipped = countSkipped();
    for await (const draft of read(source, reading)) {
      seen.spans ||= draft.spans.length > 0;
      const document = normalize(draft, reading, labels);
      const lostSpan = countSkipped() > skipped;
      skipped = countSkipped();
      if (lostSpan && report.isRedacting) {
        report.count("Left out # document(s) with an invalid span", draft.place, "Its name would not be masked.");
      } else if (options.skipEmpty && document?.spans.length === 0) {
        report.count("Left out # document(s) with no span in the input", document.place);
      } else if (document) {
        const { text, spans } = document;
        if (lostSpan) noteOmitted(text, spans, { ...omittedFrom(text, spans), hasInvalid: true });
        hasDocuments = true;
        yield document;
      }
    }
  } catch (error) {
    if (!(error instanceof SkippableError && format)) throw error;
    const read = await readers[format]();
    // A pipe cannot be read again, so there a fault in the first record is taken for a misreading.
    if (!(input.isPipe ? !hasDocuments : await skippingLosesMost(input, read, reading))) throw error;
    const remedy = `This input was read as ${format}. If it is in another format, name that with --from.`;
    throw new DataError(`${error.problem}\n${remedy}`, error.place);
  } finally {
    source.close();
  }
}

/** The file, or all of the folder that it was found in, with no warnings. */
async function* readAgain(input: InputFile, given: ReadOptions): AsyncGenerator<Document> {
  const options = { ...given, annotated: undefined, annotatedInputs: undefined, onWarning() {}, onInvalid() {} };
  const report = new Report(options);
  const files = input.folder === undefined ? [input] : await listFiles([input.folder], report, options.from);
  yield* streamFiles(files, { options, report });
}

/** A mistyped label or layer would leave its names unmasked, so no document is given until each has been met. */
async function* onceFiltersMatch(
  documents: AsyncIterable<Document>,
  { keepLabels = [], layer }: ReadOptions,
  labels: LabelRules,
): AsyncIterable<Document> {
  const held: Document[] = [];
  let [unmet, isLayerMet] = [keepLabels, layer === undefined];
  for await (const document of documents) {
    held.push(document);
    if (unmet.length > 0) unmet = labels.unused(unmet);
    isLayerMet ||= document.spans.length > 0;
    if (unmet.length === 0 && isLayerMet) yield* held.splice(0);
  }
  if (held.length === 0) return;
  const filter = unmet.length > 0 ? `--keep-labels ${unmet.join(",")}` : `--layer ${layer}`;
  const remedy = "`laminer inspect` lists what the input has. Correct the flag, or leave it out.";
  throw new UsageError(`${filter} matches nothing in the input, so names would go unmasked. ${remedy}`);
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

export function checkReadOptions(options: ReadOptions): void {
  checkOptions(options, READ_OPTIONS);
  const { from, offsets, encoding, columns } = options;
  if (from !== undefined && !Object.hasOwn(readers, from)) {
    throw new UsageError(`cannot read the format ${quoted(from)}. Choose from ${Object.keys(readers).join(", ")}.`);
  }
  if (offsets !== undefined && !offsetUnits.includes(offsets)) {
    throw new UsageError(`offsets cannot count ${quoted(offsets)}. Choose from ${offsetUnits.join(", ")}.`);
  }
  decoderFor(encoding);
  if (columns) parseRoles(columns);
}
