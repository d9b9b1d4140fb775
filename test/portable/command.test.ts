// What differs between systems, tried through the command. These tests run on Linux, macOS and Windows alike.

import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { drugsIn, notes } from "../annotation/helpers.ts";
import { recordsOf, run, start } from "../cli/run.ts";
import { filesIn, folderOf, read } from "../jobs/folders.ts";
import { scratch } from "../training/tiny.ts";

const CORPUS = resolve("examples/news.jsonl");
const SENTENCE = "Maria Lopez left the Bank of China.";
const IS_WINDOWS = process.platform === "win32";

async function succeeding(args: string[], input?: string) {
  const result = await run(args, input);
  expect(result, result.stderr).toMatchObject({ status: 0 });
  return result;
}

async function listen(args: string[]) {
  const { child, ended, until } = start([...args, "--port", "0"]);
  let log = "";
  child.stderr.on("data", (text) => {
    log += text;
  });
  await until("stderr", /http:\/\/127\.0\.0\.1:\d+\D/);
  const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(log);
  // Wine cannot set the keep-alive time that `fetch` asks for.
  const ask = async (route: string, body?: object) => {
    const options = { agent: false, method: body ? "POST" : "GET", headers: { "content-type": "application/json" } };
    const [response] = await once(request(url + route, options).end(JSON.stringify(body)), "response");
    return { status: response.statusCode, body: await text(response) };
  };
  const post = async (route: string, body: object) => JSON.parse((await ask(route, body)).body);
  return { ask, post, kill: () => child.kill("SIGKILL") && ended };
}

test("the addon is the back end, and tags a pipe as WebAssembly does", async () => {
  expect((await succeeding(["--version"])).stdout).toMatch(/back end: native/);
  const [{ spans }] = recordsOf((await succeeding(["tag"], `${SENTENCE}\r\n`)).stdout);
  const { load } = await import("../../src/index.ts");
  const expected = await (await load("english", { backend: "wasm", threads: 1 })).tag(SENTENCE);
  expect(expected.map(({ text }) => text)).toContain("Bank of China");
  expect(spans).toEqual(expected.map((entity) => ({ ...entity, score: expect.closeTo(entity.score, 1) })));
});

test("a training on two threads is killed, goes on, and saves a model that has learnt", async () => {
  const model = scratch("mój model.laminer");
  const args = ["train", CORPUS, "-o", model, "--epochs", "6", "--threads", "2"];
  const first = start(args);
  await expect.poll(() => existsSync(`${model}.checkpoint`), { interval: 10, timeout: 100_000 }).toBe(true);
  first.child.kill("SIGKILL");
  await first.ended;
  expect((await succeeding(args)).stderr).toMatch(/Resuming after/);
  expect(existsSync(`${model}.checkpoint`)).toBe(false);
  const { stdout } = await succeeding(["eval", CORPUS, "--model", pathToFileURL(model).href, "--json"]);
  expect(JSON.parse(stdout).f1).toBeGreaterThan(0.7);
});

test("a folder job is killed, goes on, and is known again after its folders have moved", async () => {
  const names = Array.from({ length: 150 }, (_, at) => `in/${at % 3}/ž ${at}.txt`);
  const root = folderOf(Object.fromEntries(names.map((name) => [name, `${SENTENCE}\r\n`.repeat(20)])));
  const args = (root: string) => ["tag", join(root, "in"), "-o", join(root, "out"), "--threads", "2"];
  const first = start(args(root));
  await expect.poll(() => existsSync(join(root, "out/0/ž 0.txt.jsonl")), { interval: 5, timeout: 100_000 }).toBe(true);
  first.child.kill("SIGKILL");
  await first.ended;

  expect((await succeeding(args(root))).stderr).toMatch(/Skipped [1-9]/);
  expect(filesIn(join(root, "out"))).toHaveLength(names.length);
  expect(JSON.parse(read(root, "out/1/ž 1.txt.jsonl")).id).toBe("1/ž 1.txt");
  expect(read(root, "out/.laminer/manifest")).toContain('"path":"../in/1/ž 1.txt"');

  const moved = scratch("moved");
  renameSync(root, moved);
  writeFileSync(join(moved, names[1]), "Nothing.");
  expect((await succeeding(args(moved))).stderr).toMatch(/Tagging 1 of 150/);
  expect(JSON.parse(read(moved, "out/1/ž 1.txt.jsonl")).text).toBe("Nothing.");
});

