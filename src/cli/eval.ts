import { Command, Option } from "commander";
import { UsageError } from "../errors.ts";
import { modelFlag, parseNumber, threadsFlag } from "./flags.ts";
import { addReadFlags, parseList, type ReadFlags, readOptionsOf } from "./reading.ts";
import { writeStdout } from "./writing.ts";

interface EvalFlags extends ReadFlags {
  model?: string;
  pred?: string;
  predFrom?: ReadFlags["from"];
  predColumns?: string[];
  flat?: boolean;
  minScore?: number;
  json?: boolean;
  threads?: number;
}

export const evalCommand = new Command("eval")
  .description("score a model, or another system's output, against gold annotations")
  .argument("<gold...>", "annotated files or folders")
  .addOption(modelFlag())
  .addOption(new Option("--pred <input>", "score this output instead").conflicts(["model", "flat", "minScore"]))
  .option("--pred-from <format>", "--from for --pred")
  .option("--pred-columns <names>", "--columns for --pred", parseList)
  .option("--flat", "score the model's best set of entities that do not overlap")
  .option("--min-score <x>", "leave out entities that score less, from 0 to 1", parseNumber)
  .option("--json", "write JSON")
  .addOption(threadsFlag())
  .action(score);
addReadFlags(evalCommand);

async function score(inputs: string[], flags: EvalFlags): Promise<void> {
  const { evaluate, load, readCorpus } = await import("../index.ts");
  const { describeEvaluation } = await import("../render/evaluation.ts");
  const predictionOptions = readOptionsOf({ ...flags, from: flags.predFrom, columns: flags.predColumns });
  const system =
    (flags.model !== undefined && (await load(flags.model, { threads: flags.threads }))) ||
    (flags.pred !== undefined && (await readCorpus(flags.pred, predictionOptions)));
  if (!system) throw new UsageError("There is nothing to score. Give --model or --pred.");
  const evaluation = await evaluate(system, await readCorpus(inputs, readOptionsOf(flags)), flags);
  await writeStdout([flags.json ? `${JSON.stringify(evaluation, null, 2)}\n` : describeEvaluation(evaluation)]);
}
