import fc from "fast-check";
import { expect, test } from "vitest";
import { Adam } from "../../src/engine/adam.ts";
import { Arena } from "../../src/engine/arena.ts";
import { Graph, TrainingGraph } from "../../src/engine/graph.ts";
import { LabelGraph } from "../../src/engine/kernels/crf.ts";
import { matmul } from "../../src/engine/kernels/matmul.ts";
import * as rows from "../../src/engine/kernels/rows.ts";
import { openBackend } from "../../src/engine/open-backend.ts";
import { dropout, gather, probabilities, recur } from "../../src/engine/operations.ts";
import { Random } from "../../src/engine/random.ts";
import { Tensor } from "../../src/engine/tensor.ts";
import { Crf } from "../../src/layers/crf.ts";
import { LstmStepper } from "../../src/layers/lstm-stepper.ts";
import { bilouJunctions } from "../../tools/kernels/operation-table.ts";
import * as oracle from "../../tools/kernels/oracle.ts";
import { range, sum } from "../../tools/kernels/oracle.ts";
import { errorOf, onEachBackend, parameterOf, randomRows, rowsOf } from "./backends.ts";

onEachBackend((open) => {
  test("a product of any shape and layout is right, and writes nothing beside its result", async () => {
    const backend = await open();
    const size = (max) => fc.integer({ min: 1, max });
    const layouts = fc.tuple(fc.boolean(), fc.constantFrom("plain", "transposed", "packed"), fc.boolean());
    const property = fc.property(
      size(33),
      size(70),
      size(140),
      layouts,
      (m, k, n, [transposeA, layout, accumulate]) => {
        const random = new Random(m, k, n);
        const [a, b, frame] = [randomRows(random, m, k), randomRows(random, k, n), randomRows(random, m + 1, n + 2)];
        const transposeB = layout === "transposed";
        const left = parameterOf(backend, transposeA ? oracle.transpose(a) : a).value;
        const right = parameterOf(backend, transposeB ? oracle.transpose(b) : b);
        const whole = parameterOf(backend, frame).value;
        const options = { transposeA, transposeB, accumulate };
        matmul(
          backend,
          whole.sliceRows(0, m).sliceColumns(1, n),
          left,
          layout === "packed" ? right.packed() : right.value,
          options,
        );
        for (const [i, row] of oracle.product(a, b).entries()) {
          for (const [j, value] of row.entries()) frame[i][j + 1] = value + (accumulate ? frame[i][j + 1] : 0);
        }
        expect(errorOf(rowsOf(whole), frame)).toBeLessThan(1e-5);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 80 });
  });

  test("a row of a product has the same bits alone or among others", async () => {
    const backend = await open();
    const random = new Random(2);
    const a = parameterOf(backend, randomRows(random, 61, 530)).value;
    const b = parameterOf(backend, randomRows(random, 530, 150));
    const [together, alone] = [backend.allocate(61, 150), backend.allocate(61, 150)];
    matmul(backend, together, a, b.value);
    for (const row of range(61)) matmul(backend, alone.sliceRows(row, 1), a.sliceRows(row, 1), b.packed());
    expect(rowsOf(alone)).toEqual(rowsOf(together));
  });

  test("dropout keeps the right share, scales it, and masks the gradient alike", async () => {
    const backend = await open();
    const graph = new TrainingGraph(new Arena(backend), new Random(3));
    const x = parameterOf(
      backend,
      range(300).map(() => Array(203).fill(3)),
    );
    const y = dropout(graph, { value: x.value, gradient: x.touch() }, 0.25);
    y.gradient.floats.fill(3);
    graph.backward();
    const kept = rowsOf(y.value);
    expect(new Set(kept.flat())).toEqual(new Set([0, 4]));
    expect(sum(kept.flat()) / (300 * 203)).toBeCloseTo(3, 1);
    expect(new Set(kept.map(String)).size).toBe(300);
    expect(rowsOf(x.gradient)).toEqual(kept);
    expect(
      rowsOf(dropout(graph, y, 0.25).value)
        .flat()
        .filter(Boolean).length /
        (300 * 203),
    ).toBeCloseTo(0.75 ** 2, 1);
  });

  test("Adam follows its formula, and leaves rows with no gradient alone", async () => {
    const backend = await open();
    const random = new Random(4);
    const weights = randomRows(random, 400, 45);
    const parameter = parameterOf(backend, weights);
    const adam = new Adam(new Arena(backend), [parameter], { beta1: 0.9, beta2: 0.98 });
    const [mean, variance] = range(2).map(() => weights.map((row) => row.map(() => 0)));
    for (const [index, touched] of [undefined, [7, 3], [3], undefined].entries()) {
      const step = index + 1;
      const { floats } = parameter.touch(touched);
      for (const i of touched ?? range(400)) {
        for (const j of range(45)) {
          floats[i * 45 + j] += random.uniform() + 0.1;
          const g = floats[i * 45 + j] / 2;
          mean[i][j] = 0.9 * mean[i][j] + 0.1 * g;
          variance[i][j] = 0.98 * variance[i][j] + 0.02 * g * g;
          weights[i][j] -= (0.1 * mean[i][j]) / (1 - 0.9 ** step) / Math.sqrt(variance[i][j] / (1 - 0.98 ** step));
        }
      }
      adam.update(step, 0.1, 0.5);
      expect(errorOf(rowsOf(parameter.value), weights)).toBeLessThan(1e-5);
      expect(parameter.gradient.floats.every((value) => value === 0)).toBe(true);
    }
  });

  test.each([32, 16])("in %i bits, an LSTM run step by step equals one run whole", async (bits) => {
    const backend = await open();
    const random = new Random(5);
    const graph = new Graph(new Arena(backend));
    const weight = Object.assign(parameterOf(backend, randomRows(random, 11, 44)), { bits });
    const [a, b] = [4, 2].map((rows) => ({ value: parameterOf(backend, randomRows(random, rows, 44)).value }));
    const inputs = gather(graph, [a, [3, 0, 2, 1]], [b, [0, 1, 1, 0]]);
    const whole = rowsOf(recur(graph, "lstm", inputs, [weight], graph.sequences([1, 3])).value);
    const stepper = new LstmStepper(graph, weight, 2);
    const stepped = rowsOf(stepper.step([a, [3, 0]], [b, [0, 1]]).value);
    stepper.keep([false, true]);
    stepped.push(...rowsOf(stepper.step([a, [2]], [b, [1]]).value), ...rowsOf(stepper.step([a, [1]], [b, [0]]).value));
    expect(errorOf(stepped, whole)).toBeLessThan(1e-6);
  });

  // At scale 150 the best labels of single rows do not join up, and unscaled sums would underflow.
  test.each([2, 150])("the CRF agrees with brute force on scores of size %d", async (scale) => {
    const backend = await open();
    const random = new Random(scale);
    const junctions = bilouJunctions(2);
    const labels = new LabelGraph(backend, junctions);
    const lengths = [4, 1, 5, 2, 3, 5];
    const [emissions, transitions] = [
      randomRows(random, sum(lengths), 10, scale),
      randomRows(random, 1, labels.pairCount, 2),
    ];
    const crf = new Crf({ backend, parameter: () => parameterOf(backend, transitions) }, "crf", labels);
    const graph = new Graph(new Arena(backend));
    const sequences = graph.sequences(lengths);
    const best = crf.decode(graph, { value: parameterOf(backend, emissions).value }, sequences);

    for (const [i, sequence] of oracle.split(emissions, lengths).entries()) {
      const [first, paths] = [sequences.starts[i], oracle.allPaths(junctions, sequence, transitions[0])];
      const winner = paths.reduce((a, b) => (b.score > a.score ? b : a)).path;
      expect([...best.labels.subarray(first, first + lengths[i])]).toEqual(winner);
      const logZ = oracle.logSumExp(paths.map(({ score }) => score));
      for (const to of range(lengths[i]).map((last) => last + 1)) {
        for (const from of range(to)) {
          const agreeing = paths.filter(({ path }) => path.slice(from, to).join() === winner.slice(from, to).join());
          const probability = sum(agreeing.map(({ score }) => Math.exp(score - logZ)));
          expect(best.probability(first + from, first + to)).toBeCloseTo(probability, 3);
        }
      }
    }
  });

  test("softmax matches its formula, on large scores too", async () => {
    const backend = await open();
    const logits = randomRows(new Random(6), 40, 13, 30);
    const found = probabilities(new Graph(new Arena(backend)), { value: parameterOf(backend, logits).value });
    const expected = logits.map((row) => row.map((value) => Math.exp(value - oracle.logSumExp(row))));
    expect(errorOf([[...found]], expected)).toBeLessThan(1e-5);
  });

  test("NaN reaches the loss", async () => {
    const backend = await open();
    const graph = new Graph(new Arena(backend));
    const losses = backend.allocate(1, 1);
    rows.crossEntropy(backend, losses, parameterOf(backend, [[1, Number.NaN, 2]]).value, graph.indices([0]));
    expect(losses.floats[0]).toBeNaN();
  });
});

