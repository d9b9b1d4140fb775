import type { Arena } from "../arena.ts";
import { check, type Tensor } from "../tensor.ts";
import { toBf16 } from "./bf16.ts";
import { type MatmulOptions, matmul } from "./matmul.ts";
import { MAX_DEPTH, toInt16 } from "./quantized.ts";

/** Whether a product saves more than it costs to round its operands. Whole numbers take two passes. */
const PAYS = {
  bf16: ({ rows, cols }: Tensor, depth: number) => Math.min(rows, cols, depth) >= 32,
  int16: ({ rows, cols }: Tensor, depth: number) =>
    rows * cols >= 80 * (rows + cols) && depth >= 64 && depth <= MAX_DEPTH,
};

/** As `matmul`, but in 16 bits if the back end trains in mixed precision and the product is large. */
export function trainingMatmul(arena: Arena, c: Tensor, a: Tensor, b: Tensor, options: MatmulOptions = {}): void {
  const { backend } = arena;
  const { transposeA = false, transposeB = false } = options;
  const depth = transposeA ? a.rows : a.cols;
  check(depth === (transposeB ? b.cols : b.rows), "a product's depth");
  if (!backend.mixedPrecision || !backend.pairs || !PAYS[backend.pairs](c, depth)) {
    matmul(backend, c, a, b, options);
    return;
  }
  const round = (x: Tensor, down: boolean): { pairs: Tensor; scales?: Tensor } =>
    backend.pairs === "bf16" ? { pairs: toBf16(arena, x, down) } : toInt16(arena, x, down);
  arena.borrow(() => {
    const [left, right] = [round(a, transposeA), round(b, !transposeB)];
    matmul(backend, c, left.pairs, right.pairs, { ...options, pairs: [left.scales, right.scales] });
  });
}
