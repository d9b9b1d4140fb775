// Runs experiments and writes their tables: `npm run experiments -- --help`. Run it again after a stop, and it goes on.

import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Command } from "commander";
import { inShared } from "../shared-folder.ts";
import { EXPERIMENTS } from "./list.ts";
import { resultOf, runsOf, saveResult } from "./results.ts";
import { lacking, perform, type Setup, trainedModel } from "./run.ts";
import { taggingSpeed } from "./speed.ts";
import { writeTables } from "./tables.ts";

const command = new Command("npm run experiments --")
  .argument("[names...]", "experiments, tables, or all; with none, it lists them")
  .option("--again", "replace results that exist; a model in the work folder is still used")
  .option("--no-test", "only train, and leave the test set unseen")
  .option("--time", "also measure how fast each model tags, which needs an idle machine")
  .option("--data <folder>", "holds the corpora", inShared("data"))
  .option("--weights <folder>", "holds vectors, and ELMo's and Flair's files", "../weights")
  .option("--work <folder>", "keeps models and checkpoints", join(homedir(), ".cache", "laminer-experiments"))
  .option("--threads <n>", "for each run; a run on each core is quickest in all", "1")
  .option("--laminer <path>", "the built command", fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url)))
  .parse();
const setup = command.opts<Setup & { again?: boolean; time?: boolean; test: boolean }>();

const fail = ({ message }: Error): never => command.error(message);

function chosenBy(name: string): typeof EXPERIMENTS {
  const chosen = EXPERIMENTS.filter((each) => [each.name, each.table, "all"].includes(name));
  return chosen.length > 0
    ? chosen
    : command.error(`There is no experiment or table "${name}". Give none to list them.`);
}

if (command.args.length === 0) {
  for (const run of EXPERIMENTS.flatMap(runsOf)) {
    const missing = lacking(run, setup);
    const state = resultOf(run) ? "done" : missing ? `needs ${missing}` : "to run";
    console.log(`${run.experiment.table.padEnd(15)}${run.name.padEnd(40)}${state}`);
  }
}
for (const run of command.args.flatMap(chosenBy).flatMap(runsOf)) {
  const earlier = setup.again ? undefined : resultOf(run);
  // One model stands for a row: the last seed's, since the row shows only once that has ended.
  const toTime = setup.time && run.seed === runsOf(run.experiment).length;
  if (earlier && !toTime) {
    console.error(`Skipping ${run.name}, which has a result. Add --again to replace it.`);
    continue;
  }
  const missing = lacking(run, setup);
  console.error(missing ? `Skipping ${run.name}, which needs ${missing}.` : `Running ${run.name}.`);
  if (missing) continue;
  if (!setup.test) {
    console.log(await trainedModel(run, setup).catch(fail));
    continue;
  }
  const result = earlier ?? (await perform(run, setup).catch(fail));
  await saveResult(run, result);
  if (toTime) await saveResult(run, { ...result, wordsPerSecond: await taggingSpeed(run, setup).catch(fail) });
  await writeTables();
}
await writeTables();
