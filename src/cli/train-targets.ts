// The files that `train` writes.
import { existsSync, statSync } from "node:fs";
import { UsageError } from "../errors.ts";
import { isSamePlace } from "../io/identity.ts";
import { checkModelOutput } from "./saving.ts";
import { checkOutput } from "./writing.ts";

/** A file to write, and where the work on it is kept until then. */
interface Target {
  path: string;
  checkpoint?: string;
}

export interface Targets {
  model?: Target;
  predictions?: Target;
}

export interface TargetFlags {
  output?: string;
  folds?: number;
  predictions?: string;
  json?: boolean;
  force?: boolean;
}

/** A device or a pipe has no folder of the user's to keep a checkpoint in. */
const beside = (path: string, ending: string): string | undefined =>
  existsSync(path) && !statSync(path).isFile() ? undefined : `${path}${ending}`;

export function targetsOf({ output, folds, predictions, json }: TargetFlags): Targets {
  const model = output === undefined ? undefined : { path: output, checkpoint: beside(output, ".checkpoint") };
  if (folds === undefined) {
    if (predictions !== undefined || json) throw new UsageError("--predictions and --json go with --folds.");
    if (!model) throw new UsageError("Name the model to write with -o (--output), such as -o mine.laminer.");
    return { model };
  }
  const path = predictions ?? (output && beside(output, "")?.replace(/(\.laminer)?$/i, ".folds.jsonl"));
  if (!path || path === "-") {
    throw new UsageError("Give -o to also train a model on all the data, or name a file with --predictions.");
  }
  const checkpoint = beside(output ?? path, ".folds.checkpoint");
  if ([output, model?.checkpoint, checkpoint].some((other) => other && isSamePlace(other, path))) {
    throw new UsageError("--predictions must differ from -o and its checkpoints.");
  }
  return { model, predictions: { path, checkpoint } };
}

export async function checkTargets(
  { model, predictions }: Targets,
  inputs: readonly string[],
  { force }: TargetFlags,
): Promise<void> {
  if (model) await checkModelOutput(model.path, inputs, { force });
  if (predictions) await checkOutput({ output: predictions.path, force }, inputs, { predicted: true });
}
