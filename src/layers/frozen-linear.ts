import type { Arena } from "../engine/arena.ts";
import type { Graph, Variable } from "../engine/graph.ts";
import { widen } from "../engine/kernels/quantized.ts";
import type { Activation } from "../engine/kernels/transformer.ts";
import { type Bits, fillOperand, multiply, newOperand, type Operand } from "../engine/operand.ts";
import type { Tensor } from "../engine/tensor.ts";
import type { FrozenMatrix } from "../weights/quantize.ts";

export interface FrozenWeights {
  inputs: number;
  outputs: number;
  /** (outputs, inputs) as PyTorch keeps it, unless `byInput`. Matrices are pieces of it, one under the other. */
  weight: Float32Array | readonly FrozenMatrix[];
  /** The weight is (inputs, outputs). */
  byInput?: boolean;
  bias?: Float32Array;
  /** Adds to the weight, which is given as a tensor, before it is rounded. */
  adjust?(weight: Tensor): void;
}

/** A copy in the back end's memory, as one row. */
export function frozenRow({ backend }: Arena, values: Float32Array): Tensor {
  const row = backend.allocate(1, values.length);
  row.floats.set(values);
  return row;
}

export function stage(arena: Arena, to: Tensor, pieces: readonly FrozenMatrix[]): void {
  let first = 0;
  for (const { rows, values, scales } of pieces) {
    const own = to.sliceRows(first, rows);
    if (values instanceof Int8Array && scales) widen(arena, own, values, scales);
    else own.floats.set(values);
    first += rows;
  }
}

/** y = x·W + b for weights that never change, and so are kept only in the form that the kernel reads. */
export class FrozenLinear {
  readonly operand: Operand;
  private readonly bias: Tensor | undefined;

  constructor(arena: Arena, weights: FrozenWeights, bits: Bits = 32) {
    this.operand = newOperand(arena.backend, weights.inputs, weights.outputs, bits);
    this.bias = weights.bias && frozenRow(arena, weights.bias);
    this.fill(arena, weights);
  }

  /** Takes a weight of the same shape. The bias stays. */
  fill(arena: Arena, { inputs, outputs, weight, byInput = false, adjust }: FrozenWeights): void {
    arena.borrow(() => {
      const staged = byInput ? arena.tensor(inputs, outputs) : arena.tensor(outputs, inputs);
      if (weight instanceof Float32Array) staged.floats.set(weight);
      else stage(arena, staged, weight);
      adjust?.(staged);
      fillOperand(arena.backend, this.operand, staged, !byInput);
    });
  }

  /** x goes through the `activation` first. No gradient passes through it. */
  apply({ arena }: Graph, x: Variable, activation?: Activation): Variable {
    const value = arena.tensor(x.value.rows, this.operand.cols);
    multiply(arena, value, x.value, this.operand, { bias: this.bias, activation });
    return { value };
  }
}
