import { existsSync } from "node:fs";
import { UsageError } from "../errors.ts";
import type { Model } from "../models/model.ts";
import { checkBertSource } from "../pretrained/bert/files.ts";
import { checkAgainstBaseModel, followingBaseModel, hasTunedEncoder, openBaseModel } from "./base-model.ts";
import { checkAddLabels } from "./kept-labels.ts";
import type { TrainOptions } from "./options.ts";
import { type CheckedChoices, checkChoices } from "./settings.ts";

export interface CheckedOptions extends CheckedChoices {
  baseModel?: Model;
}

/** All that can be checked without the data, apart from the checkpoint. */
export async function checkTrainOptions(options: TrainOptions): Promise<CheckedOptions> {
  const baseModel = await openBaseModel(options);
  const choices = checkChoices(baseModel ? followingBaseModel(options, baseModel) : options);
  if (baseModel && choices.tuning) choices.startsTuning = !hasTunedEncoder(baseModel);
  if (baseModel) checkAgainstBaseModel(choices, baseModel.description);
  if (options.addLabels) checkAddLabels(baseModel);
  checkEmbeddings(options);
  return { ...choices, baseModel };
}

function checkEmbeddings({ vectors, bert, elmo, flair = [], cache }: TrainOptions): void {
  if (vectors !== undefined && !existsSync(vectors)) throw new UsageError(`${vectors}: no such file. Check --vectors.`);
  if (cache !== undefined && cache !== false && (typeof cache !== "string" || cache === "")) {
    throw new UsageError("--cache takes a folder, or none (in the library, false). Leave it out for the default.");
  }
  if (bert !== undefined) checkBertSource(bert);
  if (elmo !== undefined && !existsSync(elmo)) throw new UsageError(`${elmo}: no such folder. Check --elmo.`);
  for (const file of flair) if (!existsSync(file)) throw new UsageError(`${file}: no such file. Check --flair.`);
}
