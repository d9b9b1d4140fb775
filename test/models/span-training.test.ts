import { beforeAll, expect, test } from "vitest";
import { evaluate, train } from "../../src/index.ts";
import { news } from "../training/tiny.ts";

const options = { dev: "none", threads: 1, settings: { hidden: 48, wordSize: 32, affixSize: 32, spanSize: 32 } };

/** A sentence with one marked phrase. */
function marked(before, phrase, after, label) {
  return {
    text: before + phrase + after,
    spans: [{ start: before.length, end: before.length + phrase.length, label }],
  };
}

const doses = [5, 20, 75, 120, 250, 400].map((amount, i) =>
  marked(["She took ", "Doctors gave him ", "The usual dose is "][i % 3], `${amount} mg`, " a day.", "DOSE"),
);

let model;
beforeAll(async () => {
  model = await train([...news, ...doses], { ...options, epochs: 15 });
});

test("a label with six examples among 780 entities is learnt", async () => {
  expect(await model.tag("She took 30 mg a day.")).toMatchObject([{ text: "30 mg", label: "DOSE" }]);
});

test("a sentence far longer than any in training gets no absurdly long entities", async () => {
  const runOn = news.slice(0, 30).map(({ text }) => text.slice(0, -1));
  const lengths = (await model.tag(runOn.join(", "))).map(({ text }) => text.split(" ").length);
  expect(lengths.length).toBeGreaterThan(50);
  expect(Math.max(...lengths)).toBeLessThan(10);
});

test("spans that cross, and two labels on one span, are learnt and given", async () => {
  const spans = [
    [4, 14, "A"],
    [9, 22, "B"],
    [26, 30, "A"],
    [26, 30, "C"],
  ].map(([start, end, label]) => ({ start, end, label }));
  const documents = Array(8).fill({ text: "The heat shock protein in Lyon was found.", spans });
  expect((await evaluate(await train(documents, { ...options, epochs: 60 }), documents)).f1).toBe(1);
});

test("training says what an architecture cannot learn, and refuses a corpus of nothing else", async () => {
  const twice = { text: "Lyon won.", spans: ["LOC", "ORG"].map((label) => ({ start: 0, end: 4, label })) };
  const notices = [];
  const limited = { arch: "mgner", dev: "none", epochs: 1, settings: { maxLength: 1, hidden: 4 } };
  await train([twice, ...doses], { ...limited, onProgress: ({ message }) => notices.push(message) });
  expect(notices.join()).toMatch(/75.00% of the entities \(6\) are longer than 1 token.*1 second label/);
  await expect(train(doses, limited)).rejects.toThrow(/every entity is longer than 1 token/);
});
