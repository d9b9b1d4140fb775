// The pretrained language models that a new model gets, read from their publishers' files.

import { basename, resolve } from "node:path";
import type { Pretrained } from "../embeddings/language-model.ts";
import { UsageError } from "../errors.ts";
import type { BertConfig } from "../pretrained/bert/config.ts";
import { readBert } from "../pretrained/bert/files.ts";
import { defaultOutputLayers, lastFour } from "../pretrained/bert/output-layers.ts";
import type { Source } from "./open-sources.ts";
import type { TrainOptions } from "./options.ts";
import { hubOptionsOf } from "./progress.ts";
import type { CheckedChoices } from "./settings.ts";
import { tunedPart } from "./tuning.ts";

export async function readSources(options: TrainOptions, choices: CheckedChoices): Promise<Source[]> {
  const { bert, elmo, flair = [] } = options;
  const sources = bert === undefined ? [] : [await bertSource(bert, choices, options)];
  const add = (kind: "elmo" | "flair", given: string, files: Pretrained): void => {
    const record = { kind, name: basename(resolve(given)), config: files.config };
    sources.push({ given, record, tensor: (name) => files.tensor(name) });
  };
  if (elmo !== undefined) add("elmo", elmo, await (await import("../pretrained/elmo/files.ts")).readElmo(elmo));
  for (const file of flair) add("flair", file, await (await import("../pretrained/flair/files.ts")).readFlair(file));
  return sources;
}

async function bertSource(
  given: string,
  { bert: settings, preset }: CheckedChoices,
  options: TrainOptions,
): Promise<Source> {
  const { shape, isTagger, hub, tensor } = await readBert(given, hubOptionsOf(options));
  const outputLayers =
    settings.bertOutput ?? (preset === "paper" ? lastFour(shape.layers) : defaultOutputLayers(shape, isTagger));
  const layers = Math.max(...outputLayers);
  if (layers > shape.layers)
    throw new UsageError(`bertOutput cannot have layer ${layers}: ${given} has only ${shape.layers}.`);
  const { bertLayers } = settings;
  if (bertLayers !== "all" && bertLayers > shape.layers)
    throw new UsageError(`bertLayers cannot be ${bertLayers}: ${given} has only ${shape.layers}.`);
  const config: BertConfig = {
    shape: { ...shape, layers },
    outputLayers,
    startsUnspaced: layers < shape.layers,
    context: settings.bertContext,
    bits: settings.bertBits,
    ...(options.fineTune ? tunedPart({ ...shape, layers }, settings) : { tunedLayers: 0 }),
  };
  return { given, tensor, record: { kind: "bert", name: hub?.name ?? basename(resolve(given)), config, hub } };
}
