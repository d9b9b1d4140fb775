import { UsageError } from "../errors.ts";
import type { Card } from "../models/card.ts";
import type { Model } from "../models/model.ts";
import { archiveOf } from "../models/model-file.ts";
import type { Archive } from "../store/safetensors.ts";
import type { Document, Span } from "../text/document.ts";
import { flattenSpans } from "../text/flatten.ts";
import { distinctSpans } from "../text/spans.ts";
import { checkDocument } from "../text/validate.ts";
import { tagStream } from "./tag-stream.ts";

/** A span that a model found. `text` is the document's `text.slice(start, end)`. */
export interface Entity extends Span {
  text: string;
  score: number;
}

export interface TaggedDocument extends Document {
  spans: Entity[];
}

/** A text, or a document. Its `sentences` are used if it has any; its `spans` never are. */
export type Taggable = string | (Omit<Document, "spans"> & { spans?: readonly Span[] });

export interface TagOptions {
  /** Give the best set of spans that do not overlap. */
  flat?: boolean;
  /** Leave out spans that score less, from 0 to 1. */
  minScore?: number;
  /** Give only these labels. */
  labels?: readonly string[];
  signal?: AbortSignal;
}

export interface ModelInfo {
  architecture: string;
  labels: string[];
  settings: Record<string, unknown>;
  /** Its contextual embeddings. One with a `revision` is on the hub, and the others are inside the model. */
  languageModels: { kind: string; name: string; revision?: string }[];
  /** How many weights were trained. */
  parameters: number;
  card: Card;
}

/** A trained model. Get one from `load` or `train`. */
export class Recognizer {
  #model: Model | undefined;
  readonly #write: (path: string, archive: Archive) => Promise<void>;

  /** @internal */
  constructor(model: Model, write: (path: string, archive: Archive) => Promise<void>) {
    this.#model = model;
    this.#write = write;
  }

  /** @internal */
  get model(): Model {
    if (!this.#model) throw new UsageError("This model has been disposed of. Load it again.");
    return this.#model;
  }

  get info(): ModelInfo {
    const { architecture, labels, settings, card, ...rest } = structuredClone(this.model.description);
    const weights = [...this.model.materials.parameters.values()];
    const parameters = weights.reduce((sum, { value }) => sum + value.rows * value.cols, 0);
    const languageModels = rest.languageModels.map(({ kind, name, hub }) => ({
      kind,
      name,
      ...(hub && { revision: hub.revision }),
    }));
    return { architecture, labels, settings, languageModels, parameters, card };
  }

  /**
   * The entities in a text, outer before inner.
   *
   * @example
   * await model.tag("Bank of China");
   * // [{ start: 0, end: 13, label: "ORG", text: "Bank of China", score: 0.98 },
   * //  { start: 8, end: 13, label: "LOC", text: "China", score: 0.95 }]
   */
  async tag(input: Taggable, options?: TagOptions): Promise<Entity[]> {
    let entities: Entity[] = [];
    for await (const { spans } of this.tagAll([input], options)) entities = spans;
    return entities;
  }

  /** Streams each document back with its entities, in order. Much quicker than `tag` on each, since it batches. */
  async *tagAll(
    inputs: Iterable<Taggable> | AsyncIterable<Taggable>,
    options: TagOptions = {},
  ): AsyncIterable<TaggedDocument> {
    const { model } = this;
    const select = selector(options, model.description.labels);
    if (typeof inputs === "string") throw new UsageError("tagAll takes a list or stream of texts. For one, use tag.");
    for await (const { document, spans } of tagStream(model, asDocuments(inputs), options.signal)) {
      const entities = select(spans).map(({ start, end, label, score = 1 }) => {
        return { start, end, label, text: document.text.slice(start, end), score };
      });
      yield { ...document, spans: entities, annotated: true };
    }
  }

  /** Writes one `.laminer` file, whole or not at all. */
  async save(path: string): Promise<void> {
    await this.#write(path, archiveOf(this.model));
  }

  /** Lets the model's memory be reclaimed. Calls under way finish; later ones fail. */
  dispose(): void {
    this.#model = undefined;
  }
}

async function* asDocuments(inputs: Iterable<Taggable> | AsyncIterable<Taggable>): AsyncIterable<Document> {
  let index = 0;
  for await (const input of inputs) {
    const document = typeof input === "string" ? { text: input, spans: [] } : { ...input, spans: [] };
    checkDocument(document, index++);
    yield document;
  }
}

function selector({ flat, minScore = 0, labels }: TagOptions, known: readonly string[]): (spans: Span[]) => Span[] {
  if (!(minScore >= 0 && minScore <= 1)) throw new UsageError(`The lowest score must be from 0 to 1, not ${minScore}.`);
  const unknown = labels?.find((label) => !known.includes(label));
  if (unknown !== undefined) throw new UsageError(`The model has no label "${unknown}". It has: ${known.join(", ")}.`);
  return (spans) => {
    const kept = distinctSpans(
      spans.filter(({ label, score = 1 }) => score >= minScore && (labels?.includes(label) ?? true)),
    );
    return flat ? flattenSpans(kept) : kept;
  };
}
