// Low-rank adaptation (Hu et al. 2022): y = x·(W + D·U) + b, of which training changes only the thin matrices D and U.
import type { Arena } from "../engine/arena.ts";
import type { Graph, Variable } from "../engine/graph.ts";
import { matmul } from "../engine/kernels/matmul.ts";
import type { Activation } from "../engine/kernels/transformer.ts";
import { type Bits, fillOperand, multiply, newOperand, type Operand } from "../engine/operand.ts";
import type { Parameter } from "../engine/parameter.ts";
import type { Tensor } from "../engine/tensor.ts";
import { activate } from "../engine/transformer.ts";
import type { FrozenMatrix } from "../weights/quantize.ts";
import { frozenRow, stage } from "./frozen-linear.ts";

export interface LowRankUpdate {
  /** Dᵀ, which is (rank, inputs). */
  down: Parameter;
  /** U, which is (rank, outputs). */
  up: Parameter;
}

export interface LowRankWeights extends LowRankUpdate {
  /** Wᵀ, in pieces one under the other. */
  weight: readonly FrozenMatrix[];
  bias?: Float32Array;
}

/** Turns Wᵀ into (W + D·U)ᵀ. With that, tagging costs what it does with a frozen layer. */
export function addUpdate({ backend }: Arena, weight: Tensor, { down, up }: LowRankUpdate): void {
  matmul(backend, weight, up.value, down.value, { transposeA: true, accumulate: true });
}

/** W has no gradient and never changes, so its products run at `bits` precision in both directions. */
export class LowRankLinear {
  private readonly forward: Operand;
  private readonly backward: Operand;
  private readonly merged: Operand;
  private mergedVersion = -1;
  private readonly bias: Tensor | undefined;

  constructor(
    arena: Arena,
    private readonly weights: LowRankWeights,
    bits: Bits,
  ) {
    const { backend } = arena;
    const [inputs, outputs] = [weights.down.value.cols, weights.up.value.cols];
    this.forward = newOperand(backend, inputs, outputs, bits);
    this.backward = newOperand(backend, outputs, inputs, bits);
    this.merged = newOperand(backend, inputs, outputs, bits);
    this.bias = weights.bias && frozenRow(arena, weights.bias);
    arena.borrow(() => {
      const staged = arena.tensor(outputs, inputs);
      stage(arena, staged, weights.weight);
      fillOperand(backend, this.forward, staged, true);
      fillOperand(backend, this.backward, staged);
    });
  }

  /** x goes through the `activation` first. */
  apply(graph: Graph, x: Variable, activation?: Activation): Variable {
    if (graph.isTraining()) return this.learning(graph, activation ? activate(graph, x, activation) : x);
    const { arena } = graph;
    this.merge(arena);
    const value = arena.tensor(x.value.rows, this.merged.cols);
    multiply(arena, value, x.value, this.merged, { bias: this.bias, activation });
    return { value };
  }

  private merge(arena: Arena): void {
    const { merged, weights } = this;
    const version = weights.down.version + weights.up.version;
    if (version === this.mergedVersion) return;
    arena.borrow(() => {
      const sum = arena.tensor(merged.cols, merged.rows);
      stage(arena, sum, weights.weight);
      addUpdate(arena, sum, weights);
      fillOperand(arena.backend, merged, sum, true);
    });
    this.mergedVersion = version;
  }

  private learning(graph: Graph, x: Variable): Variable {
    const { arena, backend } = graph;
    const { down, up } = this.weights;
    const [y, h] = [up.value.cols, up.value.rows].map((cols) => arena.tensor(x.value.rows, cols));
    matmul(backend, h, x.value, down.value, { transposeB: true });
    multiply(arena, y, x.value, this.forward, { bias: this.bias });
    matmul(backend, y, h, up.value, { accumulate: true });
    return graph.result(y, (dy) => {
      matmul(backend, up.touch(), h, dy, { transposeA: true, accumulate: true });
      const dh = h;
      matmul(backend, dh, dy, up.value, { transposeB: true });
      matmul(backend, down.touch(), dh, x.value, { transposeA: true, accumulate: true });
      if (!x.gradient) return;
      multiply(arena, x.gradient, dy, this.backward, { accumulate: true });
      matmul(backend, x.gradient, dh, down.value, { accumulate: true });
    });
  }
}
