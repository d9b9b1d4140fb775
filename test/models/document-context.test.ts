import { describe, expect, test } from "vitest";
import { evaluate, load, train } from "../../src/index.ts";
import { CONTEXT_WINDOWS, inContext } from "../../src/models/document-context.ts";
import { DocumentResults } from "../../src/models/document-results.ts";
import { forWorkers } from "../../src/server/served-tagger.ts";
import { defaultRules } from "../../src/text/tokenizer/tokenizer-rules.ts";
import { windowsOf } from "../../src/text/windows.ts";
import { inProcess } from "../server/in-process.ts";
import { news } from "../training/tiny.ts";

/** Each candidate is its start, end, label and probability. */
const sentence = (text, ...candidates) => ({
  words: text.split(" "),
  candidates: candidates.map(([start, end, label, score]) => ({ start, end, label, score })),
});
const scoresOfLast = (...sentences) => inContext(sentences)[sentences.length - 1].map(({ score }) => score);
const fullName = sentence("Ada Marsh spoke", [0, 2, "PER", 1]);

test("a surname takes the label of the full name, before or after it and in any letter case", () => {
  const surname = sentence("MARSH left", [0, 1, "LOC", 0.5], [0, 1, "PER", 0.3]);
  const total = 0.2 + 0.5 + 0.3 * Math.E ** 2;
  const expected = [expect.closeTo(0.5 / total), expect.closeTo((0.3 * Math.E ** 2) / total)];
  expect(scoresOfLast(fullName, surname)).toEqual(expected);
  expect(inContext([surname, fullName])[0].map(({ score }) => score)).toEqual(expected);
});

test("a firm goes by its first word, and a place by none of its words", () => {
  const named = [sentence("Brill Foods", [0, 2, "ORG", 1]), sentence("Lake Erie", [0, 2, "LOC", 1])];
  const words = sentence("Brill Foods Lake", [0, 1, "ORG", 0.3], [1, 2, "ORG", 0.3], [2, 3, "LOC", 0.3]);
  expect(scoresOfLast(...named, words)).toEqual([expect.closeTo(0.76), 0.3, 0.3]);
});

test.each([
  ["a name that stands once", [sentence("Marsh left", [0, 1, "PER", 0.6])], [0.6]],
  ["a part of a longer name", [fullName, sentence("Bo Marsh", [0, 2, "PER", 0.9], [1, 2, "PER", 0.1])], [0.9, 0.1]],
  ["a very unlikely span", [fullName, sentence("a marsh", [1, 2, "PER", 0.015])], [0.015]],
  ["a span with two labels", [fullName, sentence("Marsh", [0, 1, "PER", 0.9], [0, 1, "ORG", 0.9])], [0.9, 0.9]],
])("%s keeps its probability", (_, sentences, scores) => expect(scoresOfLast(...sentences)).toEqual(scores));

test("a long document is weighed in parts, whatever the order in which its windows end", () => {
  const windows = [...windowsOf({ text: "Marsh left. ".repeat(CONTEXT_WINDOWS + 2), spans: [] }, defaultRules)];
  const spansAfter = (order) => {
    const results = new DocumentResults((candidates) => candidates.filter(({ score = 0 }) => score > 0.5));
    for (const index of order)
      results.add(index, windows[index], [{ start: 0, end: 1, label: "PER", score: index ? 0.3 : 1 }]);
    return results.spans();
  };
  expect(spansAfter(windows.keys())).toHaveLength(CONTEXT_WINDOWS);
  expect(spansAfter([...windows.keys()].reverse())).toEqual(spansAfter(windows.keys()));
});

describe("a model with documentContext", async () => {
  const init = "test/fixtures/version-1/span.laminer";
  const [options, lines] = [{ epochs: 1, threads: 1 }, news.slice(0, 60).map(({ text }) => text)];
  const text = lines.join("\n\n");
  const trained = await train(news.slice(0, 20), {
    ...options,
    init,
    dev: "none",
    settings: { documentContext: true },
  });
  const bytes = await trained.toBytes();
  const model = await load(bytes, { threads: 1 });
  const scoresIn = async (tagger, texts) => {
    const found = await Promise.all(texts.map((each) => tagger.tag(each)));
    return found.flat().map(({ score }) => score);
  };

  test("scores a name by its other mentions, and one that was saved without the setting does not", async () => {
    const released = await load(init, { threads: 1 });
    expect(await scoresIn(released, [text])).toEqual(await scoresIn(released, lines));
    expect(await scoresIn(model, [text])).not.toEqual(await scoresIn(model, lines));
  });

  test("gives more at a lower threshold, with the same scores", async () => {
    const lowest = await model.tag(text, { threshold: 0.005 });
    expect(lowest).toEqual(expect.arrayContaining(await model.tag(text)));
    for (const threshold of [0.05, 0.3, 0.8]) {
      expect(await model.tag(text, { threshold })).toEqual(lowest.filter(({ score }) => score > threshold));
    }
  });

  test("gives the same on the server's workers", async () => {
    const { post } = await inProcess({ models: [forWorkers("mine", model.model)], threads: 2 });
    const { body } = await post("/v1/tag", { text });
    expect(body.spans).toEqual(
      (await model.tag(text)).map((span) => ({ ...span, score: expect.closeTo(span.score, 3) })),
    );
  });

  test("passes the setting on with init, and is scored in training as in tagging", async () => {
    const dev = [{ text, spans: await (await load("english", { threads: 1 })).tag(text) }];
    const next = await train(news.slice(20, 40), { ...options, init: bytes, dev });
    expect(next.info.settings.documentContext).toBe(true);
    expect(next.info.card.dev?.f1).toBe((await evaluate(next, dev)).f1);
  });
});
