import { UsageError } from "../errors.ts";
import { extensionOf } from "../formats/common/files.ts";
import type { Writing } from "../formats/common/format.ts";
import { Report } from "../formats/common/report.ts";
import { WRITE_OPTIONS } from "../formats/option-shapes.ts";
import { tagSchemes, type WriteFormat, type WriteOptions } from "../formats/options.ts";
import { checkWritable } from "../io/check-writable.ts";
import { saveFile, saveFolder } from "../io/destination.ts";
import { quoted } from "../messages.ts";
import { checkOptions } from "../options.ts";
import { isIncomplete } from "../text/annotated.ts";
import type { Document } from "../text/document.ts";
import { noteOmitted, omittedFrom } from "../text/omitted-spans.ts";
import { distinctSpans } from "../text/spans.ts";
import { checkDocument } from "../text/validate.ts";
import { type Documents, guarded, kindOf, refuseIfAnnotated, refuseOtherParquet } from "./output-kinds.ts";
import { writers } from "./writers.ts";

export type { WriteOptions } from "../formats/options.ts";

/**
 * Writes a file, gzipped if its name ends in `.gz`, or for brat a new folder. It appears whole or not at all, and
 * replaces a file of another kind only with `force`.
 *
 * @example
 * await writeCorpus(await readCorpus("export.json"), "train.conll");
 */
export async function writeCorpus(
  documents: Iterable<Document> | AsyncIterable<Document>,
  path: string,
  options: WriteOptions = {},
): Promise<void> {
  const to = await checkCorpusOutput(path, options);
  const writer = writerOf(to, options);
  const report = new Report(options);
  if ("file" in writer) {
    const written = options.force ? documents : guarded(documents, path, to, options);
    await saveFile(path, chunksOf(written, { options: { ...options, to }, report }));
  } else {
    const write = await writer.folder();
    await saveFolder(path, write(checked(documents, to, report), { options, report }));
  }
  report.flush();
}

/** All that `writeCorpus` can refuse before it has a document. It gives the format that will be written. @internal */
export async function checkCorpusOutput(
  path: string,
  options: WriteOptions,
  { predicted = false } = {},
): Promise<WriteFormat> {
  checkOptions(options, WRITE_OPTIONS);
  const to = options.to ?? formatOfPath(path);
  if (to === "redacted" && extensionOf(path) === ".jsonl") {
    throw new UsageError(`redacted is plain text, which does not suit ${path}. Use --to redacted-jsonl.`);
  }
  if (to === "parquet" && /\.gz$/i.test(path)) {
    throw new UsageError(`Parquet is compressed already. Take .gz off the name ${path}.`);
  }
  writerOf(to, options);
  if (to !== "brat") await checkWritable(path, kindOf(to, options), options);
  if (to === "parquet" && !options.force) await refuseOtherParquet(path);
  if ((to === "jsonl" || to === "parquet") && predicted && !options.force) await refuseIfAnnotated(path);
  return to;
}

/** The text of a corpus, in a chunk for each document as soon as that document arrives. @internal */
export async function* serialize(documents: Documents, options: WriteOptions = {}): AsyncGenerator<string> {
  if (options.to === "parquet") throw new UsageError("parquet is binary. Name a file with -o.");
  const report = new Report(options);
  yield* chunksOf(documents, { options, report }) as AsyncGenerator<string>;
  report.flush();
}

/** As `serialize`, but for binary formats too. The caller flushes the warnings. @internal */
export async function* chunksOf(documents: Documents, writing: Writing): AsyncGenerator<string | Uint8Array> {
  const { to = "jsonl" } = writing.options;
  const writer = writerOf(to, writing.options);
  if ("folder" in writer) throw new UsageError(`${to} is a folder of files. Name a new folder with -o.`);
  const write = await writer.file();
  yield* write(checked(documents, to, writing.report), writing);
}

const MISLEADING_FOR_JSONL = [".tsv", ".txt", ".ann", ".md", ".xlsx", ".xls", ".spacy"];

function formatOfPath(path: string): WriteFormat {
  const formats = Object.keys(writers) as WriteFormat[];
  const extension = extensionOf(path);
  if (MISLEADING_FOR_JSONL.includes(extension)) {
    throw new UsageError(`${path} does not say which format to write. End it in .jsonl, .conll or .csv, or add --to.`);
  }
  return formats.find((format) => writers[format].extensions.includes(extension)) ?? "jsonl";
}

function writerOf(format: WriteFormat, { scheme, mask, maskRepeats }: WriteOptions): (typeof writers)[WriteFormat] {
  if (!Object.hasOwn(writers, format)) {
    throw new UsageError(`cannot write the format ${quoted(format)}. Choose from ${Object.keys(writers).join(", ")}.`);
  }
  if (scheme !== undefined && (format !== "conll" || !tagSchemes.includes(scheme))) {
    throw new UsageError(`--scheme goes with --to conll, and is one of ${tagSchemes.join(", ")}.`);
  }
  if ((mask ?? maskRepeats) !== undefined && !format.startsWith("redacted")) {
    throw new UsageError("--mask and --mask-repeats go with --to redacted or --to redacted-jsonl.");
  }
  return writers[format];
}

/** Library users build documents by hand, so no writer may trust them. */
async function* checked(documents: Documents, format: WriteFormat, report: Report): AsyncGenerator<Document> {
  let index = 0;
  for await (const document of documents) {
    checkDocument(document, index++);
    const { spans, place } = document;
    if (document.annotated === false && writers[format].looksAnnotated) {
      const advice = `${format} cannot say so, and will be read as having no other entities there.`;
      report.count("Wrote # document(s) that nobody has annotated yet", place, advice);
    }
    if (isIncomplete(document) && (writers[format].looksAnnotated || writers[format].looksComplete)) {
      const advice = writers[format].looksAnnotated
        ? `${format} cannot say so. Read it with --annotated, or it will pass for fully annotated.`
        : `${format} cannot say so. A task that is submitted there is read as fully annotated.`;
      report.count("Wrote # partly annotated document(s)", place, advice);
    }
    const distinct = distinctSpans(spans);
    noteOmitted(document.text, distinct, omittedFrom(document.text, spans));
    yield { ...document, spans: distinct };
  }
}
