// A transformer encoder, from subwords' numbers to hidden states. It knows no tokeniser.

import type { Parts } from "../../embeddings/language-model.ts";
import type { Arena } from "../../engine/arena.ts";
import { yieldToEventLoop } from "../../engine/event-loop.ts";
import { Graph, type Variable } from "../../engine/graph.ts";
import { copy } from "../../engine/kernels/rows.ts";
import { dropout } from "../../engine/operations.ts";
import type { Tensor } from "../../engine/tensor.ts";
import type { Layer, Norm } from "../../layers/transformer.ts";
import { bertLayers } from "./bert-layers.ts";
import type { BertConfig } from "./config.ts";
import { InputEmbeddings, type Windows } from "./input-embeddings.ts";
import { modernLayers } from "./modern-layers.ts";
import { frozenWeights, lowRankWeights, tunedWeights } from "./weights.ts";

export type { Windows };

export interface LowerStates {
  /** Lowest first. */
  layers: readonly number[];
  /** (subwords, layers · size) */
  value: Tensor;
}

export class Encoder {
  readonly size: number;
  /** The most subwords in a window, marks included. */
  readonly capacity: number;
  /** How many subwords have an embedding. */
  readonly vocabularySize: number;

  constructor(
    private readonly config: BertConfig,
    private readonly embeddings: InputEmbeddings,
    private readonly stack: readonly Layer[],
    /** For layers that normalise their inputs, and so not their outputs. */
    private readonly finalNorm?: Norm,
  ) {
    this.size = config.shape.size;
    this.capacity = embeddings.capacity;
    this.vocabularySize = embeddings.subwords.rows;
  }

  /** `last_hidden_state` of `transformers`, as (subwords, size). */
  lastHiddenState(graph: Graph, windows: Windows): Variable {
    return this.hiddenStates(graph, windows, [this.stack.length])[0];
  }

  /** The outputs of `layers`, none of which is trained. Layer 0 is the embeddings. */
  lowerStates(arena: Arena, windows: Windows, layers: readonly number[]): LowerStates {
    const frozen = new Graph(arena);
    const sequences = frozen.sequences(windows.map((ids) => ids.length));
    const value = arena.tensor(sequences.rows, layers.length * this.size);
    arena.borrow(() => {
      const x = arena.tensor(sequences.rows, this.size);
      for (let depth = 0; depth <= Math.max(...layers); depth++) {
        const next = (): Variable =>
          depth === 0
            ? this.embeddings.apply(frozen, windows, x.rows)
            : this.stack[depth - 1](frozen, { value: x }, sequences);
        arena.borrow(() => copy(x, next().value));
        if (layers.includes(depth)) copy(value.sliceColumns(layers.indexOf(depth) * this.size, this.size), x);
      }
    });
    return { layers, value };
  }

  /**
   * The outputs of `layers`, which count from 1. Each is (subwords, size), and has been through the final norm if there
   * is one. It goes on from the highest of `lower`. A layer that is not being trained keeps no scratch.
   */
  hiddenStates(
    graph: Graph,
    windows: Windows,
    layers: readonly number[] = this.stack.map((_, index) => index + 1),
    lower = this.lowerStates(graph.arena, windows, [0]),
  ): Variable[] {
    const { arena } = graph;
    const { stack, config, size } = this;
    const sequences = graph.sequences(windows.map((ids) => ids.length));
    const frozen = new Graph(arena);
    const firstTuned = stack.length - (graph.isTraining() ? config.tunedLayers : 0);
    const given = lower.layers.map((_, at): Variable => {
      if (lower.layers.length === 1) return { value: lower.value };
      // Not every kernel takes a slice of columns.
      const value = arena.tensor(sequences.rows, size);
      copy(value, lower.value.sliceColumns(at * size, size));
      return { value };
    });
    const states = given.filter((_, at) => layers.includes(lower.layers[at]));
    let x = given[given.length - 1];
    if (firstTuned === 0) x = dropout(graph, x, config.shape.dropout);
    for (let index = Math.max(...lower.layers); index < stack.length; index++) {
      if (index >= firstTuned) x = stack[index](graph, x, sequences);
      else {
        // The output takes the input's place, unless that is wanted too.
        const y = states.at(-1) === x ? arena.tensor(sequences.rows, this.size) : x.value;
        arena.borrow(() => copy(y, stack[index](frozen, x, sequences).value));
        x = { value: y };
      }
      if (layers.includes(index + 1)) states.push(x);
    }
    return states.map((state) => this.finalNorm?.(graph, state) ?? state);
  }
}

export async function openEncoder(parts: Parts, config: BertConfig): Promise<Encoder> {
  const { shape, tunedLayers, rank } = config;
  const frozen = frozenWeights(parts, config);
  const tuned = rank ? lowRankWeights(parts, config, rank) : tunedWeights(parts, config);
  const embeddings = new InputEmbeddings(parts, config);
  const layerOf = shape.rotary ? modernLayers(parts, shape, shape.rotary) : bertLayers(parts, shape, frozen);
  const stack: Layer[] = [];
  for (let index = 0; index < shape.layers; index++) {
    await yieldToEventLoop();
    stack.push(layerOf(index < shape.layers - tunedLayers ? frozen : tuned, index));
  }
  const finalNorm = shape.rotary && (tunedLayers > 0 ? tuned : frozen).norm("finalNorm", "final_norm");
  return new Encoder(config, embeddings, stack, finalNorm);
}
