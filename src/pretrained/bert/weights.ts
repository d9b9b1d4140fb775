// Dense layers and norms from a publisher's tensors, frozen, fine-tuned whole, or with an update of low rank.

import type { Parts } from "../../embeddings/language-model.ts";
import type { Bits } from "../../engine/operand.ts";
import { linear } from "../../engine/operations.ts";
import type { Initializer, Parameter } from "../../engine/parameter.ts";
import { activate, layerNorm } from "../../engine/transformer.ts";
import { FrozenLinear, frozenRow } from "../../layers/frozen-linear.ts";
import { uniform } from "../../layers/initializers.ts";
import { LowRankLinear, mergedWeights } from "../../layers/low-rank-linear.ts";
import type { Dense, Norm } from "../../layers/transformer.ts";
import type { FrozenMatrix } from "../../weights/quantize.ts";
import type { BertConfig } from "./config.ts";

/** Its tensors are read only when asked for, since a fine-tuned model's file does not hold them. */
export interface DenseSource {
  inputs: number;
  outputs: number;
  /** Pieces of (outputs, inputs), one under the other. */
  weight(): FrozenMatrix[];
  bias?(): Float32Array;
}

/** `name` is what a fine-tuned model's file calls the layer. */
export interface Weights {
  readonly isFrozen: boolean;
  dense(name: string, source: DenseSource): Dense;
  norm(name: string, source: string, size?: number): Norm;
}

/** One product for all the linear layers named, which each have `outputs` columns. */
export function linearsOf(
  parts: Parts,
  names: readonly string[],
  [inputs, outputs]: readonly [number, number],
  hasBias = true,
): DenseSource {
  const bias = (): Float32Array =>
    Float32Array.from(names.flatMap((name) => [...parts.floats(`${name}.bias`, outputs)]));
  return {
    inputs,
    outputs: names.length * outputs,
    weight: () => names.map((name) => parts.table(`${name}.weight`, outputs, inputs)),
    bias: hasBias ? bias : undefined,
  };
}

const bitsOf = ({ bits, shape }: BertConfig): Bits => (bits === 8 && !shape.spreadsOutliers ? "plain8" : bits);

export function frozenWeights(parts: Parts, config: BertConfig): Weights {
  const [{ shape }, bits] = [config, bitsOf(config)];
  const { epsilon, rotary } = shape;
  return {
    isFrozen: true,
    dense: (_name, { inputs, outputs, weight, bias }) =>
      new FrozenLinear(parts.arena, { inputs, outputs, weight: weight(), bias: bias?.() }, bits),
    norm(_name, source, size = shape.size) {
      const gain = { value: frozenRow(parts.arena, parts.floats(`${source}.weight`, size)) };
      const biases = rotary?.hasNormBias === false ? new Float32Array(size) : parts.floats(`${source}.bias`, size);
      const bias = { value: frozenRow(parts.arena, biases) };
      return (graph, x, residual) => layerNorm(graph, [x, residual], { gain, bias, epsilon });
    },
  };
}

/** Transposes from PyTorch's (outputs, inputs), a few rows at a time so that they stay in the processor's cache. */
function transposeInto(to: Float32Array, pieces: readonly FrozenMatrix[]): void {
  const [inputs, band] = [pieces[0].cols, 16];
  const outputs = to.length / inputs;
  for (const [index, piece] of pieces.entries()) {
    const [from, offset] = [piece.floats(), index * piece.rows];
    for (let first = 0; first < piece.rows; first += band) {
      const last = Math.min(piece.rows, first + band);
      for (let row = 0; row < inputs; row++) {
        for (let col = first; col < last; col++) to[row * outputs + offset + col] = from[col * inputs + row];
      }
    }
  }
}

export function tunedWeights(parts: Parts, config: BertConfig): Weights {
  const [{ shape }, bits] = [config, bitsOf(config)];
  const { epsilon, rotary } = shape;
  const parameter = (name: string, rows: number, cols: number, initialize: Initializer): Parameter =>
    Object.assign(parts.trainable.parameter(name, rows, cols, initialize), { tuningRate: 1, bits });
  return {
    isFrozen: false,
    dense(name, source) {
      const { inputs, outputs, bias: biasOf } = source;
      const weight = parameter(`${name}.weight`, inputs, outputs, (values) => transposeInto(values, source.weight()));
      const bias = biasOf && parameter(`${name}.bias`, 1, outputs, (values) => values.set(biasOf()));
      return {
        apply: (graph, x, activation) => linear(graph, [activation ? activate(graph, x, activation) : x], weight, bias),
      };
    },
    norm(name, source, size = shape.size) {
      const row = (suffix: string): Parameter =>
        parameter(`${name}.${suffix}`, 1, size, (values) => values.set(parts.floats(`${source}.${suffix}`, size)));
      const [gain, bias] = [row("weight"), rotary?.hasNormBias === false ? undefined : row("bias")];
      const zeros = { value: frozenRow(parts.arena, new Float32Array(size)) };
      return (graph, x, residual) =>
        layerNorm(graph, [x, residual], {
          gain: graph.variable(gain),
          bias: bias ? graph.variable(bias) : zeros,
          epsilon,
        });
    },
  };
}

/** Thin matrices need a higher rate than whole ones to move the encoder as far. */
const LOW_RANK_RATE = 10;

/** The published weights stay as they are, and each dense layer learns an update of this rank. */
export function lowRankWeights(parts: Parts, config: BertConfig, rank: number): Weights {
  const [{ arena }, bits] = [parts, bitsOf(config)];
  const factor = (name: string, cols: number, initialize?: Initializer): Parameter =>
    Object.assign(parts.trainable.parameter(name, rank, cols, initialize), { tuningRate: LOW_RANK_RATE });
  return {
    isFrozen: !parts.isTraining,
    dense(name, { inputs, outputs, ...source }) {
      // With `up` at zero, training starts from the published encoder.
      const weights = {
        down: factor(`${name}.down`, inputs, uniform(inputs ** -0.5)),
        up: factor(`${name}.up`, outputs),
        weight: source.weight(),
        bias: source.bias?.(),
      };
      if (parts.isTraining) return new LowRankLinear(arena, weights, bits);
      return new FrozenLinear(arena, mergedWeights(arena, weights), bits);
    },
    norm: frozenWeights(parts, config).norm,
  };
}
