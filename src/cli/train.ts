import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { constants } from "node:os";
import { Command } from "commander";
import { LaminerError, UsageError } from "../errors.ts";
import type { Document, TrainOptions } from "../index.ts";
import { parseNumber, repeatable, threadsFlag } from "./flags.ts";
import { addReadFlags, type ReadFlags, readOptionsOf } from "./reading.ts";
import { refuseOverwrite } from "./writing.ts";

interface TrainFlags
  extends ReadFlags,
    Pick<TrainOptions, "arch" | "preset" | "vectors" | "epochs" | "seed" | "resume" | "threads"> {
  output: string;
  dev?: string[];
  config?: string;
  set?: string[];
}

const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;

export const trainCommand = new Command("train")
  .description("learn a model from annotated text")
  .argument("<inputs...>", "annotated files or folders")
  .requiredOption("-o, --output <model>", "the .laminer file to write")
  .option("--dev <input>", "data that chooses the best epoch, or none (default: hold out a tenth)", repeatable)
  .option("--arch <name>", "seq2seq (default) or lstm-crf")
  .option("--preset <name>", "default, or paper for the architecture's published set-up")
  .option("--vectors <file>", "word2vec, GloVe or fastText .vec vectors, gzipped or not")
  .option("--epochs <n>", "run exactly this many epochs", parseNumber)
  .option("--seed <n>", "the same seed gives the same model (default: 1)", parseNumber)
  .option("--config <file>", "settings, in YAML or JSON")
  .option("--set <key=value>", "change one setting; may be repeated", repeatable)
  .option("--resume", "go on from the checkpoint of a run that was stopped")
  .addOption(threadsFlag())
  .action(prepare);
addReadFlags(trainCommand);

async function prepare(inputs: string[], flags: TrainFlags): Promise<void> {
  const { readCorpus } = await import("../formats/read.ts");
  const { checkWritable } = await import("../store/files.ts");
  const { checkTrainOptions } = await import("../training/train-model.ts");
  const { settingsOf } = await import("./train-settings.ts");
  const { output, arch, preset, vectors, epochs, seed, resume, threads, config, dev = [] } = flags;
  const settings = await settingsOf(config, flags.set ?? []);
  const options = {
    arch,
    preset,
    vectors,
    epochs,
    seed,
    resume,
    threads,
    settings,
    checkpoint: `${output}.checkpoint`,
  };
  const noDev = dev.some((input) => input.toLowerCase() === "none");
  if (noDev && dev.length > 1) throw new UsageError("Give --dev none or dev files, not both.");
  await checkWritable(output);
  await checkTrainOptions(options);
  await refuseOverwrite(output, [...inputs, ...(noDev ? [] : dev), vectors ?? [], config ?? []].flat());

  const reading = readOptionsOf(flags);
  const documents = await readCorpus(inputs, reading);
  const devDocuments = noDev ? "none" : dev.length > 0 ? await readCorpus(dev, reading) : undefined;
  await trainAndSave(documents, { ...options, dev: devDocuments }, output);
}

async function trainAndSave(
  documents: Document[],
  options: TrainOptions & { checkpoint: string },
  output: string,
): Promise<void> {
  const { DivergenceError, train } = await import("../recognizer/train.ts");
  const { ProgressView } = await import("./train-progress.ts");
  const view = new ProgressView();
  const stop = new AbortController();
  // The handlers stay until the process ends, since npm and shells may deliver one Ctrl-C twice.
  for (const name of STOP_SIGNALS) process.on(name, () => stop.abort(name));
  try {
    const model = await train(documents, { ...options, signal: stop.signal, onProgress: (event) => view.show(event) });
    await model.save(output);
    await rm(options.checkpoint, { force: true });
    const { dev } = model.info.card;
    view.print(`Saved ${output}${dev ? `, with dev F1 ${(100 * dev.f1).toFixed(2)}` : ""}.`);
  } catch (error) {
    const signal = STOP_SIGNALS.find((name) => name === error);
    if (signal) {
      view.print(existsSync(options.checkpoint) ? "Stopped. Add --resume to the same command to go on." : "Stopped.");
      process.exitCode = 128 + constants.signals[signal];
    } else if (error instanceof DivergenceError && error.model) {
      await error.model.save(output);
      throw new LaminerError(`${error.message} The best epoch before that is saved as ${output}.`);
    } else throw error;
  } finally {
    view.close();
  }
}
