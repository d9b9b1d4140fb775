import { describe, expect, test } from "vitest";
import { DataError, UsageError } from "../../src/errors.ts";
import { prepareCorpus } from "../../src/training/corpus.ts";
import { news, tokenized } from "./tiny.ts";

const annotated = news.filter(({ spans }) => spans.length > 0);
const empty = { text: "Nothing happened today.", spans: [] };

async function prepare(documents, dev?, seed = 1) {
  const notices = [];
  return {
    ...(await prepareCorpus(
      documents,
      { dev, seed, architecture: "span", coverage: 0.15, passageWords: 0 },
      (message) => notices.push(message),
    )),
    notices: notices.join("\n"),
  };
}

const entitiesOf = (documents) =>
  documents.flatMap(({ text, spans }) => spans.map(({ start, end, label }) => label + text.slice(start, end))).sort();

function joined(documents) {
  const whole = { text: "", spans: [] };
  for (const { text, spans } of documents) {
    const shift = whole.text.length;
    for (const { start, end, label } of spans) whole.spans.push({ start: start + shift, end: end + shift, label });
    whole.text += `${text}\n\n`;
  }
  return whole;
}

describe("with no dev set", () => {
  test("a tenth of the documents is held out, by the seed, and that is said", async () => {
    const given = annotated.slice(0, 100);
    const { documents, dev, notices } = await prepare(given);
    expect([documents.length, dev.length]).toEqual([90, 10]);
    expect(new Set([...documents, ...dev])).toEqual(new Set(given));
    expect(notices).toContain("held out 10 of 100 documents");
    expect((await prepare(given)).dev).toEqual(dev);
    expect(await prepare(given, undefined, 2).dev).not.toEqual(dev);
  });

  test("single sentences are held out with their neighbours, until there are 2,000 entities", async () => {
    const spans = [0, 2, 4, 6, 8].map((start) => ({ start, end: start + 1, label: "A" }));
    const given = Array.from({ length: 6000 }, (_, at) => ({ text: `a b c d e ${at}`, spans }));
    const held = (await prepare(given)).dev.map(({ text }) => Number(text.slice(10)));
    expect(held).toHaveLength(400);
    const firsts = held.filter((at) => !held.includes(at - 1));
    expect(firsts.length).toBeGreaterThan(8);
    expect(firsts.length).toBeLessThan(15);
  });

  test("one long document is divided by sentences, and no entity is lost", async () => {
    const whole = joined(annotated.slice(0, 40));
    const { documents, dev, notices } = await prepare([whole]);
    expect(notices).toContain("held out 4 of 40 sentences");
    expect(entitiesOf([...documents, ...dev])).toEqual(entitiesOf([whole]));
  });

  test("neither a label's only example nor most of the text is held out", async () => {
    const rare = { text: "It is Tuesday.", spans: [{ start: 6, end: 13, label: "DAY" }] };
    const long = joined(annotated.slice(10, 40));
    for (let seed = 0; seed < 25; seed++) {
      const { documents, dev } = await prepare([rare, long, ...annotated.slice(0, 8)], undefined, seed);
      expect(documents.slice(0, 2)).toEqual([rare, long]);
      expect(dev).toHaveLength(1);
    }
  });

  test("a few entities do not choose the epoch, and a few sentences are all trained on", async () => {
    expect((await prepare(annotated.slice(0, 20))).devChooses).toBe(false);
    expect((await prepare(annotated)).devChooses).toBe(true);
    const { documents, dev, notices } = await prepare(annotated.slice(0, 3));
    expect([documents.length, dev.length]).toEqual([3, 0]);
    expect(notices).toContain("too little data");
  });
});

test("with dev none, everything is trained on", async () => {
  expect(await prepare(annotated, "none")).toMatchObject({ documents: annotated, dev: [], notices: "" });
});

test("documents that nobody has annotated stay out of both sets, and are counted", async () => {
  const untouched = { ...annotated[9], annotated: false };
  const { documents, dev, notices } = await prepare([annotated[0], untouched, untouched], [untouched, annotated[1]]);
  expect([documents, dev]).toEqual([[annotated[0]], [annotated[1]]]);
  expect(notices).toMatch(/training data, as not yet annotated: 2 documents.*dev data, as not yet annotated: 1 doc/s);
});

test.each([
  ["raw text", [...annotated.slice(0, 3), empty], true],
  ["a tokenised corpus", [...annotated.slice(0, 3), empty].map((each) => tokenized(each)), false],
  ["a tokenised corpus that is mostly empty", [annotated[0], empty, empty].map((each) => tokenized(each)), true],
])("documents with no span are kept and counted in %s", async (_, given, advised) => {
  const { documents, notices } = await prepare(given, "none");
  expect(documents).toEqual(given);
  expect(notices).toMatch(/\d documents? with no span/);
  expect(notices.includes("--skip-empty")).toBe(advised);
});

test("dev labels that cannot be learnt are pointed out", async () => {
  const dev = [{ text: "Ada came.", spans: [{ start: 0, end: 3, label: "PERSON" }] }];
  expect((await prepare(annotated.slice(0, 9), dev)).notices).toMatch(/1 label that the training data lacks.*"PERSON"/);
});

test("data with no entities is refused, by its role and file", async () => {
  const read = [{ ...empty, place: { file: "a.jsonl", line: 1 } }];
  await expect(prepare(read)).rejects.toThrow(/^a\.jsonl: the training data has no entities/);
  await expect(prepare([])).rejects.toThrow(DataError);
  await expect(prepare(annotated, read)).rejects.toThrow(/dev data has no entities/);
  await expect(prepare(annotated, "dev.jsonl")).rejects.toThrow(UsageError);
});

test.each([
  [{ text: "Ada", spans: [{ start: 0, end: 9, label: "PER" }] }, "span 0–9 is empty or outside its text"],
  [{ text: "Ada", spans: [{ start: "0", end: 3, label: "PER" }] }, "span 0–3"],
  [{ text: "A a", spans: [{ start: 1, end: 2, label: "PER" }] }, "only white space"],
  [{ text: "Ada", spans: [{ start: 0, end: 3 }] }, "no label"],
  [{ text: "Ada", spans: [null] }, "must be an object"],
  [{ text: "Ada", spans: [[0, 3, "PER"]] }, "must be an object"],
  [{ text: "Ada" }, "no `spans` list"],
  [{ text: "Ada", spans: [], sentences: null }, "lists of tokens"],
  [{ text: "Ada", spans: [], sentences: [["Ada"]] }, "lists of tokens"],
  [{ text: "Ada", spans: [], sentences: [{ start: 0, end: 3 }] }, "lists of tokens"],
  [{ text: "Ada", spans: [], sentences: [[{ start: 0, end: 4 }]] }, "token 0–4"],
  [null, "no `text`"],
])("the document %j is refused by its number", async (document, problem) => {
  const attempt = prepare([annotated[0], document]);
  await expect(attempt).rejects.toThrow(DataError);
  await expect(attempt).rejects.toThrow(/^document 2: /);
  await expect(attempt).rejects.toThrow(problem);
});
