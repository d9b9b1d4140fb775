// Trains and tags with the paper's two models here and in PyTorch, side by side on the same sentences and threads.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { type Document, readCorpus, train, writeCorpus } from "../src/index.ts";
import { median } from "./statistics.ts";

type Arch = "seq2seq" | "lstm-crf";

interface Speeds {
  trainTokensPerSecond: number;
  tagTokensPerSecond: number;
}

const { values: flags } = parseArgs({
  options: {
    corpus: { type: "string", default: "../shared/data/genia/train.data.gz" },
    vectors: { type: "string" },
    sentences: { type: "string", default: "400" },
    repeats: { type: "string", default: "3" },
    python: { type: "string" },
  },
});

function installPython(): string {
  const python = ".venv/bench/bin/python";
  if (!existsSync(python)) execFileSync("python3", ["-m", "venv", ".venv/bench"]);
  execFileSync(python, ["-m", "pip", "install", "-q", "-r", "bench/requirements.txt"], { stdio: "inherit" });
  return python;
}

async function timeLaminer(arch: Arch, threads: number, training: Document[], unseen: Document[]): Promise<Speeds> {
  let trainTokensPerSecond = 0;
  const model = await train(training, {
    ...{ arch, threads, preset: "paper", dev: "none", epochs: 1, vectors: flags.vectors },
    onProgress(progress) {
      if (progress.kind === "epoch") trainTokensPerSecond = progress.tokensPerSecond;
    },
  });
  await model.tag(training[0]);
  let tokens = 0;
  const began = performance.now();
  for await (const { sentences = [] } of model.tagAll(unseen)) tokens += sentences.flat().length;
  return { trainTokensPerSecond, tagTokensPerSecond: (1000 * tokens) / (performance.now() - began) };
}

function timePeer(python: string, arch: Arch, threads: number, files: readonly string[]): Speeds {
  const vectors = flags.vectors ? ["--vectors", flags.vectors] : [];
  const args = ["bench/peer.py", arch, ...files, "--threads", String(threads), "--epochs", "1", ...vectors];
  return JSON.parse(execFileSync(python, args, { encoding: "utf8" }));
}

function compare(ours: number[], theirs: number[]): Record<string, string | number> {
  const spread = (speeds: number[]): string =>
    `${Math.round(median(speeds))} (${Math.round(Math.min(...speeds))}–${Math.round(Math.max(...speeds))})`;
  return { Laminer: spread(ours), PyTorch: spread(theirs), ratio: Number((median(ours) / median(theirs)).toFixed(2)) };
}

const python = flags.python ?? installPython();
const corpus = await readCorpus(flags.corpus);
const count = Number(flags.sentences);
const [training, unseen] = [corpus.slice(0, count), corpus.slice(count, 2 * count)];
const folder = mkdtempSync(join(tmpdir(), "laminer-"));
const files = [join(folder, "train.data"), join(folder, "tag.data")];
const table: Record<string, object> = {};
try {
  await writeCorpus(training, files[0], { to: "three-line" });
  await writeCorpus(unseen, files[1], { to: "three-line" });
  for (const arch of ["seq2seq", "lstm-crf"] as const) {
    for (const threads of [1, 2]) {
      const [ours, theirs]: Speeds[][] = [[], []];
      for (let repeat = 0; repeat < Number(flags.repeats); repeat++) {
        ours.push(await timeLaminer(arch, threads, training, unseen));
        theirs.push(timePeer(python, arch, threads, files));
      }
      for (const [work, key] of [
        ["training", "trainTokensPerSecond"],
        ["tagging", "tagTokensPerSecond"],
      ] as const) {
        table[`${arch} ${work}, ${threads} thread(s)`] = compare(
          ours.map((run) => run[key]),
          theirs.map((run) => run[key]),
        );
      }
    }
  }
} finally {
  rmSync(folder, { recursive: true });
}
console.log(`Tokens a second on ${cpus()[0].model}: median (lowest–highest) of ${flags.repeats} runs`);
console.table(table);
