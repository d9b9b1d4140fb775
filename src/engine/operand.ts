// Weights in the form in which products read them, at each precision.
import type { Arena } from "./arena.ts";
import type { Backend } from "./backend.ts";
import { matmul, Packed, pack } from "./kernels/matmul.ts";
import { matmulQuantized, type ProductOptions, Quantized, quantize } from "./kernels/quantized.ts";
import { activate } from "./kernels/transformer.ts";
import type { Tensor } from "./tensor.ts";

/** "plain8" has no transform to spread outliers, and about twice the error of 8. Saved models may ask for it. */
export type Bits = "plain8" | 8 | 16 | 32;
export type Operand = Packed | Quantized;

export function newOperand(backend: Backend, rows: number, cols: number, bits: Bits): Operand {
  if (bits === 32) return new Packed(backend, rows, cols);
  return new Quantized(backend, rows, cols, bits === 16 ? 16 : 8, bits === 8);
}

export function fillOperand(backend: Backend, operand: Operand, weights: Tensor, transposed = false): void {
  if (operand instanceof Quantized) quantize(backend, operand, weights, transposed);
  else pack(backend, operand, weights, transposed);
}

/** c = a·b + bias, or c += a·b */
export function multiply(arena: Arena, c: Tensor, a: Tensor, b: Operand, options: ProductOptions = {}): void {
  if (b instanceof Quantized) matmulQuantized(arena, c, a, b, options);
  else if (!options.activation) matmul(arena.backend, c, a, b, options);
  else {
    const activated = arena.tensor(a.rows, a.cols);
    activate(arena.backend, { out: activated, x: a }, options.activation, false);
    matmul(arena.backend, c, activated, b, options);
  }
}
