import type { z } from "zod";
import type { Backend } from "../engine/backend.ts";
import { type Initializer, type Names, Parameter, type ParameterSource } from "../engine/parameter.ts";
import { Random } from "../engine/random.ts";
import type { Sentence } from "../text/document.ts";
import { SPARE_BITS } from "../text/word-hash.ts";
import { HashedVocabulary, type WordIndex } from "./hashed-vocabulary.ts";
import { FrozenMatrix, scalesName } from "./quantize.ts";
import type { StoredTensor } from "./safetensors.ts";
import { Vocabulary, vocabularyTensor } from "./vocabulary.ts";
import { warmStart } from "./warm-start.ts";
import { hashesName, tableName, wordIndexIn } from "./word-tables.ts";

export interface StateDict {
  tensors: Map<string, StoredTensor>;
  metadata: Record<string, unknown>;
}

/** What a new model's parameters, vocabularies and metadata are made from. */
export interface InitContext {
  corpus: readonly Sentence[];
  seed: number;
  /** The model whose words and weights the new one starts from. */
  baseModel?: ParameterStore;
  /** The new model goes on finding what the base model does. */
  extendsBase?: boolean;
  /** The settings that the user gave. */
  asked?: readonly string[];
}

/** Finds a vocabulary's entries in the training corpus. It may repeat them. */
type Collect = (corpus: readonly Sentence[]) => Iterable<string>;

export interface EmbeddingOptions {
  size: number;
  initialize: Initializer;
  /** Rows that belong to no word. They come first. */
  reservedRows?: number;
}

/** A saved model lacks something that its own settings call for. */
export class MissingEntry extends Error {}

/**
 * Hands a network its parameters, vocabularies and metadata by name: those of a saved model, or new ones made from the
 * training corpus. So one constructor both creates and restores a network, and saving needs no code in it.
 */
export class ParameterStore implements ParameterSource {
  readonly parameters = new Map<string, Parameter>();
  private readonly unsaved = new Set<string>();

  constructor(
    readonly backend: Backend,
    private readonly stateDict: StateDict,
    private readonly initContext?: InitContext,
  ) {}

  get isTraining(): boolean {
    return this.initContext !== undefined;
  }

  /** `baseRows` gives, for each row, the base model's row that it starts from, or −1. */
  parameter(
    name: string,
    rows: number,
    cols: number,
    initialize?: Initializer,
    names?: Names,
    baseRows?: readonly number[],
  ): Parameter {
    const stored = this.table(name);
    if (stored ? stored.rows !== rows || stored.cols !== cols : !this.initContext) throw new MissingEntry(name);
    const parameter = new Parameter(this.backend, rows, cols, stored?.floats());
    parameter.bits = this.backend.quickBits;
    parameter.names = names;
    if (!stored && this.initContext) {
      const baseModel = this.initContext.baseModel?.parameters.get(name);
      const copiesAll = baseModel?.value.hasShape(rows, cols) && !names && !baseRows;
      if (!copiesAll) initialize?.(parameter.value.floats, new Random(this.initContext.seed, name));
      if (baseModel) warmStart(parameter, baseModel, baseRows);
    }
    this.stateDict.tensors.delete(name);
    this.stateDict.tensors.delete(scalesName(name));
    this.parameters.set(name, parameter);
    return parameter;
  }

  /** Builds a part that only training uses. Its parameters are not saved, and a loaded model has no such part. */
  forTraining<T>(build: (corpus: readonly Sentence[]) => T): T | undefined {
    const earlier = this.parameters.size;
    const part = this.initContext && build(this.initContext.corpus);
    for (const name of [...this.parameters.keys()].slice(earlier)) this.unsaved.add(name);
    return part;
  }

  get savedParameters(): Map<string, Parameter> {
    return new Map([...this.parameters].filter(([name]) => !this.unsaved.has(name)));
  }