test("arguments that would reach out of bounds never get to a kernel", async () => {
  const backend = await openBackend();
  const graph = new Graph(new Arena(backend));
  const [square, tall] = [backend.allocate(3, 3), backend.allocate(4, 3)];
  const mistakes = [
    () => new Tensor(square.region, 1, 3, 3),
    () => new Tensor(square.region, 0, 1.5, 3),
    () => square.sliceColumns(2, 2),
    () => matmul(backend, square, square, tall),
    () => rows.gather(backend, square, tall, graph.indices([0, 4, 1])),
    () => rows.scatterAdd(backend, square, tall, graph.indices([0, 1, 2, 3])),
    () => rows.crossEntropy(backend, backend.allocate(3, 1), square, graph.indices([0, -1, 2])),
    () => graph.sequences([2, 0]),
    () =>
      new LabelGraph(backend, [
        { from: 0, to: 0 },
        { from: 0, to: 1 },
      ]),
  ];
  for (const mistake of mistakes) expect(mistake).toThrow(/Bad kernel arguments/);
});

test("WebAssembly refuses a job beyond its memory, and says what to do", async () => {
  const backend = await openBackend({ backend: "wasm" });
  expect(() => backend.allocate(40_000, 30_000)).toThrow(/4 GB at most.*native back end/);
});
