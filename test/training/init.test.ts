import { expect, test } from "vitest";
import { load, train } from "../../src/index.ts";
import { collect, corpus, LEARNING, news, scratch, tokenized, trainTiny } from "./tiny.ts";

const ARCHITECTURES = ["span", "seq2seq", "lstm-crf", "mgner"];
/** Training at this rate changes nothing, so what the model then does is what it inherited. */
const STANDING_STILL = { epochs: 1, dev: "none", threads: 1, settings: { learningRate: 1e-12 } };

const found = async (model, documents) =>
  (await collect(model.tagAll(documents))).flatMap(({ spans }, at) =>
    spans.map(({ start, end, label }) => `${at} ${start} ${end} ${label}`),
  );
const stranger = { text: "Zyxwv qqq grows here.", spans: [{ start: 0, end: 5, label: "AAA" }] };

test.each(ARCHITECTURES)("%s keeps what it knew when a label and words come before its own", async (arch) => {
  const { model: baseModel } = await trainTiny({ arch, ...LEARNING });
  const before = await found(baseModel, corpus);
  expect(before.length).toBeGreaterThan(50);

  const init = await baseModel.toBytes();
  const target = await train([stranger, ...corpus.toReversed()], { ...STANDING_STILL, init });
  expect(target.info).toMatchObject({ architecture: arch, labels: ["AAA", ...baseModel.info.labels] });
  expect(target.info.parameters).toBeGreaterThan(baseModel.info.parameters);
  // The new label's weights are random, so it may take a few spans.
  const after = new Set(await found(await load(await target.toBytes()), corpus));
  expect(before.filter((span) => after.has(span)).length).toBeGreaterThan(0.85 * before.length);
});

const { model: baseModel } = await trainTiny({ arch: "span", ...LEARNING });
const init = await baseModel.toBytes({ about: "From the examples, under MIT." });

test("it learns new labels and words, and gives up the labels that the new data lacks", async () => {
  const documents = Array.from({ length: 8 }, () => stranger);
  const target = await train(documents, {
    init,
    epochs: 30,
    dev: "none",
    threads: 1,
    settings: { learningRate: 0.03 },
  });
  expect(target.info.labels).toEqual(["AAA"]);
  expect(await found(target, [stranger])).toEqual(["0 0 5 AAA"]);
  expect(target.info.card).toMatchObject({ ancestry: ["From the examples, under MIT."] });
  expect(target.info.card.about).toBeUndefined();
});

test("from the English model, it learns a new label on new words", async () => {
  const documents = ["Zorvexamib", "Quilbramib", "Tesdrolamib", "Varnuximib"].map((drug) => ({
    text: `They sell ${drug} in Peru.`,
    spans: [
      { start: 10, end: 10 + drug.length, label: "DRUG" },
      { start: 14 + drug.length, end: 18 + drug.length, label: "LOC" },
    ],
  }));
  const target = await train(documents, { init: "english", dev: "none", threads: 1 });
  const entities = await target.tag("They sell Plofendamib in Chile.");
  expect(entities.map(({ label, text }) => `${label} ${text}`)).toEqual(["DRUG Plofendamib", "LOC Chile"]);
});

test("it keeps the vectors, and the columns of POS tags", async () => {
  const vectors = scratch("vectors.txt", "the 1 0 0.5\nof 0 1 -2\nZyxwv 3 1 1\n");
  const tagged = (documents, other) =>
    documents.map((each) => tokenized(each, (word) => ({ pos: /^[A-Z]/.test(word) ? "N" : other })));
  const settings = { ...LEARNING.settings, pos: true };
  const { model } = await trainTiny({ arch: "span", ...LEARNING, vectors, settings }, tagged(corpus, "X"));
  const options = { ...STANDING_STILL, init: await model.toBytes() };
  const target = await train(tagged(corpus, "NEW"), options);
  const unseen = tagged(news.slice(20), "X");
  expect(await found(target, unseen)).toEqual(await found(model, unseen));
  await expect(train(corpus, options)).rejects.toThrow(/trained with POS tags, and the input has none/);
});

test.each([
  [{ arch: "mgner" }, /starts from a span model, not mgner/],
  [{ settings: { hidden: 32 } }, /hidden cannot change with --init/],
  [{ vectors: "any.vec" }, /Leave --vectors out/],
  [{ bert: "some/encoder" }, /Leave --bert out/],
  [{ fineTune: true }, /no BERT encoder to fine-tune/],
  [{ init: "missing.laminer" }, /missing.laminer: cannot read the model/],
])("%j is refused", async (options, message) => {
  await expect(train(corpus, { init, ...options })).rejects.toThrow(message);
});

test("a checkpoint is not resumed from another model", async () => {
  const options = { ...STANDING_STILL, checkpoint: scratch("checkpoint") };
  await train(corpus, { ...options, init });
  const { model: other } = await trainTiny({ arch: "span", seed: 2 });
  await expect(train(corpus, { ...options, init: await other.toBytes(), resume: true })).rejects.toThrow(
    /initial model/,
  );
});
