import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { type Command, Option } from "commander";
import { LaminerError, UsageError } from "../errors.ts";
import type { Recognizer, SaveOptions } from "../index.ts";
import { causeOf } from "../io/file-errors.ts";
import { parseBits } from "./flags.ts";
import { refuseOverwrite } from "./writing.ts";

export interface SaveFlags {
  bits?: 8 | 32;
  about?: string;
  force?: boolean;
}

export function addSaveFlags(command: Command): Command {
  const options = [
    new Option("--bits <n>", "8 for a file about a quarter the size (default: 32)").argParser(parseBits),
    new Option("--about <file>", "text for the model's card, such as sources, credits and licence"),
  ];
  for (const option of options) command.addOption(option.helpGroup("Saving a model:"));
  return command;
}

async function readAbout(file: string): Promise<string> {
  const bytes = await readFile(file).catch((error) => {
    throw new UsageError(`${file}: ${causeOf(error)}. Check --about.`);
  });
  const { getBOMEncoding } = await import("../io/encodings.ts");
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true })
      .decode(bytes)
      .replaceAll(/\r\n?/g, "\n")
      .trimEnd();
  } catch {
    throw new UsageError(`${file}: this is not UTF-8 text. Save it as that for --about.`);
  }
}

export async function saveOptionsOf({ bits, about, force }: SaveFlags): Promise<SaveOptions> {
  const options = { bits, force, about: about === undefined ? undefined : await readAbout(about) };
  (await import("../models/model-file.ts")).checkSaveOptions(options);
  return options;
}

/** Before the work, which may take hours. */
export async function checkModelOutput(path: string, inputs: readonly string[], flags: SaveFlags): Promise<void> {
  const { checkWritable } = await import("../io/check-writable.ts");
  const { MODEL_FILE } = await import("../models/model-file.ts");
  const { fileKindOf } = await import("../weights/archive-file.ts");
  await refuseOverwrite(path, inputs);
  await checkWritable(path, fileKindOf(MODEL_FILE), flags);
}

/** A disk that is too full for a new model may have taken no checkpoint either, so another place is tried. */
export async function saveSomewhere(model: Recognizer, path: string, options: SaveOptions): Promise<void> {
  try {
    await model.save(path, options);
  } catch (error) {
    if (!(error instanceof LaminerError)) throw error;
    const folder = await mkdtemp(join(tmpdir(), "laminer-")).catch(() => Promise.reject(error));
    const elsewhere = join(folder, basename(path));
    await model.save(elsewhere, options).catch(() => rm(folder, { recursive: true }).then(() => Promise.reject(error)));
    throw new LaminerError(`${error.message} The model is saved as ${elsewhere} instead.`);
  }
}
