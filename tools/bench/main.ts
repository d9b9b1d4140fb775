// Runs Laminer and its peers side by side: `npm run bench -- --help`.
import { writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { Argument } from "commander";
import { bert } from "./comparisons/bert.ts";
import { growth } from "./comparisons/growth.ts";
import { matmul } from "./comparisons/matmul.ts";
import { peak } from "./comparisons/peak.ts";
import { published } from "./comparisons/published.ts";
import { publishedAccuracy } from "./comparisons/published-accuracy.ts";
import { rawText } from "./comparisons/raw-text.ts";
import { spancat } from "./comparisons/spancat.ts";
import { tagging } from "./comparisons/tagging.ts";
import { threads } from "./comparisons/threads.ts";
import { training } from "./comparisons/training.ts";
import { Bench, benchCommand, type Comparison, type Flags, positive } from "./harness/bench.ts";
import { runCommand } from "./harness/laminer.ts";
import { printResult, summarize } from "./harness/report.ts";

const DEFAULT_SET = { training, tagging, threads, bert, matmul, peak };
const COMPARISONS: Record<string, Comparison> = {
  ...DEFAULT_SET,
  growth,
  spancat,
  "raw-text": rawText,
  published,
  "published-accuracy": publishedAccuracy,
};

const command = benchCommand("npm run bench --")
  .addArgument(
    new Argument("[names...]", `default: ${Object.keys(DEFAULT_SET).join(" ")}`).choices(Object.keys(COMPARISONS)),
  )
  .option("--repeats <n>", "runs of each measurement", positive, 3)
  .option("--json <file>", "also write every figure here")
  .option("--prepare", "only train and export what the comparisons reuse, which needs no idle machine")
  .option("--dist <folder>", "a build of Laminer (default: dist, built first)")
  .option("--model <file>", "the model for raw-text", "models/english.laminer")
  .parse();
const flags = command.opts<Flags & { json?: string; prepare?: boolean }>();
const names = command.args.length > 0 ? command.args : Object.keys(DEFAULT_SET);

const bench = new Bench(flags);
const backend = async (): Promise<string> => (await runCommand(bench, "--version")).output.trim().replace("\n", ", ");
const chosen = await backend();
// PyTorch could train in bfloat16 too, and is not asked to. OpenBLAS uses AVX-512 even on a processor that is newer than itself.
if (chosen.includes("bf16")) process.env.LAMINER_ISA ??= "vnni";
if (/bf16|vnni|avx512/.test(chosen)) process.env.OPENBLAS_CORETYPE ??= "SkylakeX";
const machine = `${cpus()[0].model}, Node ${process.versions.node}, Laminer ${await backend()}`;
const results: Record<string, object> = {};
console.log(`${machine}. Each figure is the median of ${flags.repeats}, with the lowest and the highest.`);
for (const name of names) {
  try {
    const run = await COMPARISONS[name](bench);
    if (flags.prepare) continue;
    const began = performance.now();
    const { rows, notes } = await run();
    const result = { rows: rows.map(summarize), notes, seconds: (performance.now() - began) / 1000 };
    printResult(name, result);
    results[name] = result;
    if (flags.json) writeFileSync(flags.json, JSON.stringify({ machine, flags, results }, undefined, 2));
  } catch (error) {
    console.error(`\n${name} did not run: ${error instanceof Error ? error.message : error}`);
    process.exitCode = 1;
  }
}
bench.close();
