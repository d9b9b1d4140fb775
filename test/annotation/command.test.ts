import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { expectRefusal, MAIN, run } from "../cli/run.ts";
import { drugsIn, newFolder, notes, recordsIn } from "./helpers.ts";

function project(count = 40) {
  const folder = newFolder();
  const [input, output] = [join(folder, "notes"), join(folder, "gold.jsonl")];
  mkdirSync(input);
  for (const [index, text] of notes(count).entries()) writeFileSync(join(input, `${index}.txt`), `😀 ${text}\n`);
  return { folder, input, output, args: [input, "-o", output, "--labels", "DRUG"] };
}

/** `shell` runs first, in the shell that becomes the command. */
async function serve(args, { env, shell } = {}) {
  const command = [process.execPath, MAIN, "annotate", ...args, "--port", "0", "--threads", "1"];
  const [program, ...rest] = shell ? ["sh", "-c", `${shell}; exec "$@"`, "sh", ...command] : command;
  const child = spawn(program, rest, { env: { ...process.env, ...env } });
  onTestFinished(() => void child.kill("SIGKILL"));
  let log = "";
  const ended = once(child, "close").then(([status]) => ({ status, log }));
  const url = await new Promise((resolve, reject) => {
    child.stderr.on("data", (text) => {
      log += text;
      const found = / at (http:\S+)\n/.exec(log);
      if (found) resolve(found[1]);
    });
    ended.then(() => reject(new Error(log)));
  });
  const post = async (route, body) => {
    const response = await fetch(`${url}/api/${route}`, { method: "POST", body: JSON.stringify(body) });
    return { code: response.status, ...(await response.json()) };
  };
  async function answerNext() {
    const { id, revision, text } = (await post("next", { tab: "a" })).passage;
    return { id, ...(await post("answer", { tab: "a", id, revision, spans: drugsIn(text), labels: ["DRUG"] })) };
  }
  const stop = (signal) => child.kill(signal) && ended;
  return { url, post, answerNext, stop, status: async () => (await fetch(`${url}/api/status`)).json() };
}

test("answers outlast a kill, the worker learns from them, and train reads them", async () => {
  const { input, output, folder, args } = project();
  const first = await serve(args);
  for (let count = 0; count < 12; count++) await first.answerNext();
  await expectRefusal(["annotate", ...args], 2, /Process \d+ is annotating into .*gold.jsonl too/);
  await first.stop("SIGKILL");
  const records = recordsIn(output);
  expect(records).toHaveLength(12);
  for (const { source, offset, text } of records)
    expect([readFileSync(source, "utf8"), offset]).toEqual([`${text}\n`, 0]);

  const second = await serve(args);
  await expect.poll(async () => (await second.status()).learner, { timeout: 100_000 }).toMatchObject({ learnt: 12 });
  const [{ id }] = (await second.post("search", { query: "was given" })).items;
  await expect
    .poll(() => second.post("passage", { id }), { timeout: 20_000 })
    .toMatchObject({ suggestions: [{ by: "model" }] });
  expect(await second.post("model", {})).toMatchObject({ code: 200, path: join(folder, "gold.laminer") });
  expect(await second.stop("SIGINT")).toEqual({
    status: 0,
    log: expect.stringMatching(/12 of them.*holds 12 passages/s),
  });
  expect(readdirSync(input)).toHaveLength(40);
  expect((await run(["train", output, "-o", join(folder, "m.laminer"), "--epochs", "1", "--dev", "none"])).status).toBe(
    0,
  );
});

test.runIf(process.platform !== "win32")(
  "an answer that does not fit on the disk is refused, and the file stays whole",
  async () => {
    const { output, args } = project();
    const { answerNext, status, post } = await serve(args, { shell: "ulimit -f 2" });
    let [saved, reply] = [0, await answerNext()];
    for (; reply.code === 200; reply = await answerNext()) saved++;
    expect(reply).toMatchObject({ code: 507, error: { message: expect.stringMatching(/Cannot write .*gold.jsonl/) } });
    expect(saved).toBeGreaterThan(2);
    expect([recordsIn(output).length, (await status()).passages.confirmed]).toEqual([saved, saved]);
    expect((await post("next", { tab: "a" })).passage.id).toBe(reply.id);
  },
);

