import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { constants } from "node:os";
import { Command } from "commander";
import { UsageError } from "../errors.ts";
import type { Document, SaveOptions, TrainOptions } from "../index.ts";
import { percent } from "../messages.ts";
import { parseNumber, repeatable, threadsFlag } from "./flags.ts";
import { addReadFlags, type ReadFlags, readOptionsOf, sideReadOptionsOf } from "./reading.ts";
import { addSaveFlags, type SaveFlags, saveOptionsOf, saveSomewhere } from "./saving.ts";
import { STOP_SIGNALS } from "./stop-signals.ts";
import { checkTargets, type Targets, targetsOf } from "./train-targets.ts";
import { forceFlag } from "./writing.ts";

interface TrainFlags
  extends ReadFlags,
    SaveFlags,
    Pick<
      TrainOptions,
      | "arch"
      | "preset"
      | "addLabels"
      | "vectors"
      | "bert"
      | "fineTune"
      | "elmo"
      | "flair"
      | "epochs"
      | "seed"
      | "resume"
      | "threads"
    > {
  output?: string;
  init?: string;
  dev?: string[];
  cache?: string;
  config?: string;
  set?: string[];
  folds?: number;
  predictions?: string;
  json?: boolean;
}

export const trainCommand = new Command("train")
  .description("learn a model from annotated text")
  .argument("<inputs...>", "annotated files or folders")
  .option("-o, --output <model>", "the .laminer file to write")
  .option("--dev <input>", "data that chooses the best epoch, or none (default: hold out a tenth)", repeatable)
  .option("--arch <name>", "span (default), seq2seq, lstm-crf or mgner")
  .option("--preset <name>", "default, or paper for the architecture's published set-up")
  .option("--init <model>", "start from this model, or from english, the bundled one")
  .option("--add-labels", "keep the labels of --init too; the data need mark only the new ones")
  .option("--vectors <file>", "word2vec, GloVe or fastText .vec vectors, gzipped or not")
  .option("--bert <name|dir>", "a BERT-like encoder, from the Hugging Face hub or a folder")
  .option("--fine-tune", "train the --bert encoder too")
  .option("--elmo <dir>", "a folder with ELMo's options and weights")
  .option("--flair <file>", "a Flair character language model; may be repeated", repeatable)
  .option("--cache <dir>", "where to keep frozen encoders' features, or none (default: ~/.cache/laminer)")
  .option("--epochs <n>", "run exactly this many epochs", parseNumber)
  .option("--seed <n>", "the same seed gives the same model (default: 1)", parseNumber)
  .option("--config <file>", "settings, in YAML or JSON")
  .option("--set <key=value>", "change one setting; may be repeated", repeatable)
  .option("--resume", "fail if there is no checkpoint to go on from")
  .addOption(forceFlag("a file of another kind, a read-only one, or another run's checkpoint"))
  .option("--folds <k>", "first cross-validate, on this many folds of the documents", parseNumber)
  .option("--predictions <file>", "where --folds writes its predictions (default: MODEL.folds.jsonl)")
  .option("--json", "write the report of --folds as JSON")
  .addOption(threadsFlag())
  .action(run);
addSaveFlags(addReadFlags(trainCommand));

async function run(inputs: string[], flags: TrainFlags): Promise<void> {
  const targets = targetsOf(flags);
  const { model, predictions } = targets;
  const saving = await saveOptionsOf(flags);
  const { documents, options } = await prepare(inputs, flags, targets);
  const checkpoints = [model?.checkpoint, predictions?.checkpoint, predictions?.checkpoint?.concat(".1")];
  await stoppably(checkpoints, async (watching) => {
    const training = { ...options, ...watching, checkpoint: model?.checkpoint };
    const finish = async (): Promise<void> => {
      if (model) await trainAndSave(documents, training, model.path, saving);
    };
    if (!predictions) return finish();
    // With folds, the run may have stopped before the model had a checkpoint.
    training.resume &&= model?.checkpoint !== undefined && existsSync(model.checkpoint);
    const folding = { ...options, ...watching, folds: flags.folds, checkpoint: predictions.checkpoint };
    const { crossValidateFirst } = await import("./train-folds.ts");
    await crossValidateFirst(documents, { folding, training, path: predictions.path, json: flags.json }, finish);
  });
}

