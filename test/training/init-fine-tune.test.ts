// Fine-tuning the encoder of a model that was trained with it frozen.
import { rmSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { evaluate, load } from "../../src/index.ts";
import { writeTinyBert } from "../pretrained/bert.ts";
import { collect, corpus, scratch, trainTiny } from "./tiny.ts";

const few = corpus.slice(0, 12);
const settings = { affixSize: 16, spanSize: 32, dropout: 0, wordDropout: 0, learningRate: 0.015 };
const spansOf = async (model) => (await collect(model.tagAll(few))).map(({ spans }) => spans);
const tunedIn = ({ model }) =>
  [0, 1, 2, 3, 4].flatMap((layer) => {
    const weights = model.store.parameters.get(`bert.0/layers.${layer}.qkv.weight`)?.value.floats;
    return weights ? { layer, weights } : [];
  });

let init;
beforeAll(async () => {
  const bert = writeTinyBert(scratch("bert"));
  const { model } = await trainTiny({ arch: "span", epochs: 40, bert, cache: false, settings }, few);
  init = await model.toBytes();
  rmSync(bert, { recursive: true });
});

function fineTune(changes = {}, options = {}) {
  const tuning = { ...settings, learningRate: 1e-3, bertLayers: 2, bertRate: 1e-3, ...changes };
  return trainTiny({ arch: "span", epochs: 2, init, fineTune: true, cache: false, ...options, settings: tuning }, few);
}

test("it starts from what the frozen model does", async () => {
  const { model } = await fineTune({ learningRate: 1e-12, bertRate: 1e-12 });
  const before = await spansOf(await load(init));
  expect(before.flat().length).toBeGreaterThan(20);
  const near = before.map((spans) => spans.map((span) => ({ ...span, score: expect.closeTo(span.score, 2) })));
  expect(await spansOf(model)).toEqual(near);
});

test.each([
  [2, [3, 4]],
  ["all", [0, 1, 2, 3, 4]],
])("with bertLayers=%s, the layers %j learn, and are saved once", async (bertLayers, layers) => {
  const { model } = await fineTune({ bertLayers }, { cache: scratch("cache") });
  const bytes = Buffer.from(await model.toBytes());
  const loaded = await load(bytes);
  expect(tunedIn(loaded).map(({ layer }) => layer)).toEqual(layers);
  const untuned = tunedIn((await fineTune({ bertLayers, bertRate: 1e-12 })).model);
  for (const [at, { weights }] of tunedIn(loaded).entries()) expect(weights).not.toEqual(untuned[at].weights);
  expect([0, 1, 2, 3, 4].filter((layer) => !bytes.includes(`bert.0/encoder.layer.${layer}.`))).toEqual(layers);
  expect(await spansOf(loaded)).toEqual(await spansOf(model));
  expect((await evaluate(loaded, few)).f1).toBeGreaterThan(0.8);
});

test("a run that is stopped goes on to the same model", async () => {
  const [checkpoint, stopping] = [scratch("checkpoint"), new AbortController()];
  const onProgress = ({ epoch, step }) => epoch === 2 && step === 1 && stopping.abort();
  await expect(fineTune({}, { checkpoint, signal: stopping.signal, onProgress })).rejects.toThrow();
  const resumed = await fineTune({}, { checkpoint });
  expect(resumed.notices).toMatch(/Resuming after 1 epoch and 1 step/);
  expect(Buffer.compare(await resumed.model.toBytes(), await (await fineTune()).model.toBytes())).toBe(0);
});

test("data that the frozen model has learnt gives no dev set, and the schedule is whole", async () => {
  const { model, notices } = await fineTune({}, { dev: undefined, epochs: undefined });
  expect(notices).toMatch(/on this data already, so no dev set is held out/);
  expect(model.info.card).toMatchObject({ data: { documents: few.length } });
  expect(model.info.card.dev).toBeUndefined();
});

test("once the encoder is fine-tuned, its number of layers is fixed", async () => {
  const tuned = await (await fineTune()).model.toBytes();
  await expect(fineTune({ bertLayers: 3 }, { init: tuned })).rejects.toThrow("bertLayers cannot change with --init");
});
