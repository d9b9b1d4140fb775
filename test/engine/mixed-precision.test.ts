import { expect, test } from "vitest";
import { Arena } from "../../src/engine/arena.ts";
import { trainingMatmul } from "../../src/engine/kernels/mixed-precision.ts";
import { Random } from "../../src/engine/random.ts";
import { range, transpose } from "../../tools/kernels/oracle.ts";
import { onEachBackend, parameterOf, randomRows } from "./backends.ts";

const LAYOUTS = [false, true].flatMap((transposeA) => [false, true].map((transposeB) => ({ transposeA, transposeB })));

/** The product's values, from scratch that is full of NaN. */
function productOn(backend, a, b, options) {
  const arena = new Arena(backend);
  arena.borrow(() => arena.tensor(1, 1 << 20).floats.fill(Number.NaN));
  const [left, right] = [options.transposeA ? transpose(a) : a, options.transposeB ? transpose(b) : b];
  const c = backend.allocate(a.length, b[0].length);
  trainingMatmul(arena, c, parameterOf(backend, left).value, parameterOf(backend, right).value, options);
  return c.floats.slice();
}

const lengthOf = (values) => Math.hypot(...values);

// bf16.test.ts covers that set, and ARM and relaxed SIMD train in float32.
onEachBackend((open) => {
  test.each(LAYOUTS)("in whole numbers, each row and column is close at its own scale: %j", async (layout) => {
    const [backend, random] = [await open(), new Random(JSON.stringify(layout))];
    // Each is more than one block, with ragged ends.
    const [rows, depth, cols] = layout.transposeA ? [103, 515, 403] : [97, 70, 1045];
    const scaled = (each) =>
      each.map((row, at) => row.map((value) => Math.fround(value * (at % 7 ? 10 ** (-at % 9) : 0))));
    const [a, columns] = [scaled(randomRows(random, rows, depth)), scaled(randomRows(random, cols, depth))];
    const exact = productOn(backend, a, transpose(columns), layout);
    backend.mixedPrecision = true;
    const rounded = productOn(backend, a, transpose(columns), layout);
    const [heights, widths] = [a.map(lengthOf), columns.map(lengthOf)];
    const bound = (at) => 1e-4 * heights[Math.floor(at / cols)] * widths[at % cols];
    expect(rounded.findIndex((value, at) => !(Math.abs(value - exact[at]) <= bound(at)))).toBe(-1);
    expect(rounded.some((value, at) => value !== exact[at])).toBe(true);
    backend.threads = 1;
    const alone = productOn(backend, a, transpose(columns), layout);
    expect(alone.findIndex((value, at) => value !== rounded[at])).toBe(-1);
  });

  test.each(LAYOUTS)(
    "the largest sums do not overflow, a bias is added once, and NaN stays NaN: %j",
    async (layout) => {
      const backend = Object.assign(await open(), { mixedPrecision: true });
      const [side, depth] = [160, 600];
      const a = range(side).map((row) => range(depth).map((k) => (row === 1 && k === 9 ? Number.NaN : 3)));
      const b = range(depth).map((k) => range(side).map((col) => (col === 2 && k === 599 ? Number.NaN : -2)));
      const bias = parameterOf(backend, [range(side).map(() => 100)]).value;
      const isRight = (value, at) =>
        Math.floor(at / side) === 1 || at % side === 2
          ? Number.isNaN(value)
          : Math.abs(value / (100 - 6 * depth) - 1) < 1e-3;
      expect(productOn(backend, a, b, { ...layout, bias }).findIndex((value, at) => !isRight(value, at))).toBe(-1);
    },
  );
}, /^(wasm|baseline|avx|vnni)/);
