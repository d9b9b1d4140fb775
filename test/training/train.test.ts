import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { evaluate } from "../../src/api/evaluate.ts";
import { DivergenceError, train } from "../../src/api/train.ts";
import { Adam } from "../../src/engine/adam.ts";
import { ModelFileError, UsageError } from "../../src/errors.ts";
import { goldSentences } from "../../src/text/sentences.ts";
import { TrainingLoop } from "../../src/training/loop.ts";
import { bytesOf, corpus, LEARNING, news, scratch, trainTiny } from "./tiny.ts";

afterEach(() => vi.restoreAllMocks());

const weightsOf = ({ model }) => [...model.store.parameters.values()].map(({ value }) => value.floats.slice());

/** Makes each update use `rate` once `spoil` has been called. */
function spoiler(rate) {
  const { update } = Adam.prototype;
  return () =>
    vi.spyOn(Adam.prototype, "update").mockImplementation(function (step, _rate, ...rest) {
      return update.call(this, step, rate, ...rest);
    });
}

test.each(["seq2seq", "lstm-crf"])("%s: the seed decides the file, and the threads do not", async (arch) => {
  // Wide enough that the kernels do divide their work.
  const options = { arch, settings: { hidden: 64, batch: 16 } };
  const fileOf = async (more) => bytesOf((await trainTiny({ ...options, ...more })).model);
  const first = await fileOf({});
  expect(first.equals(await fileOf({}))).toBe(true);
  expect(first.equals(await fileOf({ threads: 2 }))).toBe(true);
  const weightsAt = async (seed) => weightsOf((await trainTiny({ arch, seed })).model)[0];
  expect(await weightsAt(1)).not.toEqual(await weightsAt(2));
});

test("progress has each step and epoch, and dev none runs the whole schedule", async () => {
  const { model, steps, epochs } = await trainTiny({ epochs: 3 });
  expect(steps.map(({ epoch, step }) => [epoch, step])).toEqual(
    [1, 2, 3].flatMap((epoch) => [1, 2, 3, 4, 5, 6, 7, 8].map((step) => [epoch, step])),
  );
  expect(steps.every(({ loss, tokensPerSecond }) => loss > 0 && tokensPerSecond > 0)).toBe(true);
  expect(steps.map(({ secondsLeft }) => Math.sign(secondsLeft))).toEqual([...Array(23).fill(1), 0]);
  expect(epochs.map(({ dev }) => dev)).toEqual([undefined, undefined, undefined]);
  expect(epochs[2].loss).toBeLessThan(epochs[0].loss);
  expect(model.info.card).toMatchObject({ data: { documents: 32 }, history: { length: 3 } });
});

test.each([
  [0, [true, true, false, false, false], 0.8],
  [0.007, [true, true, false, true, false], 0.795],
])("with a tolerance of %f, a later epoch is judged against the highest F1", async (tolerance, kept, f1) => {
  const { model } = (await trainTiny()).model;
  const scores = [0.7, 0.8, 0.79, 0.795, 0.792];
  const dev = { chooses: true, score: async () => ({ precision: 0, recall: 0, f1: scores.shift() }) };
  const sentences = goldSentences(corpus[0], model.description.tokenizer);
  const recipe = { ...model.description.card.recipe, epochs: 5, patience: 0 };
  const marks = [];
  const report = ({ kind, best }) => kind === "epoch" && marks.push(best);
  await new TrainingLoop({ model, sentences, dev, tolerance, recipe, seed: 1, report }).train();
  expect([marks, model.description.card.dev.f1]).toEqual([kept, f1]);
});

test("the best epoch is kept, and patience ends a run that has gone bad", async () => {
  const spoil = spoiler(-0.1);
  const { model, epochs } = await trainTiny({
    epochs: undefined,
    settings: { ...LEARNING.settings, epochs: 30, patience: 10 },
    dev: corpus,
    onProgress: ({ kind, epoch }) => kind === "epoch" && epoch === 10 && spoil(),
  });
  const scores = epochs.map(({ dev }) => dev.f1);
  const best = Math.max(...scores);
  expect(scores.at(-1)).toBeLessThan(best);
  expect(epochs).toHaveLength(scores.indexOf(best) + 1 + 10);
  expect(model.info.card.dev.f1).toBe(best);
  expect((await evaluate(model, corpus)).f1).toBe(best);
});

