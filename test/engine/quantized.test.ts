import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Arena } from "../../src/engine/arena.ts";
import { Graph } from "../../src/engine/graph.ts";
import { widen } from "../../src/engine/kernels/quantized.ts";
import { likelySpans, SPAN_BLOCKS, SpanGrid } from "../../src/engine/kernels/spans.ts";
import { ACTIVATIONS, activate } from "../../src/engine/kernels/transformer.ts";
import { fillOperand, multiply, newOperand } from "../../src/engine/operand.ts";
import { recur } from "../../src/engine/operations.ts";
import { Random } from "../../src/engine/random.ts";
import * as oracle from "../../tools/kernels/oracle.ts";
import { range, sum } from "../../tools/kernels/oracle.ts";
import { errorOf, onEachBackend, parameterOf, randomRows, rowsOf } from "./backends.ts";

function productOn(
  backend,
  bits,
  a,
  b,
  { transposed = false, bias = undefined, onto = undefined, activation = undefined } = {},
) {
  const operand = newOperand(backend, b.length, b[0].length, bits);
  fillOperand(backend, operand, parameterOf(backend, transposed ? oracle.transpose(b) : b).value, transposed);
  const c = onto ?? backend.allocate(a.length, b[0].length);
  const options = { bias: bias && parameterOf(backend, [bias]).value, accumulate: onto !== undefined, activation };
  multiply(new Arena(backend), c, parameterOf(backend, a).value, operand, options);
  return rowsOf(c);
}

const lengthOf = (values) => Math.hypot(...values);
/** Of a product's error, as a share of |a|·|b|, for numbers spread evenly. About eight standard deviations. */
const TOLERANCE = { plain8: 0.03, 8: 0.03, 16: 1e-4 };

