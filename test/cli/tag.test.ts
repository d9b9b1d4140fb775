import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { combine, load, readCorpus } from "../../src/index.ts";
import { bytesOf, collect, corpus, jsonLines, LEARNING, scratch, trainTiny } from "../training/tiny.ts";
import { expectRefusal, recordsOf, run, start } from "./run.ts";

const path = scratch("tiny.laminer");
const gold = scratch("gold.jsonl", jsonLines(corpus));
const tag = ["tag", "--model", path, "--threads", "1"];
const texts = corpus.map(({ text }) => text);
const { model } = await trainTiny(LEARNING);
await model.save(path);

test("--text gives the library's entities, counted in code points, and --labels adds up", async () => {
  const text = `😀\n\n${texts.join("\n\n")}`;
  const { status, stdout, stderr } = await run([...tag, "--text", text, "--labels", "PER,", "--labels", " LOC"]);
  expect([status, stderr]).toEqual([0, ""]);
  const expected = (await model.tag(text, { labels: ["PER", "LOC"] })).map(({ start, end, score, ...entity }) => {
    return { ...entity, start: start - 1, end: end - 1, score: expect.closeTo(score, 5) };
  });
  expect(new Set(expected.map(({ label }) => label)).size).toBe(2);
  expect(recordsOf(stdout)).toEqual([{ text, spans: expected }]);
});

test("each line is answered before the next is sent, empty ones too", async () => {
  const { child, ended, until } = start(tag);
  const lines = [texts[0], "", texts[1]];
  for (const [index, line] of lines.entries()) {
    child.stdin.write(`${line}\n`);
    await until("stdout", new RegExp(`^(.*\n){${index + 1}}`));
  }
  child.stdin.end();
  const { status, stdout } = await ended;
  expect(status).toBe(0);
  expect(recordsOf(stdout).map(({ text, spans }) => [text, spans.length > 0])).toEqual(
    lines.map((line) => [line, line !== ""]),
  );
});

test("a closed pipe ends it quietly, though the input stays open", async () => {
  const { child, ended, until } = start(tag);
  child.stdin.write(`${texts[0]}\n`);
  await until("stdout", /\n/);
  child.stdout.destroy();
  child.stdin.write(`${texts[1]}\n`);
  expect(await ended).toMatchObject({ status: 0, stderr: "" });
});

test("fields pass through exactly", async () => {
  const fields = '"id":1234567890123456789,"meta":{"n":1.0,"big":[1e400,null],"s":"é"},"constructor":0';
  const { stdout } = await run(tag, `{"text":"",${fields}}\n`);
  expect(stdout).toBe(`{${fields.replace(",", ',"text":"","spans":[],')}}\n`);
});

test("a bad line is an error after the lines before it, or is skipped when asked", async () => {
  const input = '{"text": "one"}\n{"text": "two", oops}\n{"text": 3}\n{"text": "four"}\n';
  const strict = await run(tag, input);
  expect(strict).toMatchObject({ status: 1, stderr: expect.stringMatching(/standard input:2: .*--skip-invalid/s) });
  expect(recordsOf(strict.stdout).map(({ text }) => text)).toEqual(["one"]);
  const lenient = await run([...tag, "--skip-invalid"], input);
  expect(lenient).toMatchObject({ status: 0, stderr: expect.stringContaining("Left out 2 invalid records") });
  expect(recordsOf(lenient.stdout).map(({ text }) => text)).toEqual(["one", "four"]);
});

test("neither the input, through a link, nor the model is overwritten", async () => {
  const link = scratch("link.jsonl");
  symlinkSync(gold, link);
  for (const output of [link, path]) await expectRefusal([...tag, gold, "-o", output], 2, /would be overwritten/);
  expect(readFileSync(gold, "utf8")).toBe(jsonLines(corpus));
  expect(readFileSync(path).equals(await bytesOf(model))).toBe(true);
});

