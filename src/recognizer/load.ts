import { type BackendOptions, openBackend } from "../engine/open-backend.ts";
import { UsageError } from "../errors.ts";
import type { Model } from "../models/model.ts";
import { decodeModel, type FetchEncoder, MODEL_FILE } from "../models/model-file.ts";
import { isArchive, readArchiveBytes, writeArchive } from "../store/files.ts";
import type { Progress } from "../training/progress.ts";
import { Recognizer } from "./recognizer.ts";

export interface LoadOptions extends BackendOptions {
  signal?: AbortSignal;
  /** Told of downloads, which a model with an encoder from the hub needs the first time. */
  onProgress?: (progress: Progress) => void;
}

export function recognizerOf(model: Model): Recognizer {
  return new Recognizer(model, (path, archive) => writeArchive(path, archive, MODEL_FILE));
}

/** Opens a `.laminer` file from its path, or from its bytes, which must not change afterwards. */
export async function load(source: string | Uint8Array | ArrayBuffer, options: LoadOptions = {}): Promise<Recognizer> {
  const backend = await openBackend(options);
  const { signal, onProgress } = options;
  const fetchEncoder: FetchEncoder = async (hub) => {
    const { fetchBert } = await import("../embeddings/contextual/bert/files.ts");
    return fetchBert(hub, { signal, onDownload: (download) => onProgress?.({ kind: "download", ...download }) });
  };
  if (typeof source === "string") {
    return recognizerOf(await decodeModel(await readArchiveBytes(source, MODEL_FILE), source, backend, fetchEncoder));
  }
  const bytes = source instanceof ArrayBuffer ? new Uint8Array(source) : source;
  if (!(bytes instanceof Uint8Array)) throw new UsageError("load takes the path of a .laminer file, or its bytes.");
  return recognizerOf(await decodeModel(bytes, "the given bytes", backend, fetchEncoder));
}

/** By its name or, whatever that is, by how it begins. */
export async function isModelFile(path: string): Promise<boolean> {
  return /\.laminer$/i.test(path) || (await isArchive(path));
}
