import { randomUUID } from "node:crypto";
import { DataError, describePlace, UsageError } from "../errors.ts";
import { extensionOf, mayBeText, statusOf } from "../formats/common/files.ts";
import { Report } from "../formats/common/report.ts";
import { checkWritable, type FileKind } from "../io/check-writable.ts";
import { decoderFor } from "../io/decode.ts";
import { saveFile } from "../io/destination.ts";
import { identityOf } from "../io/identity.ts";
import type { InputFile } from "../io/source.ts";
import { allFiles } from "../jobs/all-files.ts";
import { runJob } from "../jobs/folder-job.ts";
import { pathMasker } from "../jobs/mask-path.ts";
import type { FileTask } from "../jobs/tasks.ts";
import { checkOptions, option } from "../options.ts";
import type { Field } from "../redaction/fields.ts";
import { type Input, KINDS, type Kind } from "../redaction/files/input.ts";
import { encodingOf, kindOfName } from "../redaction/files/kinds.ts";
import { encodedLike, openInput } from "../redaction/files/open.ts";
import { partsOf } from "../redaction/files/read.ts";
import { Masker, UNREAD } from "../redaction/masker.ts";
import { prepareFile, type Redaction } from "../tagging/redact-fields.ts";
import { REDACT_TEXT_OPTIONS, type RedactTextOptions, taggerOf } from "../tagging/redact-text.ts";
import { load } from "./load.ts";
import { holdsMask } from "./output-kinds.ts";

/** As for a text, and how files are read and replaced. */
export interface RedactFilesOptions extends RedactTextOptions {
  /** The files' kind. Default: from each file's name, or else from how it begins. */
  from?: Kind;
  /** Default: UTF-8, or what a byte-order mark or the file itself declares. */
  encoding?: string;
  /** Leave out broken lines of JSONL, and a folder's files that cannot be masked, with a warning. */
  skipInvalid?: boolean;
  /** Replace a file of another kind, or a read-only or edited one. */
  force?: boolean;
  /** Hears of what was removed or left out. Default: `console.warn`. */
  onWarning?: (message: string) => void;
  /** Stands for the tagger and the options in a folder's records. Without it, no output counts as done. @internal */
  recipe?: string;
  /** @internal */
  onPlan?: (tasks: readonly FileTask[]) => void;
}

type FileRedaction = RedactFilesOptions & Redaction;

const NOT_TEXT = "Export it as text, HTML or CSV. If it is text in UTF-16, name that with --encoding.";

/**
 * Writes a masked copy of a file, of the same kind: text, CSV, JSON, HTML, XML or e-mail. A folder or several files
 * go into the folder `output`, with their names masked too.
 *
 * @example
 * await redactFiles("customers.csv", "masked.csv");
 */
export async function redactFiles(
  inputs: string | readonly string[],
  output: string,
  options: RedactFilesOptions = {},
): Promise<void> {
  const paths = [inputs].flat();
  if (paths.length === 0 || [...paths, output].some((path) => typeof path !== "string" || path === "")) {
    throw new UsageError("redactFiles takes a path or a list of paths, and the path to write.");
  }
  const redaction = await withTagger(options);
  const [existing, first] = await Promise.all([output, paths[0]].map(statusOf));
  const isMany = paths.length > 1 || first?.isDirectory();
  if (existing ? existing.isDirectory() : /[\\/]$/.test(output) || (isMany && extensionOf(output) === "")) {
    return intoFolder(paths, output, redaction);
  }
  if (isMany)
    throw new UsageError(
      `Each input gets a masked copy of its own, so name a folder, such as ${existing ? "masked" : output}/.`,
    );
  if (existing?.isFile() && identityOf(output) === identityOf(paths[0])) {
    throw new UsageError(`${output} is also an input, and would be overwritten. Write to another place.`);
  }
  const input = await openOne(paths[0], redaction, output);
  if (!suits(output, input.kind)) {
    throw new UsageError(
      `The masked copy is ${input.kind}, as the input is, which does not suit ${output}. Rename it.`,
    );
  }
  await checkWritable(output, maskedCopyOf(input, redaction), options);
  await saveFile(output, maskedBytes(input, redaction));
}

