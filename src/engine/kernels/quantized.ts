// Products in 8 or 16 bits. kernels/quantized.c describes the number formats.
import type { Arena } from "../arena.ts";
import type { Backend, KernelArgument } from "../backend.ts";
import { check, type Tensor } from "../tensor.ts";
import { PackedBf16 } from "./bf16.ts";
import { type Packed, paddedWidth } from "./matmul.ts";
import { ACTIVATIONS, type Activation } from "./transformer.ts";

/** As in kernels/quantized.c. */
const BF16 = 0;
const [STEP, ROW_HEAD] = [1, 16];
/** A deeper sum could overflow 32 bits. */
export const MAX_DEPTH = 1 << 16;

/** How many 32-bit values it takes to hold `depth` integers of this many bits, which come in fours. */
const lanesOf = (depth: number, bits: number): number => Math.ceil(depth / 4) * (bits / 8);

/** The columns that a rounded row needs: a cache line for its range, and whole lines of levels, which may have 16 bits. */
export const scratchWidth = (depth: number): number => ROW_HEAD + 16 * Math.ceil(lanesOf(depth, 16) / 16);

/** A (rows, cols) right operand in whole numbers, in the order that the kernel reads it. */
export class Quantized {
  /** The fields of the struct `Quantized` in kernels/quantized.c. */
  readonly fields: readonly KernelArgument[];

  constructor(
    backend: Backend,
    readonly rows: number,
    readonly cols: number,
    readonly bits: 8 | 16,
    /** By Hadamard's matrix, before it is rounded to 8 bits. */
    readonly isTransformed = false,
  ) {
    check(rows > 0 && rows <= MAX_DEPTH, "a quantised operand's depth");
    const width = paddedWidth(cols);
    this.fields = [backend.allocate(lanesOf(rows, bits), width), backend.allocate(2, width), bits, isTransformed];
  }
}

/** For `multiply_operand`: the struct of weights at any precision. */
export function operandFields(weights: Packed | PackedBf16 | Quantized | undefined): readonly KernelArgument[] {
  if (weights instanceof PackedBf16) return [weights.packed.storage, undefined, BF16, false];
  return weights instanceof Quantized ? weights.fields : [weights?.storage, undefined, 32, false];
}

export function quantize(backend: Backend, to: Quantized, b: Tensor, transposed = false): void {
  check(transposed ? b.hasShape(to.cols, to.rows) : b.hasShape(to.rows, to.cols), "quantize");
  backend.run("quantize", [...to.fields, b, transposed], 2 * b.rows * b.cols);
}

/** out[r] = levels[r] · scales[r], for a matrix that is stored in 8 bits. */
export function widen(arena: Arena, out: Tensor, levels: Int8Array, scales: Float32Array): void {
  check(levels.length === out.rows * out.cols && scales.length === out.rows, "widen");
  arena.borrow(() => {
    // The last vector's load may reach past the levels.
    const [bytes, column] = [arena.tensor(1, lanesOf(levels.length, 8) + 4), arena.tensor(out.rows, 1)];
    const { buffer, byteOffset } = bytes.ints;
    new Int8Array(buffer, byteOffset, levels.length).set(levels);
    column.floats.set(scales);
    arena.backend.run("widen", [out, bytes, column], levels.length / 4);
  });
}

/** Each row of `x`, or if `down` each column, as pairs of 16-bit whole numbers and a scale. For `matmul`. */
export function toInt16(arena: Arena, x: Tensor, down: boolean): { pairs: Tensor; scales: Tensor } {
  const depth = down ? x.rows : x.cols;
  const [count, cycles] = [Math.ceil(depth / 2), (x.rows * x.cols) / 2];
  check(depth > 0 && depth <= MAX_DEPTH && arena.backend.pairs === "int16", "toInt16");
  if (down) {
    const [pairs, scales] = [arena.tensor(count, x.cols), arena.tensor(x.cols, 1)];
    arena.backend.run("round_columns", [pairs, scales, x], cycles);
    return { pairs, scales };
  }
  const rounded = arena.tensor(x.rows, scratchWidth(depth));
  arena.backend.run("round_rows", [rounded, x, 16, false, false, 0], cycles);
  return { pairs: rounded.sliceColumns(ROW_HEAD, count), scales: rounded.sliceColumns(STEP, 1) };
}

export interface ProductOptions {
  bias?: Tensor;
  accumulate?: boolean;
  /** `a` goes through it first. */
  activation?: Activation;
}

/** c = a·b + bias, or c += a·b, with each row of `a` rounded by itself. */
export function matmulQuantized(
  arena: Arena,
  c: Tensor,
  a: Tensor,
  b: Quantized,
  { bias, accumulate = false, activation }: ProductOptions = {},
): void {
  check(a.cols === b.rows && c.hasShape(a.rows, b.cols) && (bias?.hasShape(1, c.cols) ?? true), "matmulQuantized");
  arena.borrow(() => {
    const rounded = arena.tensor(a.rows, scratchWidth(a.cols));
    const kind = activation ? ACTIVATIONS.indexOf(activation) : -1;
    arena.backend.run("round_rows", [rounded, a, b.bits, b.isTransformed, kind >= 0, kind], (a.rows * a.cols) / 2);
    const cycles = (Math.max(c.rows, 4) * c.cols * a.cols) / 32;
    arena.backend.run("matmul_quantized", [c, rounded, ...b.fields, bias, accumulate], cycles);
  });
}
