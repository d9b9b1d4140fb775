import fc from "fast-check";
import { expect, test } from "vitest";
import { DataError } from "../../src/errors.ts";
import { pairDocuments } from "../../src/evaluation/pairing.ts";
import { scoreSpans } from "../../src/evaluation/score.ts";

const documentOf = (text, ...phrases) => ({
  text,
  spans: phrases.map((phrase) => ({
    start: text.indexOf(phrase),
    end: text.indexOf(phrase) + phrase.length,
    label: "X",
  })),
});

test("tokenised sentences are scored against running text, in its offsets", () => {
  const gold = documentOf("IL-2 binds.\r\nSo does\u00a0NF-κB.", "IL-2", "NF-κB");
  const predicted = [
    documentOf("IL - 2 binds .", "IL - 2"),
    documentOf(""),
    documentOf("So does NF - κB .", " NF - κB "),
  ];
  expect(pairDocuments([gold], predicted)).toEqual([{ gold: gold.spans, predicted: gold.spans }]);
});

test("spans that run into the next gold document, or hold only white space, are counted and wrong", () => {
  const pairs = pairDocuments(
    [documentOf("in New", "New"), documentOf("York now")],
    [documentOf("in New York now\n", "New York", "New York now", " ", "\n")],
  );
  expect(scoreSpans(pairs)).toMatchObject({ gold: 1, predicted: 4, correct: 0 });
});

test("neither spacing nor the cut into documents changes which words a span holds", () => {
  const gap = fc.constantFrom("", " ", "\n", " \t", "\u3000");
  const side = fc.record({ gap, cut: fc.boolean(), marked: fc.boolean() });
  const words = fc.array(fc.record({ word: fc.constantFrom("a", "bc", "😀", "中"), gold: side, predicted: side }));
  const corpusOf = (all, name) => {
    const documents = [{ text: "", spans: [] }];
    for (const [at, { word, [name]: how }] of all.entries()) {
      if (how.cut) documents.push({ text: "", spans: [] });
      const last = documents.at(-1);
      last.text += how.gap + word;
      if (how.marked) last.spans.push({ start: last.text.length - word.length, end: last.text.length, label: `${at}` });
    }
    return documents;
  };
  const property = fc.property(words, (all) => {
    const gold = corpusOf(all, "gold");
    const respaced = all.map((each) => ({ ...each, gold: { ...each.gold, marked: each.predicted.marked } }));
    const expected = corpusOf(respaced, "gold").map(({ spans }, at) => ({ gold: gold[at].spans, predicted: spans }));
    expect(pairDocuments(gold, corpusOf(all, "predicted"))).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("another text is refused, with the first difference and its places", () => {
  const gold = [documentOf("Same."), { ...documentOf("😀 the colour red"), place: { file: "gold.jsonl", line: 2 } }];
  const pair = () => pairDocuments(gold, [{ ...documentOf("Same . 😀 the color red"), id: "p1" }]);
  expect(pair).toThrow(DataError);
  expect(pair).toThrow('"😀 the colo▸ur red" (gold.jsonl:2, document 2, character 11)');
  expect(pair).toThrow('"Same . 😀 the colo▸r red" (document "p1", character 18)');
});

test("missing and extra documents are refused", () => {
  const [one, two] = [documentOf("One."), documentOf("Two.")];
  expect(() => pairDocuments([one, two], [one])).toThrow(/"▸Two\.".*\n {2}predicted: has no more text/);
  expect(() => pairDocuments([one], [one, two])).toThrow(/gold: +has no more text\n.*"▸Two\."/);
  const cut = [{ ...one, place: { file: "cut.jsonl", line: 1 } }];
  expect(() => pairDocuments([one, two], cut)).toThrow("has no more text (after cut.jsonl:1)");
  expect(() => pairDocuments([one], [])).toThrow("predicted: has no text");
});
