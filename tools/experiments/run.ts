// One run, through the public commands. Each step that is whole in the work folder is skipped.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { sumOf } from "../../src/evaluation/statistics.ts";
import { type Evaluation, type ModelInfo, readCorpus, writeCorpus } from "../../src/index.ts";
import { CORPORA, type Corpus, firstSentences } from "./corpora.ts";
import type { Result, Run } from "./results.ts";

export interface Setup {
  data: string;
  weights: string;
  work: string;
  /** The built command's main.js. */
  laminer: string;
  threads: string;
}

const WEIGHTS = "weights/";

function execute(program: string, args: string[]): string {
  const { status, stdout, error } = spawnSync(program, args, {
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(error?.message ?? `${args.join(" ")} did not finish.`);
  return stdout;
}

/** The arguments of `laminer train`, with `place` saying where a corpus's file is. */
function trainingArguments({ experiment, seed }: Run, place: (file: string) => string): string[] {
  const corpus: Corpus = CORPORA[experiment.corpus];
  const [train, dev] = [place(corpus.train), place(corpus.dev)];
  const inputs = {
    train: [train, dev, "--dev", "none"],
    score: [train],
    unused: [train],
    choose: [train, "--dev", dev],
  };
  const seeding = seed === 1 ? [] : ["--seed", String(seed)];
  return [...inputs[experiment.dev ?? "choose"], ...(corpus.reading ?? []), ...experiment.flags, ...seeding];
}

/** What a result records. The first sentences of a corpus stand in a file that is named for their number. */
export function commandOf(run: Run): string {
  const { sentences } = run.experiment;
  const place = (file: string): string => (sentences ? `${file}.first-${sentences}.jsonl` : file);
  return `laminer train ${trainingArguments(run, place).join(" ")}`;
}

/** The first file that the run needs and this machine lacks. */
export function lacking({ experiment }: Run, { data, weights }: Setup): string | undefined {
  const { train, dev, test } = CORPORA[experiment.corpus];
  const needed = experiment.flags.filter((flag) => flag.startsWith(WEIGHTS));
  return [
    ...[train, dev, test].map((file) => join(data, file)),
    ...needed.map((flag) => join(weights, flag.slice(WEIGHTS.length))),
  ].find((path) => !existsSync(path));
}

/** Named for the command too, so that a changed experiment never finds the old one's model. */
function workFile(run: Run, { work }: Setup, kind: string): string {
  return join(work, `${run.name}.${createHash("sha256").update(commandOf(run)).digest("hex").slice(0, 8)}.${kind}`);
}

/** The path of the run's model, which is trained first unless the work folder has it. */
export async function trainedModel(run: Run, setup: Setup): Promise<string> {
  const { experiment } = run;
  const { data, weights, work, laminer, threads } = setup;
  const corpus: Corpus = CORPORA[experiment.corpus];
  const [model, times, part] = ["laminer", "times", "jsonl"].map((kind) => workFile(run, setup, kind));
  if (!existsSync(model)) {
    mkdirSync(work, { recursive: true });
    if (experiment.sentences) {
      await writeCorpus(firstSentences(await readCorpus(join(data, corpus.train)), experiment.sentences), part);
    }
    const args = trainingArguments(run, (file) => (experiment.sentences ? part : join(data, file))).map((flag) =>
      flag.startsWith(WEIGHTS) ? join(weights, flag.slice(WEIGHTS.length)) : flag,
    );
    const train = [process.execPath, laminer, "train", ...args, "--threads", threads, "-o", model];
    const timed = ["--quiet", "--append", "--output", times, "--format", "%U %S", ...train];
    // SIGTERM would end `time` before it wrote the sitting's seconds.
    execute("sh", ["-c", 'trap "" TERM; exec time "$@"', "sh", ...timed]);
  }
  return model;
}

export async function perform(run: Run, setup: Setup): Promise<Result> {
  const { experiment } = run;
  const { data, laminer, threads } = setup;
  const corpus: Corpus = CORPORA[experiment.corpus];
  const [times, scores] = ["times", "scores.json"].map((kind) => workFile(run, setup, kind));
  const model = await trainedModel(run, setup);
  const ask = (...args: string[]): string => execute(process.execPath, [laminer, ...args, "--json"]);
  if (!existsSync(scores)) {
    const gold = join(data, experiment.dev === "score" ? corpus.dev : corpus.test);
    writeFileSync(scores, ask("eval", gold, ...(corpus.reading ?? []), "--model", model, "--threads", threads));
  }

  const { precision, recall, f1, interval, sentences, nesting, detector }: Evaluation = JSON.parse(
    readFileSync(scores, "utf8"),
  );
  const { card }: ModelInfo = JSON.parse(ask("inspect", model));
  const seconds = readFileSync(times, "utf8").trim().split(/\s+/).map(Number);
  return {
    command: commandOf(run),
    machine: `${cpus()[0].model}, ${execute(process.execPath, [laminer, "--version"]).trim().replace("\n", ", ")}`,
    cpuSeconds: Math.round(sumOf(seconds)),
    devF1: card.dev?.f1,
    ...{ precision, recall, f1, interval, sentences, nesting, detector },
  };
}