  /** A trainable row for each string of the training text, and of the base model. Only their hashes are saved. */
  embedding(
    name: string,
    collect: Collect,
    { size, initialize, reservedRows = 0 }: EmbeddingOptions,
  ): { vocabulary: WordIndex; table: Parameter } {
    let baseRows: number[] | undefined;
    if (this.initContext) {
      const base = this.initContext.baseModel?.wordIndex(name);
      const [hashed, listed] = base instanceof Vocabulary ? [undefined, base.entries] : [base, []];
      const words = new Set(listed);
      for (const word of collect(this.initContext.corpus)) words.add(word);
      const { tensor, sources } = HashedVocabulary.build([...words], SPARE_BITS.trained, hashed);
      this.keep(hashesName(name), tensor);
      const moved = Array.from(sources, (source) => (source < (base?.size ?? 0) ? reservedRows + source : -1));
      baseRows = [...Array(reservedRows).keys(), ...moved];
    }
    const vocabulary = this.wordIndex(name);
    const rows = Math.max(1, reservedRows + vocabulary.size);
    return { vocabulary, table: this.parameter(tableName(name), rows, size, initialize, undefined, baseRows) };
  }

  /** Which row of the table of this name each word has. */
  wordIndex(name: string): HashedVocabulary | Vocabulary {
    const index = wordIndexIn(this.stateDict.tensors, name);
    if (!index) throw new MissingEntry(hashesName(name));
    return index;
  }

  /** Changes whenever any parameter does. */
  get version(): number {
    let sum = 0;
    for (const { version } of this.parameters.values()) sum += version;
    return sum;
  }

  /** A frozen tensor. One that is stored in 8 bits comes back as floats. */
  tensor(name: string): StoredTensor | undefined {
    const table = this.table(name);
    return table ? { shape: [table.rows, table.cols], values: table.floats() } : this.stateDict.tensors.get(name);
  }

  /** Adds a tensor that is saved but not trained. */
  keep(name: string, tensor: StoredTensor): void {
    this.stateDict.tensors.set(name, tensor);
  }

  /** The frozen tensors whose names begin with `prefix`, as they are stored. */
  frozen(prefix: string): Map<string, StoredTensor> {
    return new Map([...this.stateDict.tensors].filter(([name]) => name.startsWith(prefix)));
  }

  /** A frozen matrix, which stays outside the back end's memory. */
  table(name: string): FrozenMatrix | undefined {
    return FrozenMatrix.from(this.stateDict.tensors, name);
  }

  /**
   * Labels or tags, in the order of `collect`. They are saved as text, so words belong in `embedding`.
   * `update` says whether a base model's entries stay, or give way to those of the new corpus.
   */
  vocabulary(name: string, collect: Collect, update: "keep" | "replace"): Vocabulary {
    if (!this.stateDict.tensors.has(name) && this.initContext) {
      const { baseModel, corpus } = this.initContext;
      const kept = update === "keep" ? baseModel?.vocabulary(name, collect, update).entries : undefined;
      this.keep(name, vocabularyTensor(kept ?? [...new Set(collect(corpus))]));
    }
    const vocabulary = Vocabulary.from(this.stateDict.tensors.get(name));
    if (!vocabulary) throw new MissingEntry(name);
    return vocabulary;
  }

  /**
   * A small JSON value that was measured on the training corpus. `kept` is that of a base model that is extended, unless
   * the user gave the `setting` that it depends on.
   */
  metadata<T>(
    name: string,
    schema: z.ZodType<T>,
    measure: (corpus: readonly Sentence[], kept?: T) => T,
    setting?: string,
  ): T {
    if (this.initContext) {
      const { corpus, baseModel, extendsBase, asked } = this.initContext;
      const keeps = extendsBase && !asked?.some((key) => key === setting);
      this.stateDict.metadata[name] ??= measure(corpus, keeps ? baseModel?.metadata(name, schema, measure) : undefined);
    }
    const metadata = schema.safeParse(this.stateDict.metadata[name]);
    if (!metadata.success) throw new MissingEntry(name);
    return metadata.data;
  }

  /** Replaces such a value, as when the dev set has chosen a threshold. */
  setMetadata(name: string, metadata: unknown): void {
    this.stateDict.metadata[name] = metadata;
  }

  /** Everything, with a copy of the parameters as they are now. */
  toStateDict(): StateDict {
    const tensors = new Map(this.stateDict.tensors);
    for (const [name, { value }] of this.savedParameters) {
      tensors.set(name, { shape: [value.rows, value.cols], values: value.floats.slice() });
    }
    return { tensors, metadata: this.stateDict.metadata };
  }
}
