// Fine-tuning with an update of low rank.
import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { Arena } from "../../src/engine/arena.ts";
import { Graph, TrainingGraph } from "../../src/engine/graph.ts";
import { Parameter } from "../../src/engine/parameter.ts";
import { Random } from "../../src/engine/random.ts";
import { evaluate, load } from "../../src/index.ts";
import { LowRankLinear } from "../../src/layers/low-rank-linear.ts";
import { checkChoices } from "../../src/training/settings.ts";
import { tunedPart } from "../../src/training/tuning.ts";
import { FrozenMatrix } from "../../src/weights/quantize.ts";
import { add, product, transpose } from "../../tools/kernels/oracle.ts";
import { errorOf, onEachBackend, randomRows, rowsOf } from "../engine/backends.ts";
import { writeTinyBert } from "../pretrained/bert.ts";
import { collect, corpus, scratch, trainTiny } from "./tiny.ts";

onEachBackend((open) => {
  test.each([
    [32, 1e-4],
    // The outputs are about 3, and the worst of their rounding errors about 0.1.
    [8, 0.2],
  ])("in %i bits, a layer gives x·(W + D·U) + b, and its gradients", async (bits, tolerance) => {
    const arena = new Arena(await open());
    const random = new Random(1);
    const [rows, inputs, outputs, rank] = [9, 70, 133, 3];
    const [x, dy, w, d, u, [b]] = [
      [rows, inputs],
      [rows, outputs],
      [inputs, outputs],
      [inputs, rank],
      [rank, outputs],
      [1, outputs],
    ].map((shape) => randomRows(random, ...shape));
    const floats = (matrix) => Float32Array.from(matrix.flat());
    const parameter = (matrix) => new Parameter(arena.backend, matrix.length, matrix[0].length, floats(matrix));
    const [down, up, input] = [transpose(d), u, x].map(parameter);
    const weight = [new FrozenMatrix(outputs, inputs, floats(transpose(w)))];
    const layer = new LowRankLinear(arena, { weight, bias: floats(b), down, up }, bits);
    const tagged = () => rowsOf(layer.apply(new Graph(arena), input).value);
    const outputWith = (whole) => product(x, whole).map((row) => row.map((y, j) => y + b[j]));

    const graph = new TrainingGraph(arena, random);
    const y = layer.apply(graph, graph.variable(input));
    y.gradient.floats.set(dy.flat());
    graph.backward();
    const [whole, dWhole] = [add(w, product(d, u)), product(transpose(x), dy)];
    expect(errorOf(rowsOf(y.value), outputWith(whole))).toBeLessThan(tolerance);
    expect(errorOf(tagged(), outputWith(whole))).toBeLessThan(tolerance);
    expect(errorOf(rowsOf(input.gradient), product(dy, transpose(whole)))).toBeLessThan(tolerance);
    expect(errorOf(rowsOf(up.gradient), product(transpose(d), dWhole))).toBeLessThan(1e-4);
    expect(errorOf(rowsOf(down.gradient), product(u, transpose(dWhole)))).toBeLessThan(1e-4);

    up.assign(new Float32Array(rank * outputs));
    expect(errorOf(tagged(), outputWith(w))).toBeLessThan(tolerance);
  });
}, /wasm|3$/);

test("a wide encoder gets a low rank, and a narrow one is trained whole", () => {
  const partOf = (size, bertRank) => tunedPart({ layers: 16, size }, { bertLayers: "all", bertRank });
  expect([partOf(1024), partOf(768), partOf(1024, "full"), partOf(768, 4)]).toEqual([
    { tunedLayers: 16, rank: 16 },
    { tunedLayers: 16 },
    { tunedLayers: 16 },
    { tunedLayers: 16, rank: 4 },
  ]);
  const paper = checkChoices({ arch: "seq2seq", preset: "paper", bert: "any", fineTune: true });
  expect(tunedPart({ layers: 24, size: 1024 }, paper.bert)).toEqual({ tunedLayers: 24 });
});

const few = corpus.slice(0, 12);
const settings = { affixSize: 16, spanSize: 32, dropout: 0, wordDropout: 0, learningRate: 0.015 };
const spansOf = async (model) => (await collect(model.tagAll(few))).map(({ spans }) => spans);
const tunedIn = ({ model }) => new Map([...model.store.parameters].filter(([name]) => name.startsWith("bert.0/")));

test("only the updates learn, and the saved model tags the same, with its encoder's folder gone", async () => {
  const bert = writeTinyBert(scratch("bert"));
  const options = { arch: "span", epochs: 30, bert, fineTune: true, cache: scratch("cache") };
  const { model } = await trainTiny({ ...options, settings: { ...settings, bertRank: 2, bertLayers: 2 } }, few);
  const bytes = await model.toBytes();
  rmSync(bert, { recursive: true });
  const loaded = await load(bytes);
  expect(await spansOf(loaded)).toEqual(await spansOf(model));
  expect((await evaluate(loaded, few)).f1).toBeGreaterThan(0.8);
  expect(loaded.info.languageModels[0].fineTuned).toEqual({ layers: 2, rank: 2 });
  expect(tunedIn(loaded).size).toBe(2 * 4 * 2);
  for (const [name, { value }] of tunedIn(loaded)) {
    expect(name).toMatch(/layers\.[34]\.\w+\.(down|up)$/);
    expect([value.rows, value.floats.some(Boolean)]).toEqual([2, true]);
  }

  const goOn = (changes) =>
    trainTiny({ arch: "span", epochs: 1, init: bytes, settings: { ...settings, ...changes } }, few);
  const unmoved = (await goOn({ learningRate: 1e-12, bertRate: 1e-12, bertRank: 2, bertLayers: 2 })).model;
  for (const [name, { value }] of tunedIn(unmoved)) {
    expect(errorOf(rowsOf(value), rowsOf(tunedIn(loaded).get(name).value))).toBeLessThan(1e-6);
  }
  await expect(goOn({ bertRank: 4 })).rejects.toThrow("bertRank cannot change with --init");
});

test.each([
  [{ settings: { bertRank: 4 } }, "bertRank has no effect without --fine-tune"],
  [{ fineTune: true, settings: { bertRank: 0 } }, /bertRank cannot be 0/],
  [{ fineTune: true, settings: { bertRank: "all" } }, /bertRank cannot be "all": .*from 1 to 256, or full/],
])("%j is refused", async (options, message) => {
  await expect(trainTiny({ arch: "span", bert: writeTinyBert(scratch("bert")), ...options }, few)).rejects.toThrow(
    message,
  );
});