describe("a loss that is not finite", () => {
  test.each([1, 8])("from step %i of an epoch keeps the epoch before", async (spoiltStep) => {
    const spoil = spoiler(Number.NaN);
    const options = { epochs: 3, settings: { schedule: "step" } };
    const onProgress = ({ kind, epoch, step }) => kind === "step" && 8 * epoch + step === 15 + spoiltStep && spoil();
    const error = await trainTiny({ ...options, onProgress }).catch((caught) => caught);
    expect(error).toBeInstanceOf(DivergenceError);
    expect(error.message).toMatch(/diverged in epoch 2.*learningRate/);
    vi.restoreAllMocks();
    expect(weightsOf(error.model)).toEqual(weightsOf((await trainTiny({ ...options, epochs: 1 })).model));
  });

  test("in the first epoch leaves no model", async () => {
    const run = trainTiny({ settings: { learningRate: 1e38 } });
    await expect(run).rejects.toMatchObject({ name: "DivergenceError", model: undefined });
  });
});

describe("resuming", () => {
  const options = { epochs: 3, dev: news.slice(40, 50) };
  const at = (kind, epoch, step?) => (event) => event.kind === kind && event.epoch === epoch && event.step === step;
  let unbroken: Buffer;
  beforeAll(async () => {
    unbroken = await bytesOf((await trainTiny(options)).model);
  });

  async function stop(when, checkpoint, more = {}) {
    const controller = new AbortController();
    const onProgress = (event) => when(event) && controller.abort("stop");
    const run = trainTiny({ ...options, ...more, checkpoint, signal: controller.signal, onProgress });
    await expect(run).rejects.toBe("stop");
    return checkpoint;
  }

  const finish = (checkpoint, more = {}, documents = corpus) =>
    trainTiny({ ...options, checkpoint, resume: true, ...more }, documents);

  test.each([
    ["before the first step", ({ kind }) => kind === "notice", 24],
    ["in an epoch", at("step", 2, 3), 13],
    ["while the dev set is scored", at("step", 2, 8), 8],
    ["between epochs", at("epoch", 1), 16],
  ])("after a stop %s gives the file of an unbroken run", async (_, when, stepsLeft) => {
    const { model, steps } = await finish(await stop(when, scratch("run.checkpoint")));
    expect(steps).toHaveLength(stepsLeft);
    expect((await bytesOf(model)).equals(unbroken)).toBe(true);
  });

  test("works twice in one epoch, and on other threads", async () => {
    const checkpoint = await stop(at("step", 1, 2), scratch("run.checkpoint"));
    await stop(at("step", 1, 5), checkpoint, { resume: true });
    const { model, steps } = await finish(checkpoint, { threads: 2 });
    expect(steps).toHaveLength(19);
    expect((await bytesOf(model)).equals(unbroken)).toBe(true);
  });

  test.each([
    [6000, "the last whole epoch", 8],
    [1000, "the first epoch, since the next was too quick to save", 16],
  ])("after a crash in epochs of %i ms goes on from %s", async (milliseconds, _, stepsLeft) => {
    const checkpoint = scratch("run.checkpoint");
    let now = 0;
    vi.spyOn(performance, "now").mockImplementation(() => now);
    const onProgress = (event) => {
      if (event.kind === "epoch") now += milliseconds;
      if (at("step", 3, 4)(event)) throw new Error("crash");
    };
    await expect(trainTiny({ ...options, checkpoint, onProgress })).rejects.toThrow("crash");
    vi.restoreAllMocks();
    const { model, steps } = await finish(checkpoint);
    expect(steps).toHaveLength(stepsLeft);
    expect((await bytesOf(model)).equals(unbroken)).toBe(true);
  });

  test.each([{}, { force: true }])("needs no option: %j", async (more) => {
    const checkpoint = await stop(at("step", 3, 1), scratch("run.checkpoint", ""));
    const { model, steps, notices } = await finish(checkpoint, { resume: undefined, ...more });
    expect([steps.length, notices]).toEqual([7, expect.stringContaining("Resuming after 2 epochs and 1 step")]);
    expect((await bytesOf(model)).equals(unbroken)).toBe(true);
  });

  test("from a file that this run cannot use is refused, and force discards the file", async () => {
    const another = readFileSync(await stop(at("step", 1, 1), scratch("run.checkpoint"), { settings: { dropout: 0 } }));
    const own = readFileSync(await stop(at("step", 1, 1), scratch("run.checkpoint")));
    for (const [content, problem] of [
      [another, /differs in: dropout\./],
      [Buffer.from(own).fill(7, own.length - 4), /checksum/],
      [own.subarray(0, 200), /truncated/],
      [readFileSync("test/fixtures/checkpoint-1/tiny.checkpoint-1"), /another release/],
      [unbroken, /something other than a checkpoint/],
    ]) {
      const checkpoint = scratch("run.checkpoint", content);
      await expect(finish(checkpoint, { resume: undefined })).rejects.toThrow(problem);
      await expect(finish(checkpoint, { force: true })).rejects.toThrow(/--force/);
      expect(readFileSync(checkpoint).equals(content)).toBe(true);
      const { model, notices } = await finish(checkpoint, { resume: undefined, force: true });
      expect([notices.includes("Discarded"), (await bytesOf(model)).equals(unbroken)]).toEqual([true, true]);
    }
  });

  test("is not in the way of a lower rate after a divergence", async () => {
    const [checkpoint, spoil] = [scratch("run.checkpoint"), spoiler(Number.NaN)];
    const onProgress = (event) => at("step", 2, 1)(event) && spoil();
    await expect(trainTiny({ ...options, checkpoint, onProgress })).rejects.toThrow(DivergenceError);
    expect(existsSync(checkpoint)).toBe(false);
  });

  test("is refused for another run or a damaged file, which is left as it is", async () => {
    const checkpoint = await stop(at("step", 1, 1), scratch("run.checkpoint"));
    const saved = readFileSync(checkpoint);
    const relabelled = corpus.with(0, { ...corpus[0], spans: corpus[0].spans.slice(1) });
    for (const [difference, more, documents] of [
      ["training data", {}, relabelled],
      ["dev data", { dev: "none" }],
      ["seed", { seed: 2 }],
      ["epochs", { epochs: 4 }],
      ["dropout", { settings: { dropout: 0.1 } }],
      ["architecture", { arch: "lstm-crf" }],
      ["vectors", { vectors: scratch("vectors.txt", "the 1 2\nin 3 4\n") }],
    ]) {
      await expect(finish(checkpoint, more, documents)).rejects.toThrow(`differs in: ${difference}.`);
    }
    expect(readFileSync(checkpoint).equals(saved)).toBe(true);
    writeFileSync(checkpoint, saved.subarray(0, -1));
    await expect(finish(checkpoint)).rejects.toThrow(ModelFileError);
  });
});

