import { beforeAll, describe, expect, test } from "vitest";
import { evaluate, load, NameList, readCorpus, train, writeCorpus } from "../../src/index.ts";
import { bestConsistentSet } from "../../src/models/span/consistent-set.ts";
import { learnOverlap } from "../../src/text/overlap.ts";
import { mergeCopies } from "../../src/training/copies.ts";
import { prepareCorpus } from "../../src/training/corpus.ts";
import { corpus, LEARNING, news, scratch, trainTiny } from "./tiny.ts";

const SPAN = { arch: "span", ...LEARNING };
const only = (documents, labels, annotated = labels) =>
  documents.map((each) => ({ ...each, spans: each.spans.filter(({ label }) => labels.includes(label)), annotated }));
const partly = (documents) => documents.map((each) => ({ ...each, annotated: "partly" }));
const inFile = (file, documents) => documents.map((each, at) => ({ ...each, place: { file, line: at + 1 } }));
const named = (entities) => entities.map(({ label, text }) => `${label} ${text}`);

async function prepare(documents, options = {}) {
  const notices = [];
  const all = { dev: "none", seed: 1, architecture: "span", coverage: 0.25, passageWords: 0, ...options };
  return { ...(await prepareCorpus(documents, all, (message) => notices.push(message))), notices: notices.join("\n") };
}

test("two corpora with different labels teach each other's, where as complete ones they would deny them", async () => {
  const [first, second] = [news.slice(0, 50), news.slice(50, 100)];
  const recallOf = async (annotated) => {
    const { model } = await trainTiny(SPAN, [...only(first, ["PER"], annotated), ...only(second, ["LOC"], annotated)]);
    return (await evaluate(model, [...only(first, ["LOC"]), ...only(second, ["PER"])])).recall;
  };
  expect(await recallOf(undefined)).toBeGreaterThan((await recallOf(true)) + 0.2);
});

test("a complete corpus that lacks another's common label is reported, with the flag", async () => {
  const noticesOf = async (first, second) =>
    (await prepare([...inFile("a.jsonl", first), ...inFile("b.jsonl", second)])).notices;
  const [first, second] = [news.slice(0, 50), news.slice(50, 100)];
  expect(await noticesOf(first, only(second, ["PER", "ORG"], true))).toMatch(
    /b\.jsonl has no LOC.*--annotated own-labels/,
  );
  expect(await noticesOf(first, second)).not.toContain("own-labels");
  expect(await noticesOf(first, only(second, ["PER", "ORG"]))).not.toContain("own-labels");
  expect(await noticesOf(first, only(second.slice(0, 3), ["PER"], true))).not.toContain("own-labels");
});

test("a label is free where nobody looked, and under the prior where it is partly marked or never searched for", async () => {
  const [{ text, spans }] = news.filter((each) =>
    ["PER", "LOC", "ORG"].every((label) => each.spans.some((span) => span.label === label)),
  );
  const kept = spans.filter(({ label }) => ["PER", "LOC", "ORG"].includes(label));
  const documents = [["PER"], ["LOC"], "partly"].map((annotated, at) => ({
    text: text + " ".repeat(at),
    spans: kept,
    annotated,
  }));
  const { sentences } = await prepare(documents);
  expect([...new Set(sentences.map(({ unmarked }) => unmarked))].map((each) => Object.fromEntries(each))).toEqual([
    { LOC: 1, ORG: 0.75 },
    { PER: 1, ORG: 0.75 },
    { PER: 0.75, LOC: 0.75, ORG: 0.75 },
  ]);
});

test.each(["seq2seq", "lstm-crf", "mgner"])("%s refuses it, and names the flag", async (architecture) => {
  await expect(prepare(inFile("a.jsonl", partly(corpus)), { architecture })).rejects.toThrow(
    /^a\.jsonl:1: .*--annotated fully/,
  );
  await expect(prepare(only(corpus, ["PER"]), { architecture })).resolves.toMatchObject({ labels: ["PER"] });
});

test("a model of partly marked flat names gives the outer of two, though it is surer of the inner", () => {
  const [inner, outer] = [
    { start: 1, end: 2, label: "A", score: 0.9 },
    { start: 0, end: 2, label: "A", score: 0.5 },
  ];
  const chosen = (unmarked) => bestConsistentSet([inner, outer], 0.35, learnOverlap([{ spans: [inner], unmarked }]));
  expect([chosen(new Map([["A", 0.85]])), chosen(new Map([["A", 1]])), chosen(undefined)]).toEqual([
    [outer],
    [inner],
    [inner],
  ]);
});

