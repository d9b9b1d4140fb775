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
import { FrozenLinear, type FrozenWeights, frozenRow, stage } from "./frozen-linear.ts";

export interface LowRankWeights {
  /** Wᵀ, in pieces one under the other. */
  weight: readonly FrozenMatrix[];
  bias?: Float32Array;
  /** Dᵀ, which is (rank, inputs). */
  down: Parameter;
  /** U, which is (rank, outputs). */
  up: Parameter;
}

/** W + D·U as the weight of a frozen layer, so that tagging costs no more than with one. */
export function mergedWeights({ backend }: Arena, { weight, bias, down, up }: LowRankWeights): FrozenWeights {
  const adjust = (sum: Tensor): void =>
    matmul(backend, sum, up.value, down.value, { transposeA: true, accumulate: true });
  return { inputs: down.value.cols, outputs: up.value.cols, weight, bias, adjust };
}

/** W has no gradient and never changes, so its products run at `bits` precision in both directions. */
export class LowRankLinear {
  private readonly forward: Operand;
  private readonly backward: Operand;
  private merged: FrozenLinear | undefined;
  private mergedVersion = -1;
  private readonly bias: Tensor | undefined;

  constructor(
    arena: Arena,
    private readonly weights: LowRankWeights,
    private readonly bits: Bits,
  ) {
    const { backend } = arena;
    const [inputs, outputs] = [weights.down.value.cols, weights.up.value.cols];
    this.forward = newOperand(backend, inputs, outputs, bits);
    this.backward = newOperand(backend, outputs, inputs, bits);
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
    const version = this.weights.down.version + this.weights.up.version;
    if (!this.merged) this.merged = new FrozenLinear(arena, mergedWeights(arena, this.weights), this.bits);
    else if (version !== this.mergedVersion) this.merged.fill(arena, mergedWeights(arena, this.weights));
    this.mergedVersion = version;
    return this.merged.apply(graph, x, activation);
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
