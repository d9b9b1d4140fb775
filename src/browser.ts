// The entry for web pages and Web Workers: tagging on WebAssembly, with nothing of Node's.

import type { LoadOptions as NodeLoadOptions } from "./api/load.ts";
import { PUBLISHED_LOAD_OPTIONS, type PublishedLoadOptions } from "./api/load-options.ts";
import { assets } from "./browser-assets.ts";
import { Backend } from "./engine/backend.ts";
import { wasmHost } from "./engine/wasm-host.ts";
import { openRepository } from "./io/browser-repository.ts";
import { bytesOf, fetchModel, nameOfUrl } from "./io/fetch-model.ts";
import { isHubModel } from "./io/hub/names.ts";
import { PATTERNS } from "./models/built-in.ts";
import type { Model } from "./models/model.ts";
import { decodeModel, ENGLISH, type ModelSource } from "./models/model-file.ts";
import { readPublished } from "./models/read-published.ts";
import { checkOptions, option } from "./options.ts";
import { fetchBert } from "./pretrained/bert/browser-files.ts";
import { openBert } from "./pretrained/bert/network.ts";
import { openElmo } from "./pretrained/elmo/network.ts";
import { openFlair } from "./pretrained/flair/network.ts";
import { provideOpeners } from "./pretrained/open.ts";
import { PatternTagger } from "./tagging/patterns.ts";
import { Recognizer } from "./tagging/recognizer.ts";
import { type RedactTextOptions, tagAndMask } from "./tagging/redact-text.ts";
import type { Tagger } from "./tagging/tagger.ts";
import { checkTypes } from "./tagging/types.ts";
import { hubOptionsOf, type Progress } from "./training/progress.ts";

export { DataError, LaminerError, ModelFileError, type Place, UsageError } from "./errors.ts";
export type { ModelSource, SaveOptions } from "./models/model-file.ts";
export { type RedactOptions, redact } from "./redaction/redact.ts";
export { type RenderHtmlOptions, renderHtml } from "./render/html/render.ts";
export { PERSONAL_LABELS } from "./rules/patterns/labels.ts";
export { combine } from "./tagging/combine.ts";
export { NameList, type NameListOptions, type NameTagOptions } from "./tagging/name-list.ts";
export type { ModelInfo, Recognizer } from "./tagging/recognizer.ts";
export type { RedactTextOptions } from "./tagging/redact-text.ts";
export type { Taggable } from "./tagging/taggable.ts";
export type { Entity, TaggedDocument, Tagger, TagOptions } from "./tagging/tagger.ts";
export type { Annotated, Document, Span, Token } from "./text/document.ts";
export { type DistinctEntity, distinctEntities } from "./text/entities.ts";
export { type SpanNode, spanTree } from "./text/span-tree.ts";
export type { Progress };

/** How `load` opens a model in a browser. */
export interface LoadOptions extends PublishedLoadOptions {
  /** Stops the downloads. */
  signal?: AbortSignal;
  /** Told of downloads from the hub, which the browser's cache then keeps. */
  onProgress?: (progress: Progress) => void;
  /** The address of a mirror of the hub. Default: `https://huggingface.co`. */
  hub?: string | URL;
}

const openWasm = async (signal?: AbortSignal): Promise<Backend> =>
  new Backend(await wasmHost(await assets.kernels(signal)));

async function openModel(source: ModelSource, options: LoadOptions): Promise<Model> {
  const { signal, bits } = options;
  const hub = { ...hubOptionsOf(options), hub: options.hub };
  if (typeof source === "string" && isHubModel(source)) {
    return readPublished(source, await openWasm(signal), { ...hub, bits, open: (name) => openRepository(name, hub) });
  }
  const given = source === ENGLISH ? assets.englishUrl() : source;
  const isUrl = typeof given === "string" || given instanceof URL;
  const [bytes, backend] = await Promise.all([isUrl ? fetchModel(given, signal) : bytesOf(given), openWasm(signal)]);
  return decodeModel(bytes, isUrl ? nameOfUrl(given) : "the given bytes", backend, (encoder) =>
    fetchBert(encoder, hub),
  );
}

/** Opens the built-in patterns: e-mail addresses, telephones, account numbers, dates, addresses and the like. */
export function load(source: typeof PATTERNS, options?: LoadOptions): Promise<Tagger>;
/**
 * Opens a model: the bundled `"english"`; a `.laminer` file by its URL or its bytes, which must not change afterwards;
 * or a published tagger by its name on the hub, such as `"dslim/bert-base-NER"`. No text leaves the page.
 *
 * @example
 * const model = await load();
 * await model.tag("She works for the Bank of China.");
 */
export function load(source?: ModelSource, options?: LoadOptions): Promise<Recognizer>;
export async function load(source: ModelSource = ENGLISH, options: LoadOptions = {}): Promise<Tagger> {
  // Code that is shared with Node may pass the options for it.
  checkOptions<NodeLoadOptions & LoadOptions>(options, {
    signal: option.signal,
    onProgress: option.callback,
    hub: option.any,
    ...PUBLISHED_LOAD_OPTIONS,
    backend: option.internal,
    threads: option.internal,
  });
  if (source === PATTERNS) {
    if (options.types) checkTypes(options.types, false);
    return new PatternTagger((await assets.patterns(options.signal)).findPatterns);
  }
  // Under Node these load on demand, but before version 8, Vite cannot split a worker's code.
  provideOpeners({ bert: openBert, elmo: openElmo, flair: openFlair });
  return new Recognizer(await openModel(source, options)).withTypes(options.types);
}

/**
 * Finds the names and personal data in a text, and masks them. Some are missed, so read the result before you share it.
 *
 * @example
 * await redactText("Call Maria Lopez on +44 20 7946 0958."); // "Call [PER] on [PHONE]."
 */
export function redactText(text: string, options: RedactTextOptions = {}): Promise<string> {
  return tagAndMask(text, options, load);
}