test.each([
  ["tag", "SIGINT", tag],
  ["convert", "SIGTERM", ["convert", "-"]],
  ["convert to a folder", "SIGINT", ["convert", "-", "--to", "brat"]],
])("%s leaves nothing behind on %s", async (_, signal, args) => {
  const output = scratch("out");
  const { child, ended } = start([...args, "-o", output]);
  child.stdin.write(jsonLines(corpus));
  await expect.poll(() => readdirSync(dirname(output)), { timeout: 60_000 }).toHaveLength(1);
  child.kill(signal);
  expect((await ended).status).toBe(signal);
  expect(readdirSync(dirname(output))).toEqual([]);
});

test("a Ctrl-C that comes just as a temporary file is removed still stops the command", async () => {
  const interrupt = `const fs = require("node:fs");
    const { rmSync } = fs;
    fs.rmSync = (...args) => {
      fs.rmSync = rmSync;
      require("node:module").syncBuiltinESMExports();
      rmSync(...args);
      process.kill(process.pid, "SIGINT");
    };`;
  const output = scratch("out.jsonl");
  const { ended } = start([...tag, gold, "-o", output], ["--require", scratch("interrupt.cjs", interrupt)]);
  expect((await ended).status).toBe("SIGINT");
  expect(readdirSync(dirname(output))).toEqual([]);
});

test("eval scores a model as it scores that model's output", async () => {
  const output = scratch("tagged.jsonl");
  expect(await run([...tag, gold, "-o", output])).toEqual({ status: 0, stdout: "", stderr: "" });
  const scoresOf = async (...args) => {
    const { gold: count, predicted, correct, f1 } = JSON.parse((await run(["eval", gold, "--json", ...args])).stdout);
    return { count, predicted, correct, f1 };
  };
  const scores = await scoresOf("--model", path, "--threads", "1");
  expect(scores.count).toBe(corpus.flatMap(({ spans }) => spans).length);
  expect(scores.f1).toBeGreaterThan(0.3);
  expect(await scoresOf("--pred", output)).toEqual(scores);
});

test("inspect describes a model or a corpus", async () => {
  expect((await run(["inspect", path])).stdout).toMatch(/seq2seq.*LOC, ORG, PER.*hidden=16.*32 documents.*16 epochs/s);
  expect(JSON.parse((await run(["inspect", gold, "--json"])).stdout)).toMatchObject(model.info.card.data);
});

test.each([
  [2, /unknown command 'tga'/, ["tga"]],
  [2, /must be a number/, [...tag, "--min-score", "0,5"]],
  [2, /no label "GPE"/, [...tag, "--text", "a", "--labels", "GPE"]],
  [2, /not both/, [...tag, gold, "--text", "a"]],
  [2, /one model at a time/, ["inspect", gold, path]],
  [1, /absent\.txt: cannot be read/, [...tag, scratch("absent.txt")]],
  [1, /gold\.jsonl: this is not a Laminer model/, ["tag", "--model", gold, "--text", "a"]],
])("status %i and %s", (status, message, args) => expectRefusal(args, status, message));

test("--help is no error", async () => {
  expect(await run(["tag", "--help"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("--flat"),
    stderr: "",
  });
});

test("a repeated --model, --threshold and --keep-spans give what the library does, on any number of threads", async () => {
  const small = "test/fixtures/version-1/span.laminer";
  const documents = await readCorpus("examples/news.jsonl");
  const tagger = combine([await load("english", { threads: 1 }), await load(small, { threads: 1 })]);
  const expected = await collect(tagger.tagAll(documents, { threshold: 0.05, keepSpans: true }));
  const flags = ["-m", "english", "-m", small, "--threshold", "0.05", "--keep-spans", "--threads", "2"];
  const tagged = await readCorpus(scratch("a.jsonl", (await run(["tag", "examples/news.jsonl", ...flags])).stdout));
  const ranges = ({ spans }) => spans.map(({ start, end, label }) => [start, end, label]);
  expect(tagged.map(ranges)).toEqual(expected.map(ranges));
  expect(tagged.flatMap(ranges).length).toBeGreaterThan(documents.flatMap(ranges).length);
});
