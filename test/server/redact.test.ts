import { Validator } from "@cfworker/json-schema";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { NameList, redactText } from "../../dist/index.js";
import { run } from "../cli/run.ts";
import { scratch } from "../training/tiny.ts";
import { inProcess } from "./in-process.ts";
import { refusal, serve } from "./serve.ts";

const server = await serve([]);
afterAll(() => server.stop());
const redact = (body, at = server) => at.post("/v1/redact", body);

const text =
  "😀 Yesterday Amber Stone wrote from amber@example.org to Peter Novak (Петр Новак).\n\nStone\n\n" +
  "<p>Call <b>Novak</b> on +44 20 7946 0958 before 3 March 2025, and take 20 mg.</p>";
const RUSSIAN = "Вчера Мария Лопес приехала в Москву и встретилась с друзьями.";

describe("with no model named", () => {
  test("it masks what the command does: names, their repeats, personal data and words in another script", async () => {
    const { body } = await redact({ text, id: 7 });
    expect([body.id, `${body.text}\n`]).toEqual([7, (await run(["redact", "--text", text])).stdout]);
    expect(body.text).not.toMatch(/amber|stone|novak|Петр|7946|March/i);
    expect(body.text).toMatch(
      /^😀 Yesterday \[PER\] wrote from \[EMAIL\].*<b>\[PER\]<\/b> on \[PHONE\] before \[DATE\]/s,
    );
  });

  test.each([
    { mask: "[{label}_{n}]" },
    { mask: "" },
    { repeats: false, threshold: 0.99 },
    { labels: ["PHONE", "PER"] },
    { minScore: 1 },
  ])("it takes the library's options: %j", async (options) => {
    const { body } = await redact({ text, flat: true, ...options });
    expect(body.text).toBe(await redactText(text, options));
    expect(body.text).not.toBe(await redactText(text));
  });

  test("its spans lie over the masks", async () => {
    for (const offsets of ["code-points", "utf-16"]) {
      const { body } = await redact({ text, offsets });
      const units = offsets === "utf-16" ? body.text.split("") : [...body.text];
      expect(body.spans.map(({ start, end }) => units.slice(start, end).join(""))).toEqual(body.text.match(/\[\w+\]/g));
    }
  });

  test("each of many texts has its own pseudonyms", async () => {
    const texts = ["Maria Lopez met Peter Novak. Lopez left.", "", "Peter Novak left."];
    expect((await redact({ texts, mask: "{label}{n}" })).body.documents.map(({ text }) => text)).toEqual([
      "PER1 met PER2. PER1 left.",
      "",
      "PER1 left.",
    ]);
  });

  test("a long text, which is masked on a thread of its own, gives the same", async () => {
    const [long, mask] = [`${text}<!--${" ".repeat(100_000)}Novak -->${text}`, "[{label}_{n}]"];
    expect((await redact({ text: long, mask })).body.text).toBe(await redactText(long, { mask }));
  });

  test("a text that the model cannot read is refused", async () => {
    expect(await redact({ texts: [text, RUSSIAN] })).toMatchObject(refusal(422, /^texts\[1\]: .*script.*--model/));
  });

  test("the playground is told that it may leave the model out", async () => {
    expect((await server.call("/playground.json")).body).toEqual({ server: true, english: true });
  });
});

test("a model that is named works alone, as in the command", async () => {
  const { stdout } = await run(["redact", "--text", text, "--model", "english"]);
  expect(`${(await redact({ text, model: "english" })).body.text}\n`).toBe(stdout);
  expect(stdout).toContain("7946");
});

test.each([
  [["--pattern", "DOSE=\\d+ mg"], /\[PER\].*\[PHONE\].*\[DOSE\]/s],
  [["--model", "patterns"], /Amber.*\[PHONE\]/s],
  [["--names", scratch("staff.csv", "Peter Novak,PER\n")], /Amber.*<b>\[PER\].*7946/s],
])("a server with %j masks what the command does with those flags", async (flags, expected) => {
  const own = await serve(flags);
  onTestFinished(() => own.stop());
  const { body } = await redact({ text }, own);
  expect(`${body.text}\n`).toBe((await run(["redact", "--text", text, ...flags])).stdout);
  expect(body.text).toMatch(expected);
});

test("a long text's markup, which is read on a thread of its own, gives the library's names", async () => {
  const tagger = new NameList([["Bank of China", "ORG"]]);
  const at = await inProcess({ local: [{ name: "names", tagger, version: "1" }] });
  const page = '😀 <a title="Bank of China">Bank&nbsp;of <b>Chi\u00adna</b></a>, and more. '.repeat(1500);
  const expected = await tagger.tag(page);
  expect([page.length > 100_000, expected.length]).toEqual([true, 3000]);
  expect((await at.post("/v1/tag", { text: page, offsets: "utf-16" })).body.spans).toEqual(expected);
  const body = new URLSearchParams({ data: page, output: "vertical" });
  const short = await at.call(`/tokenize?${new URLSearchParams({ data: page.slice(0, 69), output: "vertical" })}`);
  const words = ({ body }) => body.result.replace(/\n+/g, " ");
  expect(words(await at.call("/tokenize", { method: "POST", body }))).toBe(words(short).repeat(1500));
});

test("the OpenAPI document fits what is taken and what is answered", async () => {
  const { schemas } = (await server.call("/openapi.json")).body.components;
  const $defs = JSON.parse(JSON.stringify(schemas).replaceAll("components/schemas", "$defs"));
  const fits = (value, name) => new Validator({ ...$defs[name], $defs }, "2020-12").validate(value).valid;
  const taken = [{}, { labels: ["PHONE"] }, { model: "english", labels: ["PER"] }, { mask: "😀".repeat(100) }];
  const refused = [{ model: "english", labels: ["PHONE"] }, { labels: ["MONEY"] }, { mask: "x".repeat(101) }];
  for (const options of [...taken, ...refused, { pattern: "A=a+" }]) {
    const [{ status, body }, isTaken] = [await redact({ text, ...options }), taken.includes(options)];
    expect([options, status, fits({ text, ...options }, "OneTextToMask")]).toEqual([
      options,
      isTaken ? 200 : 400,
      isTaken,
    ]);
    expect(fits(body, isTaken ? "MaskedDocument" : "Error")).toBe(true);
  }
  expect(fits((await redact({ texts: [text] })).body, "MaskedDocuments")).toBe(true);
});

test("no error and no line of the log holds any of the text", async () => {
  const bodies = [
    "Lopez",
    "Maria Lopez left the Bank of China.",
    '{"text": Lopez}',
    '{"text": "Lopez',
    '{"text": "Lopez\n"}',
    '{"text": "\\Lopez"}',
    '{"text": ""} Lopez',
    `{"text": "${" ".repeat(70_000)}" Lopez}`,
    ...["Lopez", ["Lopez"], { Lopez: 1 }, { text: ["Lopez"] }, { texts: "Lopez" }, { text: `Lopez ${RUSSIAN}` }].map(
      (body) => JSON.stringify(body),
    ),
    ...[
      { Lopez: 1 },
      { model: "Lopez" },
      { labels: ["Lopez"] },
      { id: { Lopez: 1 } },
      { mask: "Lopez".repeat(50) },
    ].map((fields) => JSON.stringify({ text: "", ...fields })),
  ];
  for (const body of bodies) {
    const answer = await server.call("/v1/redact", { method: "POST", body });
    expect(answer.body.error.message).not.toMatch(/Lop|opez|Maria|'L'|Мария/);
  }
  expect((await server.stop("SIGTERM")).output).toMatch(/^Serving english at \S+\nStopping[^\n]*\n$/);
});
