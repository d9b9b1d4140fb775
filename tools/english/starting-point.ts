/**
 * What `--init` gains on LitBank, of which the English model has seen nothing: 300 sentences drawn from its first 80
 * documents are trained on, and its last 10 are scored. With --split dev, the 10 between are.
 *
 *     tsx tools/english/starting-point.ts MODEL --data DIR [--split dev|test]
 */
import { join } from "node:path";
import { parseArgs } from "node:util";
import { spreadOf } from "../../src/evaluation/statistics.ts";
import { evaluate, readCorpus, train } from "../../src/index.ts";
import { percent } from "../../src/messages.ts";
import { linesOf } from "./example.ts";
import { Rng } from "./rng.ts";

const [TRAINING_DOCUMENTS, SENTENCES, SEEDS] = [80, 300, [1, 2, 3]];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { data: { type: "string" }, split: { type: "string", default: "dev" } },
});
const { data, split } = values;
if (positionals.length !== 1 || !data || (split !== "dev" && split !== "test")) {
  console.error("Usage: tsx tools/english/starting-point.ts MODEL --data DIR [--split dev|test]");
  process.exit(2);
}

// LitBank has a sentence a line.
const documents = await readCorpus(join(data, "litbank"));
const pool = documents.slice(0, TRAINING_DOCUMENTS).flatMap(linesOf);
const scored = (split === "test" ? documents.slice(-10) : documents.slice(-20, -10)).flatMap(linesOf);

for (const [name, init] of [
  ["From nothing", undefined],
  ["With --init", positionals[0]],
]) {
  const scores: number[] = [];
  for (const seed of SEEDS) {
    const model = await train(new Rng(seed).shuffled(pool).slice(0, SENTENCES), { init, seed, threads: 1 });
    scores.push((await evaluate(model, scored)).f1);
    model.dispose();
  }
  const { mean, sd = 0 } = spreadOf(scores);
  console.log(`${name}: ${percent(mean)} ± ${percent(sd)} (${scores.map(percent).join(", ")})`);
}
