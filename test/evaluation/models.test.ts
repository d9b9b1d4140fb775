import { expect, test } from "vitest";
import { evaluate, readCorpus, train } from "../../src/index.ts";
import { describeEvaluation } from "../../src/render/evaluation.ts";

const gold = (await readCorpus("examples/news.jsonl")).slice(0, 30);
const tiny = { dev: "none", epochs: 8, threads: 1 };

test("a model and its output are evaluated alike, with or without white space at the gold spans' edges", async () => {
  const model = await train(gold, {
    ...tiny,
    arch: "lstm-crf",
    settings: { hidden: 16, learningRate: 0.03, batch: 2 },
  });
  const tagged = [];
  for await (const document of model.tagAll(gold)) tagged.push(document);
  const result = await evaluate(model, gold);
  expect(result.correct).toBeGreaterThan(0);
  expect(result.calibration).toBeDefined();
  expect(await evaluate(tagged, gold)).toStrictEqual(result);

  const padded = gold.map(({ text, spans }) => ({
    text,
    spans: spans.map((span) => (text[span.end] === " " ? { ...span, end: span.end + 1 } : span)),
  }));
  expect(await evaluate(model, padded)).toEqual(result);
});

test("MGNER's detector is scored on ranges, and proposes all that the model finds", async () => {
  const model = await train(gold, {
    ...tiny,
    arch: "mgner",
    settings: { hidden: 16, learningRate: 0.02, batch: 2, proposals: 16 },
  });
  const result = await evaluate(model, gold);
  const ranges = gold.flatMap(({ spans }) => [...new Set(spans.map(({ start, end }) => `${start}-${end}`))]);
  expect(result.detector.gold).toBe(ranges.length);
  expect(result.detector.correct).toBeGreaterThan(0);
  expect(result.detector.correct).toBeGreaterThanOrEqual(result.correct + result.errors.wrongType);
  expect(result.detector.predicted).toBeGreaterThanOrEqual(result.predicted);
  expect(describeEvaluation(result)).toMatch(new RegExp(`Detector .* ${(100 * result.detector.f1).toFixed(2)} `));
});
