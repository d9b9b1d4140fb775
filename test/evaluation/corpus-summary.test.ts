import { expect, test } from "vitest";
import { summarizeCorpus } from "../../src/evaluation/corpus-summary.ts";
import { describeCorpus } from "../../src/render/corpus-summary.ts";

/** Each row is a text and its entities, as "LABEL=phrase". */
const corpusOf = (...rows) =>
  rows.map(([text, ...entities], at) => ({
    text,
    place: { file: "a.jsonl", line: at + 1 },
    spans: entities.map((entity) => {
      const [label, phrase] = entity.split("=");
      return { start: text.indexOf(phrase), end: text.indexOf(phrase) + phrase.length, label };
    }),
  }));

test("counts a corpus and shows what deserves a look", async () => {
  const corpus = corpusOf(
    ["The Bank of China grew. It is big.", "ORG=Bank of China", "LOC=China", "LOC=China"],
    ["China won. It is big.", "ORG=China"],
    ["New York Times Square", "ORG=New York Times", "LOC=Times Square", "__proto__=Times Square"],
    ["We saw China."],
    ["We saw China."],
    ["Not \x1b[2J China."],
  );
  corpus[5].annotated = false;
  corpus[5].sentences = [[0, 4, 9].map((start, at) => ({ start, end: [3, 8, 14][at] }))];
  const summary = await summarizeCorpus(corpus);
  expect(summary).toMatchObject({ documents: 6, sentences: 8, tokens: 32, entities: 6, depths: [5, 1] });
  expect(`\n${describeCorpus(summary)}`).toBe(`
Documents   6
Sentences   8
Tokens     32
Entities    6

Label      Entities  Share
ORG               3  50.0%
LOC               2  33.3%
__proto__         1  16.7%

Depth  Entities  Share
1             5  83.3%
2             1  16.7%

Length in tokens  Mean  Median  95%  Longest
Sentences          4.0       4    6        6
Entities           2.0       2    3        3

Entities that another crosses: 1
  a.jsonl:3: [New York Times] ORG [Times Square] LOC

Spans with more than one label: 1
  a.jsonl:3: [Times Square] LOC [Times Square] __proto__

Repeated documents: 1
  a.jsonl:5: We saw China .

Repeated sentences: 1
  a.jsonl:2: It is big .

Documents with no entity: 2
  a.jsonl:4: We saw China .
  a.jsonl:5: We saw China .

Documents not yet annotated: 1
  a.jsonl:6: Not ␛[2J China

Phrases labelled in more than one way: 1
  China
    (no label)  2  a.jsonl:4: We saw China .
    LOC         1  a.jsonl:1: The Bank of China grew .
    ORG         1  a.jsonl:2: China won .
`);
});

test("a name that is also a common word, or a part of a flat entity, is not inconsistent", async () => {
  const { inconsistentPhrases } = await summarizeCorpus(
    corpusOf(
      ["May left York", "PER=May", "LOC=York"],
      ["In May she saw New York", "LOC=New York"],
      ["By May she met Ana Lima"],
      ["Ana Lima spoke", "PER=Ana Lima"],
    ),
  );
  expect(inconsistentPhrases.worst.map(({ text }) => text)).toEqual(["Ana Lima"]);
});

test("an empty corpus has zeros, and no NaN", async () => {
  const summary = await summarizeCorpus([]);
  expect(summary.entityLengths).toEqual({ mean: 0, median: 0, p95: 0, max: 0 });
  expect(describeCorpus(summary)).toMatch(/^Documents {2}0\n/);
});

test("very deep nesting is counted in full and shown in brief", async () => {
  const depth = 20_000;
  const text = "a ".repeat(depth);
  const spans = Array.from({ length: depth }, (_, at) => ({ start: 0, end: 2 * at + 1, label: "X" }));
  const summary = await summarizeCorpus([{ text, spans }]);
  expect(summary.depths).toHaveLength(depth);
  expect(describeCorpus(summary)).toMatch(/\nto 20000 +19,990 /);
});
