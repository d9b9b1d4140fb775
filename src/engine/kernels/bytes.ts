// Products in 8 bits. kernels/bytes.c describes the number formats.
import type { Arena } from "../arena.ts";
import type { Backend } from "../backend.ts";
import { check, type Tensor } from "../tensor.ts";
import { paddedWidth } from "./matmul.ts";

/** Four bytes share one of a tensor's values. */
const quadsOf = (depth: number): number => Math.ceil(depth / 4);
/** A deeper sum could overflow 32 bits. */
const MAX_DEPTH = 1 << 17;

/** A (rows, cols) right operand at a byte a weight, in the order that the kernel reads it. */
export class Quantized {
  readonly storage: Tensor;
  /** Two rows: each column's scale, and its sum. */
  readonly columns: Tensor;

  constructor(
    backend: Backend,
    readonly rows: number,
    readonly cols: number,
  ) {
    check(rows > 0 && rows <= MAX_DEPTH, "a quantised operand's depth");
    this.storage = backend.allocate(quadsOf(rows), paddedWidth(cols));
    this.columns = backend.allocate(2, paddedWidth(cols));
  }
}

export function quantize(backend: Backend, to: Quantized, b: Tensor, transposed = false): void {
  check(transposed ? b.hasShape(to.cols, to.rows) : b.hasShape(to.rows, to.cols), "quantize");
  backend.run("quantize_columns", [to.storage, to.columns, b, transposed], 2 * b.rows * b.cols);
}

/** c = a·b + bias, or c += a·b, with each row of `a` rounded to 8 bits by itself. */
export function matmulBytes(
  arena: Arena,
  c: Tensor,
  a: Tensor,
  b: Quantized,
  { bias, accumulate = false }: { bias?: Tensor; accumulate?: boolean } = {},
): void {
  check(a.cols === b.rows && c.hasShape(a.rows, b.cols) && (bias?.hasShape(1, c.cols) ?? true), "matmulBytes");
  arena.borrow(() => {
    const [bytes, ranges] = [arena.tensor(a.rows, quadsOf(a.cols)), arena.tensor(a.rows, 2)];
    arena.backend.run("quantize_rows", [bytes, ranges, a], a.rows * a.cols);
    const cycles = (Math.max(c.rows, 4) * c.cols * a.cols) / 32;
    arena.backend.run("matmul_bytes", [c, bytes, ranges, b.storage, b.columns, bias, accumulate], cycles);
  });
}