/** A name for plain text suits any kind. JSON and JSONL files often have each other's names, as do CSV and TSV files. */
function suits(output: string, kind: Kind): boolean {
  const family = (each: Kind): Kind => (each === "jsonl" ? "json" : each === "tsv" ? "csv" : each);
  const named = kindOfName(output) ?? "text";
  return mayBeText(output) && (named === "text" || family(named) === family(kind));
}

/** The masked copy of one file, or of standard input. */
export async function* streamRedacted(path: string, options: RedactFilesOptions): AsyncGenerator<string | Uint8Array> {
  const redaction = await withTagger(options);
  yield* maskedBytes(await openOne(path, redaction), redaction);
}

async function withTagger(options: RedactFilesOptions): Promise<FileRedaction> {
  checkOptions(options, {
    ...REDACT_TEXT_OPTIONS,
    ...{ from: option.text, encoding: option.text, skipInvalid: option.flag, force: option.flag },
    ...{ onWarning: option.callback, recipe: option.internal, onPlan: option.internal },
  });
  const { from, encoding, labels, minScore, threshold } = options;
  if (from !== undefined && !KINDS.includes(from)) throw new UsageError(`\`from\` must be one of ${KINDS.join(", ")}.`);
  const tagger = await taggerOf(options, load);
  // Each of these throws for a wrong option, before anything is written.
  decoderFor(encoding);
  new Masker(options);
  tagger.begin({ labels, minScore, threshold });
  return { ...options, tagger };
}

/** Standard input has no name, so the output's shows its kind. */
async function openOne(path: string, options: RedactFilesOptions, output = path): Promise<Input> {
  const input = await openInput(path, options, new Report(options), path === "-" && kindOfName(output) ? output : path);
  if (input) return input;
  throw new DataError(`this kind of file cannot be masked. ${NOT_TEXT}`, {
    file: path === "-" ? "standard input" : path,
  });
}

async function* maskedBytes(input: Input, redaction: Redaction): AsyncGenerator<string | Uint8Array> {
  const masked = await prepareFile(input, redaction);
  input.report.flush();
  yield* encodedLike(input, masked());
}

/** An earlier copy has a mask in it, or begins as the input does, if nothing was found. */
function maskedCopyOf(input: Input, { tagger, mask }: Redaction): FileKind {
  const matches = (head: Buffer): boolean =>
    head.subarray(0, input.head.length).equals(input.head) ||
    holdsMask(new TextDecoder(encodingOf(head, undefined)).decode(head), [...tagger.labels, UNREAD], {
      mask: typeof mask === "function" ? () => "" : mask,
    });
  return { noun: "masked text", matches };
}

async function intoFolder(paths: readonly string[], folder: string, redaction: FileRedaction): Promise<void> {
  const { recipe = randomUUID(), onPlan = () => {}, force, skipInvalid, encoding, onWarning } = redaction;
  const report = new Report(redaction);
  const files: InputFile[] = [];
  for (const path of paths) {
    for (const file of await allFiles(path, report)) {
      if (file.isPipe || (await openInput(file.path, redaction, report))) files.push(file);
      else report.count("Left out # file(s) of a kind that cannot be masked", { file: file.path }, NOT_TEXT);
    }
  }
  report.flush();
  if (files.length === 0) throw new DataError("there is no file here that can be masked.", { file: paths[0] });

  async function* fieldsOf({ path }: InputFile): AsyncGenerator<Field> {
    for await (const { fields } of partsOf(await openOne(path, { ...redaction, onWarning() {} }))) yield* fields;
  }
  await runJob(files, folder, {
    ...{ recipe, force, onPlan, read: { encoding, onWarning }, redacting: true },
    maskPath: pathMasker(redaction, fieldsOf),
    async run(tasks, save) {
      for (const task of tasks) {
        try {
          const input = { ...(await openOne(task.input.path, redaction)), report };
          await save(task, encodedLike(input, (await prepareFile(input, redaction))()));
        } catch (error) {
          if (!(error instanceof DataError)) throw error;
          if (!skipInvalid)
            throw new DataError(
              error.message.includes("--skip-invalid")
                ? error.message
                : `${error.message}\nPass --skip-invalid to leave such files out.`,
            );
          const problem = error.place ? error.message.replace(`${describePlace(error.place)}: `, "") : error.message;
          report.count("Left out # file(s) that could not be masked", error.place, `The first: ${problem}`);
        }
      }
    },
  }).finally(() => report.flush());
}
