// The entry for web pages and Web Workers: tagging on WebAssembly, with nothing of Node's.
import { Backend } from "./engine/backend.ts";
import { wasmHost } from "./engine/wasm-host.ts";
import { decodeModel, ENGLISH, type ModelSource } from "./models/model-file.ts";
import { Recognizer } from "./recognizer/recognizer.ts";
import { bytesOf, fetchModel, nameOfUrl } from "./store/fetch-model.ts";

export { DataError, LaminerError, ModelFileError, type Place, UsageError } from "./errors.ts";
export type { ModelSource, SaveOptions } from "./models/model-file.ts";
export { NameList, type NameListOptions, type NameTagOptions } from "./recognizer/name-list.ts";
export type { Entity, ModelInfo, Recognizer, TaggedDocument, TagOptions } from "./recognizer/recognizer.ts";
export type { Taggable } from "./recognizer/taggable.ts";
export type { Document, Span, Token } from "./text/document.ts";
export { type RedactOptions, redact } from "./text/redact.ts";

export interface LoadOptions {
  signal?: AbortSignal;
}

// Bundlers see these two, and copy the files.
const KERNELS_URL = new URL("../kernels/kernels.wasm", import.meta.url);
const ENGLISH_URL = new URL("../models/english.laminer", import.meta.url);

async function openWasm(signal?: AbortSignal): Promise<Backend> {
  const response = await fetch(KERNELS_URL, { signal });
  return new Backend(await wasmHost(await WebAssembly.compile(await response.arrayBuffer())));
}

/** Opens a model: the bundled `"english"`, or a `.laminer` file by its URL or its bytes, which must not change afterwards. */
export async function load(source: ModelSource = ENGLISH, { signal }: LoadOptions = {}): Promise<Recognizer> {
  const url = source === ENGLISH ? ENGLISH_URL : source;
  const isUrl = typeof url === "string" || url instanceof URL;
  const [bytes, backend] = await Promise.all([isUrl ? fetchModel(url, signal) : bytesOf(url), openWasm(signal)]);
  return new Recognizer(await decodeModel(bytes, isUrl ? nameOfUrl(url) : "the given bytes", backend));
}
