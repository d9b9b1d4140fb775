import type { Arena } from "../engine/arena.ts";
import type { Graph, Variable } from "../engine/graph.ts";
import type { ParameterSource } from "../engine/parameter.ts";
import type { Tensor } from "../engine/tensor.ts";
import type { FrozenMatrix } from "../weights/quantize.ts";
import type { StoredTensor } from "../weights/safetensors.ts";

/** The words of a sentence or passage. Never empty. */
export type Words = readonly string[];

/** Rows that depend on a text alone, and so can be kept between epochs. */
export interface FrozenRows {
  readonly width: number;
  rowsOf(words: Words): number;
  /** Each text's rows, one text after another. */
  compute(arena: Arena, texts: readonly Words[]): Tensor;
}

/** Fills `into` with a text's kept rows, from row `first` on. Returns false if they are not kept. */
export type Recall = (words: Words, first: number, into: Tensor) => boolean;

/** A pretrained network, which gives each word a row that depends on the words around it. */
export interface LanguageModel {
  /** Columns of each layer. */
  readonly size: number;
  /** How many layers it gives. If there are several, the model that reads them learns a mix. */
  readonly layers: number;
  /** It reads consecutive sentences together, up to this many words. */
  readonly passageWords?: number;
  /** Training changes it, so its rows cannot be kept. */
  readonly isTuned?: boolean;
  /** What its frozen lower layers give, if it is tuned and has any. */
  readonly lower?: FrozenRows;
  /** (words, layers · size). A text's rows do not depend on the other texts. `recall` has those of `lower`. */
  read(graph: Graph, texts: readonly Words[], recall?: Recall): Variable;
}

/** What a publisher's files hold, under the names that the network asks for. */
export interface Pretrained {
  /** JSON. It is stored in the model file. */
  config: unknown;
  /** May read from disk at each call. */
  tensor(name: string): StoredTensor | undefined;
}

/** What a language model is built from: its publisher's files in training, and the model file afterwards. */
export interface Parts {
  readonly config: unknown;
  /** Scratch for copying weights in. */
  readonly arena: Arena;
  /** Throws `MissingEntry` unless the tensor has this shape. A size of −1 stands for any. */
  floats(name: string, ...shape: number[]): Float32Array;
  /** The same for a matrix, which is left at the precision at which it is stored. */
  table(name: string, rows: number, cols: number): FrozenMatrix;
  bytes(name: string): Uint8Array;
  /** For weights that training changes. The model file holds them, and not what their initialisers read. */
  readonly trainable: ParameterSource;
  /** The model is about to be trained. One that is loaded only tags. */
  readonly isTraining?: boolean;
}
