import { Command } from "commander";
import { addReadFlags, type ReadFlags, readOptionsOf } from "./reading.ts";
import { addWriteFlags, emitDocuments, type WriteFlags } from "./writing.ts";

export const convertCommand = new Command("convert")
  .description("write annotations in another format")
  .argument("<input...>", "files, .gz files, folders, or - for standard input")
  .action(async (inputs: string[], flags: ReadFlags & WriteFlags) => {
    const { streamCorpus } = await import("../formats/read.ts");
    await emitDocuments(streamCorpus(inputs, readOptionsOf(flags)), flags, inputs);
  });

addWriteFlags(addReadFlags(convertCommand));
