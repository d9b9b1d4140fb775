// What an encoder's first layer reads. It stays frozen, and its tables stay outside the back end's memory.

import type { Parts } from "../../embeddings/language-model.ts";
import type { Graph, Variable } from "../../engine/graph.ts";
import { check } from "../../engine/tensor.ts";
import type { Dense, Norm } from "../../layers/transformer.ts";
import type { FrozenMatrix } from "../../weights/quantize.ts";
import { type BertConfig, MAX_SUBWORDS } from "./config.ts";
import { frozenWeights, linearsOf } from "./weights.ts";

/** Each window's subwords, with its opening and closing marks. */
export type Windows = readonly (readonly number[])[];

function addRow(to: Float32Array, at: number, from: Float32Array, first: number, cols: number): void {
  for (let col = 0; col < cols; col++) to[at + col] += from[first + col];
}

export class InputEmbeddings {
  readonly capacity: number;
  readonly subwords: FrozenMatrix;
  /** What is added to a subword's row: the token type's, plus each position's if there are any. */
  private readonly offsets: Float32Array | undefined;
  private readonly hasPositions: boolean;
  private readonly norm: Norm;
  private readonly projections: { beforeNorm?: Dense; afterNorm?: Dense } = {};

  constructor(parts: Parts, config: BertConfig) {
    const { size, projection, hasPositions, firstPosition, positions, hasTokenTypes } = config.shape;
    const cols = projection?.inputs ?? size;
    const weights = frozenWeights(parts, { ...config, bits: 32 });
    this.capacity = Math.min(MAX_SUBWORDS, hasPositions ? positions - firstPosition : MAX_SUBWORDS);
    this.subwords = parts.table("embeddings.word_embeddings.weight", -1, cols);
    this.hasPositions = hasPositions;
    if (hasPositions) {
      const table = parts.floats("embeddings.position_embeddings.weight", positions, cols);
      this.offsets = table.slice(firstPosition * cols, (firstPosition + this.capacity) * cols);
    }
    if (hasTokenTypes) {
      const types = parts.floats("embeddings.token_type_embeddings.weight", -1, cols);
      this.offsets ??= new Float32Array(cols);
      for (let at = 0; at < this.offsets.length; at += cols) addRow(this.offsets, at, types, 0, cols);
    }
    this.norm = weights.norm("embeddings", "embeddings.LayerNorm", projection?.place === "afterNorm" ? cols : size);
    if (projection) {
      const source = linearsOf(parts, ["embeddings.projection"], [cols, size], projection.place === "afterNorm");
      this.projections[projection.place] = weights.dense("projection", source);
    }
  }

  /** (subwords, size) */
  apply(graph: Graph, windows: Windows, rows: number): Variable {
    const { subwords, offsets, hasPositions } = this;
    const { cols } = subwords;
    const sums = graph.arena.tensor(rows, cols);
    const { floats } = sums;
    let at = 0;
    for (const ids of windows) {
      check(ids.length <= this.capacity && ids.every((id) => id >= 0 && id < subwords.rows), "an encoder's window");
      for (const [position, id] of ids.entries()) {
        subwords.copyRow(id, floats, at);
        if (offsets) addRow(floats, at, offsets, hasPositions ? position * cols : 0, cols);
        at += cols;
      }
    }
    const { beforeNorm, afterNorm } = this.projections;
    const normalized = this.norm(graph, beforeNorm?.apply(graph, { value: sums }) ?? { value: sums });
    return afterNorm?.apply(graph, normalized) ?? normalized;
  }
}