test("a model of a list's nested matches gives no part of a name that name's label, but keeps what a person marked", async () => {
  const list = new NameList([
    ["Ada Byron Trust", "ORG"],
    ["Ada Byron", "PER"],
    ["Ada", "PER"],
  ]);
  const path = scratch("matches.jsonl");
  await writeCorpus(list.tagAll(["She met the Ada Byron Trust."]), path);
  const matches = await readCorpus(path);
  const byHand = matches.map((each) => ({ ...each, spans: each.spans.map(({ score, ...span }) => span) }));
  const lengthsOf = async (documents) => {
    const { sentences } = await prepare(documents);
    const candidates = sentences[0].spans.map((span) => ({ ...span, score: 0.9 }));
    return bestConsistentSet(candidates, 0.35, learnOverlap(sentences)).map(({ start, end }) => end - start);
  };
  expect([await lengthsOf(matches), await lengthsOf(byHand)]).toEqual([
    [3, 2],
    [3, 2, 1],
  ]);
});

describe("the dev set", () => {
  test("chooses nothing if it is partly annotated, or was not searched for a label", async () => {
    expect(await prepare(corpus, { dev: news })).toMatchObject({ devChooses: true });
    for (const dev of [partly(news), only(news, ["PER"])]) {
      expect(await prepare(corpus, { dev })).toMatchObject({
        devChooses: false,
        notices: expect.stringContaining("chooses neither"),
      });
    }
  });

  test("is held out of what can judge a model", async () => {
    expect((await prepare(partly(news), { dev: undefined })).dev).toEqual([]);
    const { dev } = await prepare([...partly(news.slice(40)), ...news.slice(0, 40)], { dev: undefined });
    expect(dev.map(({ annotated }) => annotated)).toEqual(Array(4).fill(undefined));
  });

  test("leaves no score in the card that counts only right answers", async () => {
    const { model } = await trainTiny({ arch: "span", dev: partly(news.slice(40, 60)) });
    expect(model.info.card.dev).toBeUndefined();
  });
});

describe("copies of a text", () => {
  const text = "Ada left Peru.";
  const [ada, peru] = [
    { start: 0, end: 3, label: "PER" },
    { start: 9, end: 13, label: "LOC" },
  ];
  const other = (span) => ({ text: `Bob left Cuba. ${span.label}`, spans: [span] });
  function merge(...documents) {
    const notices = [];
    return {
      documents: mergeCopies(documents.flat(), "training", (message) => notices.push(message)),
      notices: notices.join("\n"),
    };
  }

  test.each([
    [["PER"], ["LOC"], ["PER", "LOC"]],
    [["PER"], "partly", ["PER"]],
    ["partly", "partly", "partly"],
    [true, true, true],
  ])("that are annotated %j and %j become one", (first, second, annotated) => {
    const { documents } = merge(
      inFile("a.jsonl", [{ text, spans: [ada], annotated: first }, other(ada)]),
      inFile("b.jsonl", [{ text, spans: [peru], annotated: second }, other(peru)]),
    );
    expect(documents.filter((each) => each.text === text)).toMatchObject([{ spans: [ada, peru], annotated }]);
  });

  test("that contradict each other stay, and both places are named", () => {
    const { documents, notices } = merge(
      inFile("a.jsonl", [other(ada), { text, spans: [ada, peru] }]),
      inFile("b.jsonl", [{ text, spans: [ada] }, other(peru)]),
    );
    expect(documents).toHaveLength(4);
    expect(notices).toContain('a.jsonl:2 marks "Peru" as LOC, and b.jsonl:1 does not.');
  });

  test("with different labels contradict each other if both files have both", () => {
    const { notices } = merge(
      inFile("a.jsonl", [{ text, spans: [ada] }, other(peru)]),
      inFile("b.jsonl", [{ text, spans: [peru] }, other(ada)]),
    );
    expect(notices).toContain('a.jsonl:1 marks "Ada" as PER, and b.jsonl:1 does not.');
  });

  test("in one file become one if they share no label and no place", () => {
    const copies = (...spans) => spans.map((each) => ({ text, spans: each }));
    expect(merge(inFile("a.jsonl", copies([ada], [peru]))).documents).toMatchObject([{ spans: [ada, peru] }]);
    for (const second of [[{ ...ada, label: "LOC" }], [{ ...peru, label: "PER" }], []]) {
      expect(merge(inFile("a.jsonl", copies([ada], second))).notices).toContain(
        'a.jsonl:1 marks "Ada" as PER, and a.jsonl:2',
      );
    }
  });

  test("that are alike stay, without a word", () => {
    const copies = [
      { text, spans: [ada] },
      { text, spans: [ada] },
    ];
    expect(merge(copies)).toEqual({ documents: copies, notices: "" });
  });
});