test("two inputs whose names differ only in case are both written, or refused where the disk takes them for one", async () => {
  const root = folderOf({ "a/Notes.txt": "One.", "b/notes.txt": "Two." });
  const inputs = [join(root, "a/Notes.txt"), join(root, "b/notes.txt")];
  const { stderr } = await run(["tag", ...inputs, "--model", "patterns", "-o", `${join(root, "out")}/`, "--force"]);
  if (existsSync(join(root, "A"))) expect(stderr).toContain("would both be written");
  else expect(filesIn(join(root, "out"))).toHaveLength(2);
});

test("a folder is redacted, with its files' names and their line ends", async () => {
  const input = folderOf({ "staff/Maria Lopez.txt": `${SENTENCE}\r\nCall +44 20 7946 0958.\r\n` });
  const output = scratch("masked");
  await succeeding(["redact", input, "-o", output]);
  expect(filesIn(output)).toEqual([join("staff", "[PER].txt")]);
  expect(read(output, "staff/[PER].txt")).toMatch(/^\[PER\] left .*\r\nCall \[PHONE\]\.\r\n$/);
});

test("the server tags, redacts and serves its page", async () => {
  const { ask, post } = await listen(["serve", "--threads", "2"]);
  expect(JSON.stringify(await post("/v1/tag", { text: SENTENCE }))).toContain('"Bank of China"');
  expect(await post("/v1/redact", { text: "Call Maria Lopez on +44 20 7946 0958." })).toMatchObject({
    text: "Call [PER] on [PHONE].",
  });
  for (const path of ["/", "/app/main.js", "/kernels/kernels.wasm", "/kernels/relaxed.wasm"])
    expect((await ask(path)).status).toBe(200);
  expect((await ask("/..%5C..%5Cpackage.json")).status).toBe(404);
});

test("annotate keeps a second run out, and its answers outlast a kill", async () => {
  const input = folderOf(Object.fromEntries(notes(6).map((text, at) => [`ward/${at}.txt`, text])));
  const output = scratch("gold.jsonl");
  const args = ["annotate", input, "-o", output, "--labels", "DRUG", "--threads", "1"];
  for (const total of [2, 4]) {
    const { ask, post, kill } = await listen(args);
    expect((await ask("/")).status).toBe(200);
    for (let count = 0; count < 2; count++) {
      const { id, revision, text } = (await post("/api/next", { tab: "a" })).passage;
      await post("/api/answer", { tab: "a", id, revision, spans: drugsIn(text), labels: ["DRUG"] });
    }
    if (total === 2) expect((await run([...args, "--port", "0"])).stderr).toMatch(/Process \d+ is annotating/);
    await kill();
    const records = recordsOf(read(output));
    expect(records).toHaveLength(total);
    for (const { source, text } of records) expect(readFileSync(source, "utf8")).toBe(text);
  }
});

test("brat's folder has no file with a name that Windows keeps for a device", async () => {
  const lines = ["CON", "aux", "Ann", "ann"].map((id) => JSON.stringify({ id, text: id, spans: [] }));
  const output = scratch("brat");
  mkdirSync(output);
  await succeeding(["convert", "-", "--to", "brat", "-o", output], lines.join("\n"));
  const texts = readdirSync(output).filter((name) => name.endsWith(".txt"));
  expect(texts.map((name) => read(output, name)).sort()).toEqual(["Ann", "CON", "ann", "aux"]);
  expect(texts.filter((name) => /^(con|aux)\./i.test(name))).toEqual([]);
});

test("only on Windows, wildcards are expanded and a device's name is refused", async () => {
  const folder = folderOf({ "a.txt": "One.", "b.TXT": "Two.", "c.md": "Three." });
  const patterns = ["tag", "--model", "patterns"];
  const { stdout } = await run([...patterns, join(folder, "*.txt")]);
  expect(recordsOf(stdout).map(({ id }) => id)).toEqual(IS_WINDOWS ? ["a.txt", "b.TXT"] : []);
  const { stderr } = await run([...patterns, "--text", "One.", "-o", join(folder, "aux.jsonl")]);
  expect(stderr).toMatch(IS_WINDOWS ? /Windows allows no file named "aux.jsonl"/ : /^$/);
});

test("a reader that closes the pipe ends the command quietly", async () => {
  const { child, ended, until } = start(["convert", CORPUS, CORPUS, CORPUS, CORPUS, "--to", "conll"]);
  await until("stdout", /\n/);
  child.stdout.destroy();
  expect(await ended).toMatchObject({ status: 0, stderr: expect.not.stringContaining("error") });
});
