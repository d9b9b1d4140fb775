import { expect, test } from "vitest";
import { compare, crossValidate, evaluate, load, NameList, streamCorpus, UsageError } from "../../src/index.ts";
import { collect } from "../training/tiny.ts";

const PATH = "examples/news.jsonl";
const model = await load("english", { threads: 1 });
const names = new NameList([["China", "LOC"]]);
const gold = [{ text: "China", spans: [{ start: 0, end: 5, label: "LOC" }] }];

test.each([
  ["a label outside a list", () => model.tag("China", { labels: "LOC" }), /must be a list/],
  ["a label outside a list, for names", () => names.tag("China", { labels: "LOC" }), /must be a list/],
  ["one document to tagAll", () => collect(model.tagAll(gold[0])), /For one, use tag/],
  ["a promise to tagAll", () => collect(model.tagAll(Promise.resolve(gold))), /Await the promise/],
  ["nothing to tagAll, for names", () => collect(names.tagAll()), /takes a list or stream/],
  ["a model's name beside names", () => names.tag("China", { model: "english" }), /await load/],
  ["no path to save to", () => model.save(), /path of a file/],
  ["a model's name to evaluate", () => evaluate("english", gold), /await load/],
  ["a path as gold data", () => evaluate(model, PATH), /await readCorpus/],
  ["a stream as gold data", () => compare([model], [gold], streamCorpus(PATH)), /await readCorpus/],
  ["a path to cross-validate", () => crossValidate(PATH), /await readCorpus/],
])("%s is a UsageError with its remedy", async (_, call, remedy) => {
  const error = await call().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toMatch(remedy);
});