test("an output inside the input's folder is not read as input, and a list names the labels", async () => {
  const { input, folder } = project(4);
  writeFileSync(join(folder, "drugs.txt"), "aspirin\nwarfarin\nheparin\ninsulin\nibuprofen\nmetformin\n");
  const args = [input, "-o", join(input, "gold.jsonl"), "--names", `DRUG=${join(folder, "drugs.txt")}`];
  const first = await serve(args);
  expect((await first.post("next", { tab: "a" })).passage.suggestions).toMatchObject([{ label: "DRUG", by: "tagger" }]);
  await first.answerNext();
  await first.stop("SIGTERM");
  expect(await (await serve(args)).status()).toMatchObject({ passages: { total: 4, confirmed: 1 }, notices: [] });
});

test("Ctrl-C ends a resumed session in order, also after the answers were written anew", async () => {
  const { args } = project(4);
  for (const _session of [1, 2]) {
    const { answerNext, post, stop } = await serve(args);
    const { id } = await answerNext();
    const { revision } = await post("passage", { id });
    expect((await post("answer", { tab: "a", id, revision, spans: [], labels: ["DRUG"] })).code).toBe(200);
    expect((await stop("SIGINT")).status).toBe(0);
  }
});

test("a tagger's label that was removed stays so, and another output's corrected corpus is read", async () => {
  const { input } = project(2);
  for (const name of ["batch-1", "batch-2"])
    writeFileSync(join(input, `${name}.corrected.jsonl`), `{"text":"${name}"}\n`);
  const args = [input, "-o", join(input, "batch-1.jsonl"), "--pattern", "ROOM=room", "--pattern", "TIME=night"];
  const first = await serve(args);
  await first.post("label", { label: "TIME", remove: true });
  await first.stop("SIGTERM");
  const second = await serve(args);
  expect((await second.status()).labels).toEqual([{ label: "ROOM", count: 0 }]);
  expect((await second.post("search", { query: "batch" })).items).toMatchObject([{ excerpt: ["", "batch", "-2"] }]);
});

test("the server refuses other sites, other names, a missing token and bad requests", async () => {
  const { url } = await serve(project(2).args, { env: { LAMINER_TOKEN: "sesame" } });
  const send = async (path, headers, body) => {
    const sent = request(url + path, { method: body === undefined ? "GET" : "POST", headers });
    const [response] = await once(sent.end(body), "response");
    return response.resume();
  };
  const known = { Authorization: `Basic ${btoa("me:sesame")}` };
  expect((await send("/api/status", known)).headers["content-security-policy"]).toBe("frame-ancestors 'none'");
  expect((await send("/api/status", {})).headers["www-authenticate"]).toMatch(/^Basic/);
  for (const [status, path, headers, body] of [
    [200, "/api/next", { Origin: url }, '{"tab":"a"}'],
    [403, "/api/next", { Origin: "https://example.org" }, '{"tab":"a"}'],
    [403, "/api/status", { Host: "example.org" }],
    [400, "/api/next", {}, "{"],
    [400, "/api/answer", {}, '{"tab":"a"}'],
    [404, "/api/passage", {}, '{"id":"gone"}'],
    [404, "/nothing", {}],
    [405, "/api/model", {}],
  ]) {
    expect([path, (await send(path, { ...known, ...headers }, body)).statusCode]).toEqual([path, status]);
  }
});

test("a wrong command is refused, and leaves nothing behind", async () => {
  const { folder, input, output } = project(2);
  const texts = join(input, "texts.jsonl");
  writeFileSync(texts, '{"text":"Hello"}\n');
  writeFileSync(join(input, "empty.txt"), " \n");
  for (const [status, message, ...args] of [
    [2, /is also an input/, texts, "-o", texts],
    [2, /holds something other/, input, "-o", texts],
    [2, /should end in .jsonl/, input, "-o", join(folder, "gold.conll")],
    [2, /its folder does not exist/, input, "-o", join(folder, "no", "gold.jsonl")],
    [2, /Leave --bert out/, input, "-o", output, "--init", "english", "--bert", folder],
    [1, /no annotations to review/, input, "-o", output, "--review"],
    [1, /no text to annotate/, join(input, "empty.txt"), "-o", output],
  ]) {
    await expectRefusal(["annotate", ...args], status, message);
  }
  expect([readdirSync(folder), readdirSync(input).length]).toEqual([["notes"], 4]);
});
