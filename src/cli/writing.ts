import { type BigIntStats, fstatSync } from "node:fs";
import { type Command, InvalidArgumentError, Option } from "commander";
import { writers } from "../api/writers.ts";
import { LaminerError, UsageError } from "../errors.ts";
import { listFiles, statusOf } from "../formats/common/files.ts";
import { Report } from "../formats/common/report.ts";
import { tagSchemes, type WriteFormat, type WriteOptions } from "../formats/options.ts";
import type { Chunks } from "../io/atomic-write.ts";
import { causeOf } from "../io/file-errors.ts";
import { isSameFile } from "../io/identity.ts";
import type { Document } from "../text/document.ts";
import { parseList } from "./reading.ts";
import { warn } from "./standard-error.ts";

export interface WriteFlags extends Pick<WriteOptions, "scheme" | "studioNames" | "maskRepeats" | "force"> {
  mask?: string;
  to?: string;
  output?: string;
}

export function addWriteFlags(command: Command): Command {
  const options = [
    new Option("-o, --output <path>", "where to write (default: standard output)"),
    new Option("--to <format>", "the output's format (default: from -o, or else jsonl)").choices(Object.keys(writers)),
    new Option("--scheme <name>", "how conll spells its tags (default: iob2)").choices(tagSchemes),
    new Option("--studio-names <labels,text>", "the names of Label Studio's two tags (default: label,text)").argParser(
      parseNames,
    ),
    new Option("--mask <text>", "what redacted puts for a name; {n} numbers it (default: [{label}])"),
    new Option("--mask-repeats", "have redacted mask a name wherever else its document has it (the default)"),
    new Option("--no-mask-repeats", "have it mask only the spans themselves"),
    forceFlag(),
  ];
  for (const option of options) command.addOption(option.helpGroup("Writing:"));
  return command;
}

export const forceFlag = (what = "a file of another kind, or a read-only or edited one"): Option =>
  new Option("--force", `replace ${what}`);

function parseNames(value: string): [string, string] {
  const [labels, text, ...rest] = parseList(value);
  if (!labels || !text || rest.length > 0) throw new InvalidArgumentError("Give two names, such as label,text.");
  return [labels, text];
}

/** Throws `UsageError` if `output` is one of the inputs or a file in one, under any name or link. */
export async function refuseOverwrite(output: string, inputs: readonly string[]): Promise<void> {
  await refuseIfInput(await statusOf(output), output, inputs);
}

/** Windows does not describe every kind of handle. */
function statusOfStream(descriptor: number): BigIntStats | undefined {
  try {
    return fstatSync(descriptor, { bigint: true });
  } catch {
    return undefined;
  }
}

async function refuseIfInput(target: BigIntStats | undefined, name: string, inputs: readonly string[]): Promise<void> {
  if (target === undefined || !(target.isFile() || target.isDirectory())) return;
  for (const input of inputs) {
    // An input that cannot be listed is reported by whatever reads it.
    const files = await listFiles([input], new Report({})).catch(() => []);
    for (const path of [input, ...files.flatMap((file) => [file.path, file.textPath ?? file.path])]) {
      const status = path === "-" ? statusOfStream(0) : await statusOf(path);
      // A disk with no file numbers gives 0 for each.
      if (target.ino === 0n ? isSameFile(path, name) : status?.dev === target.dev && status.ino === target.ino) {
        throw new UsageError(`${name} is also an input, and would be overwritten. Write to another place.`);
      }
    }
  }
}

export const isRedacting = ({ to }: WriteFlags): boolean => to?.startsWith("redacted") ?? false;

export function writeOptionsOf({ to, scheme, studioNames, mask, maskRepeats, force }: WriteFlags): WriteOptions {
  return { to: to as WriteFormat | undefined, scheme, studioNames, mask, maskRepeats, force, onWarning: warn };
}

/** Refuses, before any work, what `emitDocuments` must not write to. */
export async function checkOutput(
  flags: WriteFlags,
  inputs: readonly string[],
  content?: { predicted: boolean },
): Promise<void> {
  const { output = "-" } = flags;
  if (output === "-") return refuseIfInput(statusOfStream(1), "standard output", inputs);
  await refuseOverwrite(output, inputs);
  await (await import("../api/write-corpus.ts")).checkCorpusOutput(output, writeOptionsOf(flags), content);
}

/** Writes to `-o`, or else to standard output. */
export async function emitDocuments(documents: AsyncIterable<Document>, flags: WriteFlags): Promise<void> {
  const { serialize, writeCorpus } = await import("../api/write-corpus.ts");
  const { output = "-" } = flags;
  const options = writeOptionsOf(flags);
  await (output === "-" ? writeStdout(serialize(documents, options)) : writeCorpus(documents, output, options));
}

const ignore = (): void => {};

/** Waits until each chunk is taken before asking for the next, and stops quietly when the pipe closes. */
export async function writeStdout(chunks: Chunks): Promise<void> {
  // Failures come to the callback below. With no listener, the stream would also throw them.
  if (!process.stdout.listeners("error").includes(ignore)) process.stdout.on("error", ignore);
  for await (const chunk of chunks) {
    const failure = await new Promise<NodeJS.ErrnoException | null | undefined>((done) =>
      process.stdout.write(chunk, done),
    );
    // Windows calls a closed pipe EOF.
    if (failure?.code === "EPIPE" || failure?.code === "EOF") return;
    if (failure) throw new LaminerError(`cannot write to standard output: ${causeOf(failure)}.`);
  }
}