/** Checks all that it can before it reads the data. */
async function prepare(
  inputs: string[],
  flags: TrainFlags,
  targets: Targets,
): Promise<{ documents: Document[]; options: TrainOptions }> {
  const { checkFoldCount } = await import("../evaluation/folds.ts");
  const { readCorpus } = await import("../formats/read.ts");
  const { checkCheckpoint } = await import("../training/checkpoint.ts");
  const { checkTrainOptions } = await import("../training/check-options.ts");
  const { settingsOf } = await import("./train-settings.ts");
  const { arch, preset, init, vectors, bert, fineTune, elmo, flair = [], epochs, seed, resume, threads } = flags;
  const { config, about, folds, force, dev = [] } = flags;
  const settings = await settingsOf(config, flags.set ?? []);
  const cache = flags.cache?.toLowerCase() === "none" ? (false as const) : flags.cache;
  const sources = { init, addLabels: flags.addLabels, vectors, bert, fineTune, elmo, flair, cache };
  const options = { arch, preset, ...sources, epochs, seed, resume, force, threads, settings };
  const noDev = dev.some((input) => input.toLowerCase() === "none");
  if (noDev && dev.length > 1) throw new UsageError("Give --dev none or dev files, not both.");
  if (folds !== undefined) checkFoldCount(folds);
  const files = [...inputs, ...(noDev ? [] : dev), flair, init ?? [], vectors ?? [], config ?? [], about ?? []];
  await checkTargets(targets, files.flat(), flags);
  await checkTrainOptions(options);
  await checkCheckpoint({ force, checkpoint: targets.model?.checkpoint, resume: resume && folds === undefined });

  const documents = await readCorpus(inputs, readOptionsOf(flags));
  const devDocuments = noDev ? "none" : dev.length > 0 ? await readCorpus(dev, sideReadOptionsOf(flags)) : undefined;
  return { documents, options: { ...options, dev: devDocuments } };
}

/** Shows the job's progress, and lets Ctrl-C stop it in good order. */
async function stoppably(
  checkpoints: readonly (string | undefined)[],
  job: (watching: Pick<TrainOptions, "signal" | "onProgress">) => Promise<void>,
): Promise<void> {
  const { ProgressView } = await import("./progress-view.ts");
  const view = new ProgressView();
  const stop = new AbortController();
  // The handlers stay until the process ends, since npm and shells may deliver one Ctrl-C twice.
  for (const name of STOP_SIGNALS) process.on(name, () => stop.abort(name));
  try {
    await job({ signal: stop.signal, onProgress: (event) => view.show(event) });
  } catch (error) {
    const signal = STOP_SIGNALS.find((name) => name === error);
    if (!signal) throw error;
    const isSaved = checkpoints.some((path) => path !== undefined && existsSync(path));
    view.print(isSaved ? "Stopped. Run the same command again to go on." : "Stopped.");
    process.exitCode = 128 + constants.signals[signal];
  } finally {
    view.close();
  }
}

async function trainAndSave(
  documents: Document[],
  options: TrainOptions,
  output: string,
  saving: SaveOptions,
): Promise<void> {
  const { DivergenceError, train } = await import("../api/train.ts");
  try {
    const model = await train(documents, options);
    await saveSomewhere(model, output, saving);
    if (options.checkpoint !== undefined) await rm(options.checkpoint, { force: true });
    const { dev } = model.info.card;
    const message = `Saved ${output}${dev ? `, with dev F1 ${percent(dev.f1)}` : ""}.`;
    options.onProgress?.({ kind: "notice", message });
  } catch (error) {
    if (!(error instanceof DivergenceError && error.model)) throw error;
    await saveSomewhere(error.model, output, saving);
    throw new DivergenceError(`${error.message} The best epoch before that is saved as ${output}.`, undefined);
  }
}
