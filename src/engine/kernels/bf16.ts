// Products whose operands are rounded to bfloat16. kernels/bf16.c describes the format.
import type { Arena } from "../arena.ts";
import type { Backend } from "../backend.ts";
import { check, type Tensor } from "../tensor.ts";
import { Packed, pack } from "./matmul.ts";

const half = (count: number): number => Math.ceil(count / 2);

/**
 * Packs two bfloat16 values in each float, so the result has half the rows if `down`, and otherwise half the columns.
 */
export function toBf16(arena: Arena, x: Tensor, down: boolean): Tensor {
  const out = down ? arena.tensor(half(x.rows), x.cols) : arena.tensor(x.rows, half(x.cols));
  arena.backend.run("to_bf16", [out, x, down], (x.rows * x.cols) / 4);
  return out;
}

/** A (rows, cols) right operand of a recurrence, in bfloat16 and in the order that the kernel reads it. */
export class PackedBf16 {
  readonly packed: Packed;

  constructor(
    backend: Backend,
    readonly rows: number,
    readonly cols: number,
  ) {
    check(backend.pairs === "bf16", "packed bfloat16");
    this.packed = new Packed(backend, half(rows), cols);
  }

  fill(arena: Arena, b: Tensor, transposed: boolean): void {
    arena.borrow(() => pack(arena.backend, this.packed, toBf16(arena, b, !transposed), transposed));
  }
}