onEachBackend((open) => {
  test.each([
    [16, 2],
    [16, 37],
    [32, 6],
  ])("in %i bits, no likely range of %i classes is missed, and unlikely ones are", async (bits, classes) => {
    const [backend, random] = [await open(), new Random(bits, classes)];
    const [lengths, maxLength, size, floor] = [[1, 40, 7, 60], 19, 35, 0.3];
    const [x, byLength] = [randomRows(random, sum(lengths), SPAN_BLOCKS * size), randomRows(random, maxLength, size)];
    const weights = randomRows(random, size, classes, 0.4).map(([, ...others]) => [0, ...others]);
    const hidden = oracle.split(x, lengths).flatMap((rows) => oracle.spanFeatures(rows, byLength));
    const logits = hidden.map((row) => range(classes).map((c) => sum(row.map((value, k) => value * weights[k][c]))));
    // A bias that makes about a twentieth of the ranges likely.
    const leads = logits.map(([, ...others]) => Math.log(sum(others.map(Math.exp)))).sort((a, b) => b - a);
    const bias = range(classes).map((c) => (c === 0 ? leads[Math.floor(leads.length / 20)] + 0.8 : 0));
    const expected = logits.map((row) => {
      const odds = row.map((logit, c) => Math.exp(logit + bias[c]));
      return odds.map((each) => each / sum(odds));
    });

    const graph = new Graph(new Arena(backend));
    const spans = new SpanGrid(graph.arena, lengths, maxLength);
    const weight = Object.assign(parameterOf(backend, weights), { bits });
    const classifier = { weights: weight.operand(), bias: parameterOf(backend, [bias]).value };
    const parts = { x: parameterOf(backend, x).value, lengths: parameterOf(backend, byLength).value };
    const { longest, probabilities } = likelySpans(graph.arena, spans, parts, classifier, floor);
    const kept = [...longest].flatMap((count, row) => range(count).map((k) => spans.numberOf(row, k + 1)));
    const likely = range(spans.count).filter((at) => 1 - expected[at][0] > floor);
    expect(likely.length).toBeGreaterThan(20);
    expect(likely.filter((at) => !kept.includes(at))).toEqual([]);
    expect(kept.length).toBeLessThan(spans.count);
    const found = kept.map((at) => [...probabilities.subarray(at * classes, (at + 1) * classes)]);
    expect(
      errorOf(
        found,
        kept.map((at) => expected[at]),
      ),
    ).toBeLessThan(1e-3);
  });

  describe.each(["plain8", 8, 16])("in %s bits", (bits) => {
    test("a product of any shape is close, and writes nothing beside its result", async () => {
      const backend = await open();
      const size = (max) => fc.integer({ min: 1, max });
      // The transform takes 64 steps at a time.
      const depth = fc.oneof(size(300), fc.constantFrom(64, 126, 320));
      const property = fc.property(size(35), depth, size(70), fc.boolean(), (m, k, n, transposed) => {
        const random = new Random(m, k, n);
        const [a, b, frame] = [randomRows(random, m, k), randomRows(random, k, n), randomRows(random, m + 1, n + 2)];
        const whole = parameterOf(backend, frame).value;
        productOn(backend, bits, a, b, { transposed, onto: whole.sliceRows(0, m).sliceColumns(1, n) });
        const [exact, columns] = [oracle.product(a, b), oracle.transpose(b).map(lengthOf)];
        return rowsOf(whole).every((row, i) =>
          row.every((value, j) => {
            const added = exact[i]?.[j - 1];
            if (added === undefined) return value === frame[i][j];
            return Math.abs(value - frame[i][j] - added) <= TOLERANCE[bits] * lengthOf(a[i]) * columns[j - 1] + 1e-6;
          }),
        );
      });
      fc.assert(property, { seed: 1, numRuns: 25 });
    });

    test("the largest possible sums do not overflow, and zeros and NaN stay as they are", async () => {
      const [depth, bias] = [4096, [1, 2, 3]];
      // The transform turns one 8 at the start of each block into a block of equal values.
      const weights = range(depth).map((k) => (bits === 8 ? 8 * Number(k % 64 === 0) : 1));
      const a = [3, -3, 0, Number.NaN].map((value) => weights.map((weight) => value * weight));
      const b = weights.map((weight) => [2 * weight, -2 * weight, 0]);
      const [high, low, zero, nan] = productOn(await open(), bits, a, b, { bias });
      const expected = [6, -6].map((product) => [1 + product * depth, 2 - product * depth, 3]);
      expect(errorOf([high, low], expected)).toBeLessThan(1e-3);
      expect([zero, nan]).toEqual([bias, bias.map(() => Number.NaN)]);
    });

    test("a row has the same bits alone or among others", async () => {
      const [backend, random] = [await open(), new Random(2)];
      for (const [rows, depth, cols] of [
        [14, 130, 150],
        [7, 128, 40],
      ]) {
        const [a, b, [bias]] = [
          randomRows(random, rows, depth),
          randomRows(random, depth, cols),
          randomRows(random, 1, cols),
        ];
        const alone = a.flatMap((row) => productOn(backend, bits, [row], b, { bias }));
        expect(productOn(backend, bits, a, b, { bias })).toEqual(alone);
      }
    });
  });

  test("in 8 bits, the transform keeps a few large inputs and weights from drowning the others", async () => {
    const [backend, random] = [await open(), new Random(3)];
    const withOutlier = (rows, at) => rows.map((row) => row.with(at, 40));
    const a = withOutlier(randomRows(random, 20, 256), 7);
    const b = oracle.transpose(withOutlier(randomRows(random, 30, 256), 193));
    const exact = oracle.product(a, b).flat();
    const [plain, transformed] = ["plain8", 8].map((bits) =>
      lengthOf(
        productOn(backend, bits, a, b)
          .flat()
          .map((value, at) => value - exact[at]),
      ),
    );
    expect(transformed).toBeLessThan(plain / 2);
  });

  test.each(ACTIVATIONS)("a product's left operand can go through %s first", async (activation) => {
    const backend = await open();
    const a = range(400).map((row) => [(row - 200) / 25]);
    const out = backend.allocate(a.length, 1);
    activate(backend, { out, x: parameterOf(backend, a).value }, activation, false);
    // One step of k has no rounding error to speak of.
    for (const bits of [8, 32])
      expect(errorOf(productOn(backend, bits, a, [[1]], { activation }), rowsOf(out))).toBeLessThan(4e-5);
  });

  test("a matrix that is stored in 8 bits widens to its floats", async () => {
    const arena = new Arena(await open());
    const levels = Int8Array.from(range(3 * 37), (at) => ((at * 85) % 255) - 127);
    const [scales, out] = [Float32Array.of(0.5, 0, 3), arena.tensor(3, 37)];
    widen(arena, out, levels, scales);
    expect([...out.floats]).toEqual([...levels].map((level, at) => level * scales[Math.floor(at / 37)]));
  });

  test.each([
    ["lstm", 4],
    ["gru", 3],
  ])("a %s in 16 bits stays close to the exact one", async (cell, gates) => {
    const [backend, random, units, lengths] = [await open(), new Random(cell), 37, [9, 30, 1, 4, 12, 7, 7]];
    const inputs = randomRows(random, sum(lengths), 2 * gates * units);
    const weights = range(2).map(() => randomRows(random, units, gates * units, 0.3));
    const graph = new Graph(new Arena(backend));
    const parameters = weights.map((rows) => Object.assign(parameterOf(backend, rows), { bits: 16 }));
    const y = recur(graph, cell, { value: parameterOf(backend, inputs).value }, parameters, graph.sequences(lengths));
    expect(errorOf(rowsOf(y.value), oracle.recur(cell, inputs, weights, lengths))).toBeLessThan(3e-4);
  });

  test.each([
    ["lstm", 4, 3],
    ["lstm", 4, 70],
    ["gru", 3, 70],
  ])("a %s in 16 bits reads picked rows, and is right with saturated gates", async (cell, gates, units) => {
    const backend = await open();
    // Every unit soon stands at 1, and the last two candidates then depend on the product.
    const rowOf = (candidate) =>
      range(gates * units).map((col) => [50, cell === "gru" ? -50 : 50, candidate, 50][Math.floor(col / units)]);
    const [table, picks] = [
      [rowOf(-1), rowOf(1e30)],
      [1, 1, 1, 1, 1, 1, 1, 0, 0],
    ];
    const weights = range(units).map(() => range(gates * units).map(() => 0.5 / units));
    const graph = new Graph(new Arena(backend));
    const inputs = { value: parameterOf(backend, table).value, picks: graph.indices(picks) };
    const weight = Object.assign(parameterOf(backend, weights), { bits: 16 });
    const y = recur(graph, cell, inputs, [weight], graph.sequences([picks.length]));
    const expected = oracle.recur(
      cell,
      picks.map((pick) => table[pick]),
      [weights],
      [picks.length],
    );
    expect(errorOf(rowsOf(y.value), expected)).toBeLessThan(3e-4);
  });
});