test.each([
  [{ arch: "crf" }, /no architecture "crf".*lstm-crf/],
  [{ preset: "best" }, /no preset "best"/],
  [{ epochs: 0 }, /epochs cannot be 0/],
  [{ seed: 1.5 }, /seed cannot be 1.5/],
  [{ threads: 0 }, /threads/],
  [{ settings: { hiden: 3 } }, /"hiden".*hidden/],
  [{ settings: { dropout: 1 } }, /dropout cannot be 1/],
  [{ settings: { wordSize: 0, charSize: 0, affixSize: 0 } }, /nothing to read/],
  [{ vectors: scratch("absent.vec") }, /absent\.vec/],
  [{ checkpoint: join(scratch("absent"), "run.checkpoint") }, /folder does not exist/],
  [{ checkpoint: dirname(scratch("x")) }, /not the name of a file/],
  [{ checkpoint: scratch("absent.checkpoint"), resume: true }, /no checkpoint to resume/],
])("mistake %# is refused before the first step", async (options, message) => {
  const kinds = [];
  const error = await trainTiny({ ...options, onProgress: ({ kind }) => kinds.push(kind) }).catch((caught) => caught);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toMatch(message);
  expect(kinds).not.toContain("step");
});

test("a path or a promise in place of documents is explained", async () => {
  for (const given of ["news.jsonl", Promise.resolve(corpus), undefined]) {
    await expect(train(given)).rejects.toThrow(/await readCorpus/);
  }
});

test("a signal that has already aborted starts nothing", async () => {
  const checkpoint = scratch("run.checkpoint");
  await expect(trainTiny({ checkpoint, signal: AbortSignal.abort("stop") })).rejects.toBe("stop");
  expect(existsSync(checkpoint)).toBe(false);
});
