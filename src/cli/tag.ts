import { Command, InvalidArgumentError } from "commander";
import { UsageError } from "../errors.ts";
import { printable } from "../render/printable.ts";
import type { Document } from "../text/document.ts";
import { modelFlag, parseNumber, threadsFlag } from "./flags.ts";
import { openModel } from "./open-model.ts";
import { addReadFlags, parseList, type ReadFlags, readOptionsOf } from "./reading.ts";
import { addWriteFlags, emitDocuments, type WriteFlags, writeStdout } from "./writing.ts";

interface TagFlags extends ReadFlags, WriteFlags {
  text?: string;
  model: string;
  flat?: boolean;
  minScore?: number;
  labels?: string[];
  threads?: number;
}

export const tagCommand = new Command("tag")
  .description("find the entities in text; draws them in a terminal, and writes JSONL otherwise")
  .argument("[inputs...]", "files, folders, or - for standard input (the default)")
  .option("--text <text>", "tag this text")
  .addOption(modelFlag().makeOptionMandatory())
  .option("--flat", "give the best set of entities that do not overlap")
  .option("--min-score <x>", "leave out entities that score less, from 0 to 1", parseNumber)
  .option("--labels <a,b>", "give only these labels", appendLabels)
  .addOption(threadsFlag())
  .action(tag);
addWriteFlags(addReadFlags(tagCommand));

function appendLabels(value: string, earlier: readonly string[] = []): string[] {
  const labels = parseList(value).filter((label) => label !== "");
  if (labels.length === 0) throw new InvalidArgumentError("Name at least one label.");
  return [...earlier, ...labels];
}

async function tag(given: string[], flags: TagFlags): Promise<void> {
  if (flags.text !== undefined && given.length > 0) throw new UsageError("Give files or --text, not both.");
  if (flags.text === undefined && given.length === 0 && process.stdin.isTTY) {
    throw new UsageError('There is nothing to tag. Give files, --text "…", or - to type lines.');
  }
  const inputs = flags.text === undefined && given.length === 0 ? ["-"] : given;
  const model = await openModel(flags.model, flags.threads);
  const documents =
    flags.text === undefined
      ? (await import("../formats/read.ts")).streamCorpus(inputs, readOptionsOf(flags))
      : [flags.text];
  const tagged = model.tagAll(documents, flags);
  if (process.stdout.isTTY && !flags.to && !flags.output) await writeStdout(drawings(tagged));
  else await emitDocuments(tagged, flags, [...inputs, flags.model]);
}

async function* drawings(documents: AsyncIterable<Document>): AsyncIterable<string> {
  const { drawDocument } = await import("../render/terminal.ts");
  const view = { columns: process.stdout.columns || 80, color: process.stdout.hasColors() };
  for await (const document of documents) {
    const heading = document.id === undefined ? "" : `[${printable(document.id)}]\n`;
    yield `${heading}${drawDocument(document, view)}\n`;
  }
}
