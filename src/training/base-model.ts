// What a new model takes over from the one that `init` names.

import { openBackend } from "../engine/open-backend.ts";
import { UsageError } from "../errors.ts";
import type { HubOptions } from "../io/hub.ts";
import type { Card } from "../models/card.ts";
import type { Model } from "../models/model.ts";
import { archiveOf } from "../models/model-file.ts";
import { isPublished, type ModelDescription, type TrainedDescription } from "../models/model-spec.ts";
import { isPublishedSource } from "../models/published-source.ts";
import { readModel } from "../models/read-model.ts";
import { type BertConfig, type BertSettings, bertConfig, bertSettings } from "../pretrained/bert/config.ts";
import { fetchBert } from "../pretrained/bert/files.ts";
import { checksumOf } from "../weights/safetensors.ts";
import type { Source } from "./open-sources.ts";
import type { TrainOptions } from "./options.ts";
import { hubOptionsOf } from "./progress.ts";
import type { CheckedChoices } from "./settings.ts";
import { TUNED_PART_KEYS, tunedPart } from "./tuning.ts";

/** The weights do not depend on these settings, so they follow the new corpus. All others are the base model's. */
const FREE_SETTINGS = [
  "dropout",
  "wordDropout",
  "smoothing",
  "nextWordWeight",
  "pruning",
  "threshold",
  "maxLength",
  "proposals",
];
/** Nor on these, which stay as the base model has them unless the user sets them. */
const KEPT_UNLESS_SET = ["documentContext"];
const SOURCES = { vectors: "--vectors", bert: "--bert", elmo: "--elmo", flair: "--flair" } as const;

export async function openBaseModel(options: TrainOptions): Promise<Model | undefined> {
  const { init } = options;
  if (init === undefined) return undefined;
  for (const [key, flag] of Object.entries(SOURCES)) {
    if (!options[key as keyof typeof SOURCES]?.length) continue;
    throw new UsageError(`--init keeps the embeddings of the model that it starts from. Leave ${flag} out.`);
  }
  const model = isPublishedSource(init)
    ? undefined
    : await readModel(init, await openBackend(options), hubOptionsOf(options));
  if (model && !isPublished(model.description)) return model;
  throw new UsageError(
    "--init takes english, or a .laminer file that Laminer trained. To learn from a published model, " +
      "give its name or folder to --bert, or train on text that it has tagged.",
  );
}

export const hasTunedEncoder = ({ store }: Model): boolean =>
  [...store.parameters.values()].some(({ tuningRate }) => tuningRate !== undefined);

/** The options as if they named the base model's architecture and its encoder. One that was fine-tuned stays so. */
export function followingBaseModel(options: TrainOptions, baseModel: Model): TrainOptions {
  const { architecture, languageModels } = baseModel.description as TrainedDescription;
  const bert = languageModels.find(({ kind }) => kind === "bert")?.name;
  if (options.fineTune && bert === undefined) {
    throw new UsageError("The model of --init has no BERT encoder to fine-tune. Leave --fine-tune out.");
  }
  return {
    ...options,
    arch: options.arch ?? architecture,
    bert,
    fineTune: options.fineTune || hasTunedEncoder(baseModel),
  };
}

export function fixedSettings({ settings }: ModelDescription, overrides: object): Record<string, unknown> {
  const isFree = (key: string) => FREE_SETTINGS.includes(key) || (KEPT_UNLESS_SET.includes(key) && key in overrides);
  return Object.fromEntries(Object.entries(settings).filter(([key]) => !isFree(key)));
}

/** Whether the base model's encoder was fine-tuned with the value that `settings` has for one of `TUNED_PART_KEYS`. */
function isTunedWith({ languageModels }: ModelDescription, key: string, settings: BertSettings): boolean {
  const saved = bertConfig.parse(languageModels.find(({ kind }) => kind === "bert")?.config);
  const asked = tunedPart(saved.shape, settings);
  return key === "bertRank" ? asked.rank === saved.rank : asked.tunedLayers === saved.tunedLayers;
}

export function checkAgainstBaseModel(
  { architecture, overrides, startsTuning, bert }: CheckedChoices,
  baseModel: ModelDescription,
): void {
  if (architecture !== baseModel.architecture) {
    throw new UsageError(
      `--init starts from a ${baseModel.architecture} model, not ${architecture}. Leave --arch out.`,
    );
  }
  const fixed = fixedSettings(baseModel, overrides);
  for (const [key, value] of Object.entries(overrides)) {
    if (TUNED_PART_KEYS.includes(key) && (startsTuning || isTunedWith(baseModel, key, bert))) continue;
    if (key in fixed ? value === fixed[key] : !(key in bertSettings.shape)) continue;
    throw new UsageError(`${key} cannot change with --init, since the weights depend on it. Leave it out.`);
  }
}

export function ancestryOf(card: Card): Pick<Card, "ancestry"> {
  const ancestry = [...(card.ancestry ?? []), ...(card.about ? [card.about] : [])];
  return ancestry.length > 0 ? { ancestry } : {};
}

export const digestOfBaseModel = (baseModel: Model | undefined): string =>
  baseModel ? checksumOf(archiveOf(baseModel)) : "none";

function withTunedLayers(saved: unknown, settings: BertSettings): BertConfig {
  const config = bertConfig.parse(saved);
  return { ...config, ...tunedPart(config.shape, settings) };
}

/** A language model that is not on the hub is among the base model's frozen tensors. */
export async function sourcesOfBaseModel(
  { description, store }: Model,
  { startsTuning, bert }: CheckedChoices,
  options: HubOptions,
): Promise<Source[]> {
  const sources: Source[] = [];
  for (const [index, saved] of description.languageModels.entries()) {
    const record =
      startsTuning && saved.kind === "bert" ? { ...saved, config: withTunedLayers(saved.config, bert) } : saved;
    const files = record.hub && (await fetchBert(record.hub, options));
    const tensor: Source["tensor"] = files?.tensor ?? ((name) => store.tensor(`${record.kind}.${index}/${name}`));
    sources.push({ given: record.name, record, tensor });
  }
  return sources;
}
