import { Arena } from "./arena.ts";
import type { Backend } from "./backend.ts";
import { matmul } from "./kernels/matmul.ts";
import { matmulQuantized, Quantized, quantize } from "./kernels/quantized.ts";

/** More than a tile each way, with ragged ends. */
const [ROWS, DEPTH, COLS] = [9, 37, 35];

/** The first precision in which a small product comes out wrong, if any. */
export function wrongPrecision(backend: Backend): number | undefined {
  const arena = new Arena(backend);
  const [a, b, c] = [arena.tensor(ROWS, DEPTH), arena.tensor(DEPTH, COLS), arena.tensor(ROWS, COLS)];
  // With a[r][k] = x[r]·y[k] and b[k][c] = y[k]·z[c], the product is x[r]·z[c]·Σy².
  const factor = (at: number): number => (at % 2 ? -1 : 1) * (1 + (at % 5) / 4);
  const outer = (cols: number, at: number): number => factor(Math.floor(at / cols)) * factor(at % cols);
  for (const { floats, cols } of [a, b]) for (let at = 0; at < floats.length; at++) floats[at] = outer(cols, at);
  const squares = Array.from({ length: DEPTH }, (_, k) => factor(k) ** 2).reduce((sum, each) => sum + each);

  return ([32, 16, 8] as const).find((bits) => {
    c.floats.fill(0);
    if (bits === 32) matmul(backend, c, a, b);
    else {
      const rounded = new Quantized(backend, DEPTH, COLS, bits);
      quantize(backend, rounded, b);
      matmulQuantized(arena, c, a, rounded);
    }
    const tolerance = bits === 8 ? 0.05 : 0.005;
    return !c.floats.every((value, at) => Math.abs(value / (outer(COLS, at) * squares) - 1) < tolerance);
  });
}
