import { type BackendOptions, openBackend } from "../engine/open-backend.ts";
import { UsageError } from "../errors.ts";
import type { Model } from "../models/model.ts";
import { decodeModel, MODEL_FILE } from "../models/model-file.ts";
import { isArchive, readArchiveBytes, writeArchive } from "../store/files.ts";
import { Recognizer } from "./recognizer.ts";

export type LoadOptions = BackendOptions;

export function recognizerOf(model: Model): Recognizer {
  return new Recognizer(model, (path, archive) => writeArchive(path, archive, MODEL_FILE));
}

/** Opens a `.laminer` file from its path, or from its bytes, which must not change afterwards. */
export async function load(source: string | Uint8Array | ArrayBuffer, options: LoadOptions = {}): Promise<Recognizer> {
  const backend = await openBackend(options);
  if (typeof source === "string") {
    return recognizerOf(decodeModel(await readArchiveBytes(source, MODEL_FILE), source, backend));
  }
  const bytes = source instanceof ArrayBuffer ? new Uint8Array(source) : source;
  if (!(bytes instanceof Uint8Array)) throw new UsageError("load takes the path of a .laminer file, or its bytes.");
  return recognizerOf(decodeModel(bytes, "the given bytes", backend));
}

/** By its name or, whatever that is, by how it begins. */
export async function isModelFile(path: string): Promise<boolean> {
  return /\.laminer$/i.test(path) || (await isArchive(path));
}
