import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, expect, test } from "vitest";

const scratch = mkdtempSync(join(tmpdir(), "laminer-"));
afterAll(() => rmSync(scratch, { recursive: true }));

const run = (cwd, command, args, env = {}) =>
  execFileSync(command, args, { cwd, env: { ...process.env, ...env }, encoding: "utf8", stdio: "pipe" });

test("in a fresh copy with no compiler, `npm start` alone trains a model and finds nested names", () => {
  const copy = join(scratch, "copy");
  for (const file of run(".", "git", ["ls-files", "-z"]).split("\0").filter(Boolean)) cpSync(file, join(copy, file));
  const { spans, text } = JSON.parse(run(copy, "npm", ["start", "--silent"], { CC: "false" }));
  const names = spans.map(({ start, end, label }) => `${label} ${text.slice(start, end)}`);
  expect(names).toEqual(expect.arrayContaining(["PER Maria Lopez", "ORG Bank of China", "LOC China"]));
});

test("the packed package installs elsewhere, and works as a library and as a command", () => {
  const app = join(scratch, "app");
  mkdirSync(app);
  const archive = run(".", "npm", ["pack", "--silent", "--ignore-scripts", "--pack-destination", scratch]).trim();
  writeFileSync(join(app, "package.json"), '{"type": "module"}');
  run(app, "npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund", join(scratch, archive)]);
  writeFileSync(
    join(app, "train.js"),
    `import { readCorpus, train } from "laminer";
     const model = await train(await readCorpus(process.argv[2]), { epochs: 6 });
     await model.save("m.laminer");`,
  );
  const corpus = resolve("examples/news.jsonl");
  run(app, "node", ["train.js", corpus]);
  const scores = run(app, "node_modules/.bin/laminer", ["eval", corpus, "--model", "m.laminer", "--json"]);
  expect(JSON.parse(scores).f1).toBeGreaterThan(0.7);
});
