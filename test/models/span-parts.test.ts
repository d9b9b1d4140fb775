// The neighbour layer, pruning and the next-word loss, which a small corpus gets only by asking.
import { beforeAll, expect, test } from "vitest";
import { evaluate, load, train } from "../../src/index.ts";
import { collect, corpus, news, OF_LARGE_CORPORA, scratch, trainTiny } from "../training/tiny.ts";

const settings = { ...OF_LARGE_CORPORA, affixSize: 16, spanSize: 32, dropout: 0, wordDropout: 0, learningRate: 0.015 };
const SPAN = { arch: "span", epochs: 20, settings };
/** Training at this rate changes nothing. */
const STILL = { epochs: 1, dev: "none", threads: 1, settings: { learningRate: 1e-12 } };
const unseen = news.slice(32, 72).map(({ text }) => text);

const spansOf = async (tagger, texts, options = {}) =>
  (await collect(tagger.tagAll(texts, options))).map(({ spans }) => spans);
const parameterOf = (tagger, name) => tagger.model.store.parameters.get(name);
const partsOf = ({ model }) => new Set([...model.store.parameters.keys()].map((name) => name.split(".")[0]));

let model;
let init;
beforeAll(async () => {
  ({ model } = await trainTiny(SPAN));
  init = await model.toBytes();
});

test("the next-word layers are trained, and are neither saved nor counted", async () => {
  const loaded = await load(init);
  expect([...partsOf(model)].filter((part) => !partsOf(loaded).has(part))).toEqual(["nextWord"]);
  expect(loaded.info).toEqual(model.info);
  expect(Buffer.from(init).includes("nextWord.")).toBe(false);
});

test("a lower threshold only adds entities, and changes no score", async () => {
  const lowest = await spansOf(model, unseen, { threshold: 0.001 });
  const usual = await spansOf(model, unseen);
  expect(lowest.flat().length).toBeGreaterThan(usual.flat().length);
  expect(lowest).toEqual(usual.map((spans) => expect.arrayContaining(spans)));
  for (const threshold of [0.005, 0.05, 0.8]) {
    const expected = lowest.map((spans) => spans.filter(({ score }) => score > threshold));
    expect(await spansOf(model, unseen, { threshold })).toEqual(expected);
  }
});

test("sentences of any length have the same spans alone and together", async () => {
  const runOn = unseen.map((text) => text.slice(0, -1)).join(", ");
  const texts = ["China", "the", ".", runOn, "of the of the", corpus[0].text, "China ".repeat(400), "and"];
  const options = { threshold: 0.02 };
  const together = await spansOf(model, texts, options);
  expect(together[3].length).toBeGreaterThan(20);
  for (const [at, text] of texts.entries()) expect(await spansOf(model, [text], options)).toEqual([together[at]]);
});

test("where every token is pruned there is no entity, and where none is, none is lost", async () => {
  const withBias = async (inside) => {
    const changed = await load(init, { threads: 1 });
    parameterOf(changed, "inside.bias").assign(Float32Array.of(0, inside));
    return spansOf(changed, corpus);
  };
  expect((await withBias(-1000)).flat()).toEqual([]);
  const places = (found) => found.map((spans) => spans.map(({ start, end, label }) => [start, end, label]));
  expect(places(await withBias(1000))).toEqual(places(await spansOf(model, corpus)));
});

test("in 8 bits it has learnt as much", async () => {
  const small = await load(await model.toBytes({ bits: 8 }));
  expect((await evaluate(small, corpus)).f1).toBeGreaterThan(0.9);
});

test("it trains on single tokens, a long sentence, and batches with no entity", async () => {
  const documents = [
    { text: "Peru", spans: [{ start: 0, end: 4, label: "LOC" }] },
    ...["no", "none", "Nothing is here ".repeat(133)].map((text) => ({ text, spans: [] })),
  ];
  const trained = await trainTiny({ ...SPAN, epochs: 60, settings: { ...settings, batch: 1 } }, documents);
  expect((await evaluate(trained.model, documents)).f1).toBe(1);
});

test("a run that is stopped goes on to the same model", async () => {
  const options = { ...SPAN, epochs: 2, settings: { ...settings, dropout: 0.2, weightDecay: 0.1 } };
  const [checkpoint, stopping] = [scratch("checkpoint"), new AbortController()];
  const onProgress = ({ epoch, step }) => epoch === 2 && step === 3 && stopping.abort();
  await expect(trainTiny({ ...options, checkpoint, signal: stopping.signal, onProgress })).rejects.toThrow();
  const resumed = await trainTiny({ ...options, checkpoint });
  expect(resumed.notices).toMatch(/Resuming after 1 epoch and 3 steps/);
  expect(Buffer.compare(await resumed.model.toBytes(), await (await trainTiny(options)).model.toBytes())).toBe(0);
});

test("under init, the neighbour layer's columns follow their labels", async () => {
  const stranger = { text: "Zyxwv grows here.", spans: [{ start: 0, end: 5, label: "AAA" }] };
  const next = await train([stranger, ...corpus], { ...STILL, init });
  const [before, after] = [model, next].map((each) => [...parameterOf(each, "neighbours.output.bias").value.floats]);
  expect(new Set(before).size).toBe(before.length);
  expect(after.toSpliced(1, 1)).toEqual(before.map((bias) => expect.closeTo(bias, 6)));
});

test("under init, pruning may come and go, and the neighbour layer may not", async () => {
  const withSettings = (from, changes) =>
    train(corpus, { ...STILL, init: from, settings: { ...STILL.settings, ...changes } });
  const without = await withSettings(init, { pruning: false });
  const again = await withSettings(await without.toBytes(), { pruning: true, nextWordWeight: 0.4 });
  expect([without, again].map((each) => partsOf(each).has("inside"))).toEqual([false, true]);
  for (const each of [without, again]) expect((await evaluate(each, corpus)).f1).toBeGreaterThan(0.9);
  await expect(withSettings(init, { neighbourSize: 0 })).rejects.toThrow("neighbourSize cannot change with --init");
});

test("a label is added on words that were pruned, and the old ones are kept", async () => {
  const documents = ["said", "was", "has", "will"].flatMap((verb) =>
    ["It", "She"].map((subject) => ({
      text: `${subject} ${verb} so.`,
      spans: [{ start: subject.length + 1, end: subject.length + 1 + verb.length, label: "VERB" }],
    })),
  );
  const options = { ...STILL, epochs: 20, init, addLabels: true, settings: { pruning: true, learningRate: 0.005 } };
  const next = await train(documents, options);
  expect((await evaluate(next, documents, { labels: ["VERB"] })).recall).toBe(1);
  expect((await evaluate(next, corpus, { labels: model.info.labels })).f1).toBeGreaterThan(0.7);
});

test("entities that a partly annotated text leaves out are not pruned", async () => {
  const unmarked = corpus.map(({ text }) => ({ text: `${text} `, spans: [], annotated: ["NONE"] }));
  const { model: partial } = await trainTiny(SPAN, [...corpus, ...unmarked, ...unmarked]);
  expect((await evaluate(partial, corpus)).recall).toBeGreaterThan(0.9);
});
