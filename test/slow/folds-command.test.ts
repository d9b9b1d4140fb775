import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { load, readCorpus, writeCorpus } from "../../src/index.ts";
import { expectRefusal, run, start } from "../cli/run.ts";

const root = mkdtempSync(join(tmpdir(), "laminer-folds-"));
afterAll(() => rmSync(root, { recursive: true }));
const newFolder = () => mkdtempSync(join(root, "run-"));

const DATA = join(root, "news.jsonl");
await writeCorpus((await readCorpus("examples/news.jsonl")).slice(0, 30), DATA);
const TINY = "--arch lstm-crf --set hidden=16 --set learningRate=0.03 --set batch=2 --epochs 15 --threads 1".split(" ");
const TRAIN = ["train", DATA, ...TINY, "--dev", "none"];

/** Presses Ctrl-C once standard error matches `pattern`. */
async function stopAt(args, pattern) {
  const { child, ended, until } = start(args);
  await until("stderr", pattern);
  child.kill("SIGINT");
  return ended;
}

test("--folds leaves a model and predictions that eval scores, the same if it is stopped on the way", async () => {
  const [whole, broken] = [newFolder(), newFolder()];
  const command = (folder) => [...TRAIN, "--folds", "3", "-o", join(folder, "m.laminer")];
  const report = JSON.parse((await run([...command(whole), "--json"])).stdout);
  expect(report.folds.map(({ documents }) => documents)).toEqual([10, 10, 10]);
  expect(report.pooled.correct).toBeGreaterThan(0);
  expect((await load(join(whole, "m.laminer"))).info.card.data.documents).toBe(30);
  const scored = JSON.parse((await run(["eval", DATA, "--pred", join(whole, "m.folds.jsonl"), "--json"])).stdout);
  // The file rounds the scores.
  expect(scored).toEqual({ ...report.pooled, calibration: expect.anything() });

  const inFold = await stopAt(command(broken), /Fold 2\/3: setting/);
  expect(inFold).toMatchObject({ status: 130, stderr: expect.stringContaining("Run the same command again") });
  const inModel = await stopAt([...command(broken), "--resume"], /predictions as.*Training/s);
  expect(inModel.stderr).not.toContain("Fold 1/3: setting");
  expect(inModel.status).toBe(130);
  await expectRefusal([...command(broken), "--seed", "2"], 1, /m\.laminer\.checkpoint: .*differs in: seed/);
  const { stdout, stderr } = await run(command(broken));
  expect(stderr).toContain("3 of 3 folds finished");
  expect(stdout).toMatch(new RegExp(`Mean .* ${(100 * report.f1.mean).toFixed(2)}\nStandard deviation`));
  expect(readdirSync(broken).sort()).toEqual(["m.folds.jsonl", "m.laminer"]);
  for (const name of readdirSync(broken)) {
    expect(readFileSync(join(broken, name)).equals(readFileSync(join(whole, name)))).toBe(true);
  }
});

test("with --predictions and no -o, no model is trained", async () => {
  const folder = newFolder();
  expect((await run([...TRAIN, "--folds", "2", "--predictions", join(folder, "p.jsonl")])).status).toBe(0);
  expect(readdirSync(folder)).toEqual(["p.jsonl"]);
});

test.each([
  [["--folds", "31", "-o", join(root, "m")], 1, "31 folds need 31 different documents"],
  [["--folds", "1", "-o", join(root, "m")], 2, "2 or more"],
  [["--folds", "2"], 2, "--predictions"],
  [["--folds", "2", "--predictions", DATA], 2, "is also an input"],
  [["--folds", "2", "--predictions", join(root, "p.txt")], 2, "does not say which format"],
])("mistake %#: refused before any training", async (args, status, message) => {
  expect(await run([...TRAIN, ...args])).toMatchObject({
    status,
    stderr: expect.stringMatching(`^error: .*${message}`),
  });
});

describe("--folds does not count as wrong", () => {
  const SPAN = "--set learningRate=0.01 --set batch=4 --dev none --threads 1 --folds 2 --json".split(" ");
  async function fileOf(label, start, end) {
    const path = join(newFolder(), `${label}.jsonl`);
    const texts = Array.from({ length: 12 }, (_, day) => `Maria Lopez took aspirin on day ${day}.`);
    await writeCorpus(
      texts.map((text) => ({ text, spans: [{ start, end, label }] })),
      path,
    );
    return path;
  }
  const pooledOf = async (...args) =>
    JSON.parse((await run(["train", ...args, ...SPAN, "--predictions", join(newFolder(), "p.jsonl")])).stdout).pooled;

  test("what another copy of the text marks", async () => {
    const inputs = [await fileOf("PER", 0, 11), await fileOf("DRUG", 17, 24)];
    expect(await pooledOf(...inputs, "--epochs", "20")).toMatchObject({ gold: 24, predicted: 24, correct: 24 });
  });

  test("the labels that --add-labels keeps", async () => {
    const pooled = await pooledOf(await fileOf("DRUG", 17, 24), "--init", "english", "--add-labels", "--epochs", "8");
    expect(pooled).toMatchObject({ gold: 12, predicted: 12, correct: 12 });
  });
});