describe("adding labels", () => {
  const drugs = ["aspirin", "ibuprofen", "warfarin", "metformin", "insulin", "codeine", "morphine"].map((drug, at) => ({
    text: `Patient ${at} takes ${drug} daily.`,
    spans: [{ start: 16, end: 16 + drug.length, label: "DRUG" }],
  }));
  const QUICK = { dev: "none", threads: 1 };

  test("the English model learns one from sentences with no name, and keeps its own", async () => {
    const trained = await train(drugs, { ...QUICK, init: "english", addLabels: true, epochs: 30 });
    const model = await load(await trained.toBytes());
    expect(model.info.labels).toEqual(["DRUG", "LOC", "MISC", "ORG", "PER"]);
    expect(model.info.card.data.sentences).toBe(drugs.length);
    expect(named(await model.tag("Patient 9 takes heparin daily."))).toEqual(["DRUG heparin"]);
    const text = "The minister and her staff met Maria Lopez of the Bank of China in Peru.";
    expect(named(await model.tag(text))).toEqual(["PER Maria Lopez", "ORG Bank of China", "LOC China", "LOC Peru"]);
  });

  test("without the option, it says which labels go, and takes no common word for the new one", async () => {
    const notices = [];
    const onProgress = ({ kind, message }) => kind === "notice" && notices.push(message);
    const model = await train(drugs, { ...QUICK, init: "english", onProgress });
    expect(notices.join()).toMatch(/lacks: LOC, MISC, ORG, PER\. Pass --add-labels/);
    expect(await model.tag("The minister and her staff were met by the mayor.")).toEqual([]);
  });

  test("old data beside the new is not taken to deny the new label, nor the new the old", async () => {
    const { model } = await trainTiny({ arch: "span" });
    const given = [...inFile("old.jsonl", only(corpus, ["PER"], true)), ...inFile("new.jsonl", drugs)];
    const { documents } = await prepare(given, { extended: model.model.description });
    expect([documents[0].annotated, documents.at(-1).annotated]).toEqual([["PER"], ["DRUG"]]);
  });

  test("a text that two files share does not make either deny the other's label", async () => {
    const { model } = await trainTiny({ arch: "span" });
    const patient = { start: 0, end: 9, label: "PER" };
    const old = drugs.slice(0, 3).map(({ text }) => ({ text, spans: [patient] }));
    const given = [...inFile("old.jsonl", old), ...inFile("new.jsonl", drugs.slice(2, 4))];
    const { documents } = await prepare(given, { extended: model.model.description });
    expect(documents.map(({ annotated }) => annotated)).toEqual([["PER"], ["PER"], ["PER", "DRUG"], ["DRUG"]]);
  });

  describe("to a model that gives a span two labels", () => {
    const marked = (start, end, ...labels) =>
      drugs.map(({ text }) => ({ text, spans: labels.map((label) => ({ start, end, label })) }));
    // At the tiny models' usual rate, half of all seeds never learn the new label.
    const gently = { ...SPAN, settings: { ...SPAN.settings, learningRate: 0.01 } };
    let init: Uint8Array;
    beforeAll(async () => {
      init = await (await trainTiny({ ...gently, epochs: 30 }, marked(0, 9, "PER", "ROLE"))).model.toBytes();
    });

    test.each([
      ["neither", drugs],
      ["one", drugs.map((each) => ({ ...each, spans: [{ start: 0, end: 9, label: "PER" }, ...each.spans] }))],
    ])("keeps both where the data marks %s", async (_, documents) => {
      const { model } = await trainTiny({ ...gently, epochs: 40, init, addLabels: true }, documents);
      expect(named(await model.tag(drugs[0].text))).toEqual(["PER Patient 0", "ROLE Patient 0", "DRUG aspirin"]);
    });

    test("keeps its threshold, unless another is set", async () => {
      const thresholdOf = async (settings) =>
        (await trainTiny({ arch: "span", init, addLabels: true, settings }, drugs)).model.model.network.threshold;
      expect(await thresholdOf({})).toBeCloseTo(0.25);
      expect(await thresholdOf({ threshold: 0.6 })).toBeCloseTo(0.6);
    });
  });

  test("it needs a span model to start from", async () => {
    await expect(train(drugs, { addLabels: true })).rejects.toThrow(/name one with --init/);
    const init = await (await trainTiny()).model.toBytes();
    await expect(train(drugs, { init, addLabels: true })).rejects.toThrow(/needs a span model.*--keep-spans/);
  });
});

test("training goes on briefly from a model that knows most of the data, and holds none of it out", async () => {
  const init = await (await trainTiny({ ...SPAN, epochs: 30 })).model.toBytes();
  const run = (documents) =>
    trainTiny({ arch: "span", init, epochs: undefined, dev: undefined, settings: LEARNING.settings }, documents);
  const continued = await run(news.slice(0, 34));
  expect(continued.model.info.card).toMatchObject({ recipe: { epochs: 15 }, data: { documents: 34 } });
  expect(continued.notices).toMatch(/on this data already/);
  expect((await run(news.slice(34, 54))).model.info.card.recipe.epochs).toBe(60);
});
