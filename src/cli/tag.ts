import { dirname, extname, join, resolve, sep } from "node:path";
import { Command, Option } from "commander";
import { UsageError } from "../errors.ts";
import { statusOf } from "../formats/common/files.ts";
import { followLinks } from "../io/atomic-write.ts";
import { isSamePlace } from "../io/identity.ts";
import { printable } from "../messages.ts";
import type { Document } from "../text/document.ts";
import { bitsFlag, modelsFlag, parseNumber, threadsFlag, thresholdFlag, typesFlag } from "./flags.ts";
import { addNameFlags, taggerFiles } from "./open-tagger.ts";
import { addReadFlags } from "./reading.ts";
import { hideInputText } from "./standard-error.ts";
import type { TagFlags } from "./tag-flags.ts";
import { appendLabels, inputOptionsOf, inputsOf, openForRun, tagOptionsOf } from "./tag-flags.ts";
import { addWriteFlags, checkOutput, emitDocuments, isRedacting, refuseOverwrite, writeStdout } from "./writing.ts";

export const tagCommand = new Command("tag")
  .description("find the entities in text; draws them in a terminal, and writes JSONL otherwise")
  .argument("[inputs...]", "files, folders, or - for standard input (the default)")
  .option("--text <text>", "tag this text")
  .addOption(modelsFlag())
  .addOption(typesFlag())
  .option("--flat", "give the best set of entities that do not overlap")
  .option("--min-score <x>", "leave out entities that score less, from 0 to 1", parseNumber)
  .addOption(thresholdFlag())
  .option("--keep-spans", "add to the input's own spans instead of replacing them")
  .option("--labels <a,b>", "give only these labels", appendLabels)
  .addOption(bitsFlag())
  .addOption(threadsFlag())
  .action(tag);
addReadFlags(addNameFlags(tagCommand)).addOption(
  new Option("--save-invalid <file>", "as --skip-invalid, and list what is left out in this file")
    .implies({ skipInvalid: true })
    .helpGroup("Reading:"),
);
addWriteFlags(tagCommand).addHelpText(
  "after",
  "\nIf -o names a folder, each input gets its own output there, and a second run skips those already done.",
);

async function tag(given: string[], flags: TagFlags): Promise<void> {
  const inputs = inputsOf(given, flags, "tag");
  const sources = [...inputs, ...taggerFiles(flags)];
  if (isRedacting(flags)) hideInputText();
  if (flags.saveInvalid !== undefined) await checkInvalidFile(flags.saveInvalid, flags.output, sources);
  if (flags.output !== undefined && (await meansFolder(flags.output, inputs, flags.to))) {
    return (await import("./tag-folder.ts")).tagIntoFolder(inputs, flags.output, flags);
  }
  await checkOutput(flags, sources, { predicted: !flags.keepSpans });
  const documents = flags.text === undefined ? await read(inputs, flags) : [flags.text];
  const tagged = (await openForRun(flags)).tagAll(documents, tagOptionsOf(flags));
  const asksToWrite = flags.to || flags.output || (flags.mask ?? flags.maskRepeats) !== undefined;
  if (process.stdout.isTTY && !asksToWrite) await writeStdout(drawings(tagged));
  else await emitDocuments(tagged, flags);
}

async function checkInvalidFile(path: string, output: string | undefined, inputs: string[]): Promise<void> {
  if (output !== undefined && isSamePlace(output, path)) {
    throw new UsageError(`-o and --save-invalid both name ${path}. Give each its own place.`);
  }
  await refuseOverwrite(path, inputs);
  const folder = join(await followLinks(resolve(dirname(path))), sep);
  for (const input of inputs) {
    if (!folder.startsWith(join(await followLinks(resolve(input)), sep))) continue;
    throw new UsageError(`${path} is inside ${input}, and would be read as an input. Write to another place.`);
  }
}

/** Whether `-o` asks for an output for each input. brat's folder is another thing: one corpus, written whole. */
async function meansFolder(output: string, inputs: string[], to: string | undefined): Promise<boolean> {
  if (output === "-" || to === "brat" || inputs.length === 0) return false;
  const existing = await statusOf(output);
  if (existing) return existing.isDirectory();
  if (output.endsWith("/") || output.endsWith(sep)) return true;
  return extname(output) === "" && (await Promise.all(inputs.map(statusOf))).some((input) => input?.isDirectory());
}

async function read(inputs: string[], flags: TagFlags): Promise<AsyncIterable<Document>> {
  const { streamCorpus } = await import("../formats/read.ts");
  if (flags.saveInvalid === undefined) return streamCorpus(inputs, inputOptionsOf(flags));
  const { INVALID_LIST, listingInvalid } = await import("../formats/common/invalid-list.ts");
  await (await import("../io/check-writable.ts")).checkWritable(flags.saveInvalid, INVALID_LIST, flags);
  return listingInvalid(flags.saveInvalid, (onInvalid) =>
    streamCorpus(inputs, { ...inputOptionsOf(flags), onInvalid }),
  );
}

async function* drawings(documents: AsyncIterable<Document>): AsyncIterable<string> {
  const { drawDocument } = await import("../render/terminal.ts");
  const view = { columns: process.stdout.columns || 80, color: process.stdout.hasColors() };
  for await (const document of documents) {
    const heading = document.id === undefined ? "" : `[${printable(document.id)}]\n`;
    yield `${heading}${drawDocument(document, view)}\n`;
  }
}
