import { UsageError } from "../errors.ts";
import type { Card } from "../models/card.ts";
import type { Model } from "../models/model.ts";
import { archiveOf, MODEL_FILE, type SaveOptions } from "../models/model-file.ts";
import type { ModelDescription } from "../models/model-spec.ts";
import type { BertConfig } from "../pretrained/bert/config.ts";
import type { Document, Span } from "../text/document.ts";
import { unreachableSpans } from "../text/windows.ts";
import { type Archive, encodeArchive } from "../weights/safetensors.ts";
import { ModelTagger } from "./model-tagger.ts";
import { localBatcher, MODEL_NAME, type Workers } from "./runner.ts";
import { type Find, type FindOptions, Tagger } from "./tagger.ts";
import { checkTypes } from "./types.ts";

/** What a model can do only under Node. */
interface NodeSupport {
  write?: (path: string, archive: Archive, options?: SaveOptions) => Promise<void>;
  workers?: Workers;
}

/** What a model is, and how it was trained. */
export interface ModelInfo {
  architecture: string;
  labels: string[];
  settings: Record<string, unknown>;
  /** Its contextual embeddings. One with a `revision` is on the hub, and the others are inside the model. */
  languageModels: {
    kind: string;
    name: string;
    revision?: string;
    /** The `bertLayers` and `bertRank` of an encoder that Laminer fine-tuned. */
    fineTuned?: { layers: number; rank: number | "full" };
  }[];
  /** How many weights Laminer trained: none, for a published tagger. */
  parameters: number;
  card: Card;
}

/** @internal */
export function infoOf(description: ModelDescription, parameters = 0): ModelInfo {
  const { architecture, labels, settings, card, ...rest } = structuredClone(description);
  const languageModels = rest.languageModels.map(({ kind, name, hub, config }): ModelInfo["languageModels"][0] => {
    const { tunedLayers: layers, rank = "full" } = (config ?? {}) as Partial<BertConfig>;
    return { kind, name, ...(hub && { revision: hub.revision }), ...(layers ? { fineTuned: { layers, rank } } : {}) };
  });
  return { architecture, labels, settings, languageModels, parameters, card };
}

/** A trained or published model. Get one from `load` or `train`. */
export class Recognizer extends Tagger {
  #parts: (NodeSupport & { model: Model; tagger: ModelTagger }) | undefined;

  /** @internal */
  constructor(model: Model, support: NodeSupport = {}) {
    super();
    const tagger = new ModelTagger(MODEL_NAME, model, localBatcher(model, support.workers));
    this.#parts = { ...support, model, tagger };
  }

  get #loaded() {
    if (!this.#parts) throw new UsageError("This model has been disposed of. Load it again.");
    return this.#parts;
  }

  /** @internal */
  get model(): Model {
    return this.#loaded.model;
  }

  /** The labels that it was trained on. For a zero-shot model, the `types` that it was loaded with. */
  get labels(): string[] {
    return this.#loaded.tagger.labels;
  }

  /** @internal */
  open(options: FindOptions): Find {
    return this.#loaded.tagger.open(options);
  }

  /** @internal */
  override get hasThreshold(): boolean {
    return this.#loaded.tagger.hasThreshold;
  }

  /** @internal */
  override get ownThreshold(): number {
    return this.model.network.threshold ?? 0;
  }

  /** @internal */
  override get takesTypes(): boolean {
    return this.#loaded.tagger.takesTypes;
  }

  /** Sets what a zero-shot model looks for where a call names no types. @internal */
  withTypes(types: readonly string[] | undefined): this {
    if (types) this.model.description.labels = checkTypes(types, this.takesTypes);
    return this;
  }

  /** @internal */
  override get threads(): number {
    return 1 + (this.#loaded.workers?.count ?? 0);
  }

  /** @internal */
  override unreachableSpans(document: Document): Span[] {
    const { model } = this;
    return unreachableSpans(document, model.windowsOf(document), model.network.maxLength);
  }

  /** A copy of its labels, settings and card. */
  get info(): ModelInfo {
    const weights = [...this.model.store.savedParameters.values()];
    const parameters = weights.reduce((sum, { value }) => sum + value.rows * value.cols, 0);
    return infoOf(this.model.description, parameters);
  }

  /** Writes one `.laminer` file, whole or not at all. */
  async save(path: string, options?: SaveOptions): Promise<void> {
    if (typeof path !== "string") throw new UsageError('save takes the path of a file, such as "mine.laminer".');
    const archive = archiveOf(this.model, options);
    const { write } = this.#loaded;
    if (!write) throw new UsageError("There are no files to write in a browser. Use toBytes.");
    await write(path, archive, options);
  }

  /** What `save` would write, which `load` takes too. */
  async toBytes(options?: SaveOptions): Promise<Uint8Array> {
    const pieces = [...encodeArchive(archiveOf(this.model, options), MODEL_FILE)];
    const bytes = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
    let at = 0;
    for (const piece of pieces) {
      bytes.set(piece, at);
      at += piece.length;
    }
    return bytes;
  }

  /** Lets the model's memory be reclaimed. Calls under way finish; later ones fail. */
  dispose(): void {
    this.#parts?.workers?.close();
    this.#parts = undefined;
  }
}
