import { expect, test } from "vitest";
import { Arena } from "../../src/engine/arena.ts";
import { TrainingGraph } from "../../src/engine/graph.ts";
import { trainingMatmul } from "../../src/engine/kernels/mixed-precision.ts";
import { recur } from "../../src/engine/operations.ts";
import { Random } from "../../src/engine/random.ts";
import { add, product, range, sum, transpose } from "../../tools/kernels/oracle.ts";
import { errorOf, onEachBackend, parameterOf, randomRows, rowsOf } from "./backends.ts";

/** To 8 significant bits, with ties to the even one. */
function bfloat16(x) {
  const unit = 2 ** (Math.floor(Math.log2(Math.abs(x))) - 7);
  const nearest = Math.round(x / unit);
  return x && unit * (nearest - x / unit === 0.5 && nearest % 2 !== 0 ? nearest - 1 : nearest);
}
const rounded = (rows) => rows.map((row) => row.map(bfloat16));

async function arenaOf(open, mixedPrecision) {
  const arena = new Arena(Object.assign(await open(), { mixedPrecision }));
  arena.borrow(() => arena.tensor(1, 1 << 20).floats.fill(Number.NaN));
  return arena;
}

onEachBackend((open) => {
  test("a product of any shape is that of its rounded operands", async () => {
    const [arena, random] = [await arenaOf(open, true), new Random("pairs")];
    for (const trial of range(24)) {
      const [rows, cols, depth] = [50, 70, trial < 4 ? 1200 : 80].map((most) => 32 + random.below(most));
      const [transposeA, transposeB] = [trial % 2 === 1, trial % 4 > 1];
      const [a, b, c] = [
        randomRows(random, rows, depth),
        randomRows(random, depth, cols),
        randomRows(random, rows, cols),
      ];
      const [left, right, result] = [transposeA ? transpose(a) : a, transposeB ? transpose(b) : b, c].map(
        (each) => parameterOf(arena.backend, each).value,
      );
      trainingMatmul(arena, result, left, right, { transposeA, transposeB, accumulate: true });
      expect(errorOf(rowsOf(result), add(c, product(rounded(a), rounded(b))))).toBeLessThan(5e-5);
    }
  });

  test.each([
    { cell: "lstm", gates: 4 },
    { cell: "gru", gates: 3 },
  ])("a $cell and its gradients are near those in float32", async ({ cell, gates }) => {
    const [units, lengths] = [37, [9, 1, 20, 6]];
    async function run(mixedPrecision) {
      const [arena, random] = [await arenaOf(open, mixedPrecision), new Random(cell)];
      const parameter = (rows, cols) => parameterOf(arena.backend, randomRows(random, rows, cols, 0.3));
      const [x, ...weights] = [
        parameter(sum(lengths), 2 * gates * units),
        ...range(2).map(() => parameter(units, gates * units)),
      ];
      const graph = new TrainingGraph(arena, random);
      const y = recur(graph, cell, graph.variable(x), weights, graph.sequences(lengths));
      y.gradient.floats.set(randomRows(random, sum(lengths), 2 * units).flat());
      graph.backward();
      return [y.value, ...[x, ...weights].map(({ gradient }) => gradient)].flatMap(rowsOf);
    }
    const error = errorOf(await run(true), await run(false));
    expect(error).toBeGreaterThan(1e-5);
    expect(error).toBeLessThan(1e-2);
  });
}, /bf16/);
