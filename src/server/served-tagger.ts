import { createHash } from "node:crypto";
import type { Model } from "../models/model.ts";
import { ModelSpec } from "../models/model-spec.ts";
import type { Batcher } from "../tagging/batcher.ts";
import { combine } from "../tagging/combine.ts";
import { ModelTagger } from "../tagging/model-tagger.ts";
import type { Tagger } from "../tagging/tagger.ts";
import { type SharedModel, share } from "../tagging/worker-pool.ts";
import { defaultRules, type TokenizerRules } from "../text/tokenizer/tokenizer-rules.ts";
import { checksumOf } from "../weights/safetensors.ts";
import { HttpError } from "./http-error.ts";
import { ThreadedPersonalData } from "./threads/personal-data.ts";

/** What a request can name as its model. */
export interface ServedTagger {
  name: string;
  tagger: Tagger;
  architecture: string;
  /** Changes whenever the tagger does. */
  version: string;
  isUnion?: boolean;
  /** A model without a threshold refuses one. A list of names only ignores it. */
  refusesThreshold?: boolean;
  /** It is, or holds, a zero-shot model that is served with no types. */
  lacksTypes?: boolean;
  /** For NameTag's API, which gives tokens and credits. */
  tokenizer: TokenizerRules;
  about?: string;
}

/** For the APIs whose requests cannot name types. */
export function checkHasTypes({ name, lacksTypes }: ServedTagger): void {
  if (!lacksTypes) return;
  const remedy = 'Start the server with what it should look for, as in --types "person,drug".';
  throw new HttpError(400, `${name} is a zero-shot model, and this API cannot give it types. ${remedy}`);
}

/** A model as the server keeps it. Only the workers need its weights. */
export interface WorkerModel {
  name: string;
  spec: ModelSpec;
  shared: SharedModel;
}

/** A tagger that is quick enough for the thread that speaks HTTP, such as a list of names. */
export type LocalTagger = Pick<ServedTagger, "name" | "tagger" | "version">;

export function forWorkers(name: string, model: Model): WorkerModel {
  const spec = new ModelSpec(model.description, model.passageWords, model.chooseInContext);
  return { name, spec, shared: share(model) };
}

function servedModel({ name, spec, shared }: WorkerModel, batcher: Batcher): ServedTagger {
  const { architecture, tokenizer, card } = spec.description;
  const tagger = new ModelTagger(name, spec, batcher);
  const [version, refusesThreshold] = [checksumOf(shared.archive), !tagger.hasThreshold];
  const lacksTypes = tagger.takesTypes && tagger.labels.length === 0;
  return { name, tagger, architecture, version, refusesThreshold, lacksTypes, tokenizer, about: card.about };
}

/** What `laminer redact` uses where no tagger is named. */
export interface PersonalDataParts {
  english: WorkerModel;
  patterns: Tagger;
}

/** The local taggers are added, as they are to the default model. */
export function personalData(
  { english, patterns }: PersonalDataParts,
  local: readonly LocalTagger[],
  batcher: Batcher,
): ServedTagger {
  const model = servedModel(english, batcher);
  const added = local.length > 0 ? combine(local.map(({ tagger }) => tagger)) : undefined;
  return { ...model, tagger: new ThreadedPersonalData(model.tagger, patterns, added) };
}

/** The first is the default. With both models and local taggers, it is the first model with all of those. */
export function servedTaggers(
  models: readonly WorkerModel[],
  local: readonly LocalTagger[],
  batcher: Batcher,
): ServedTagger[] {
  const ofModels = models.map((model) => servedModel(model, batcher));
  const others = local.map((each) => ({ ...each, architecture: each.name, tokenizer: defaultRules }));
  const together = ofModels.length > 0 && others.length > 0 ? [union([ofModels[0], ...others])] : [];
  return [...together, ...ofModels, ...others];
}

function union(parts: readonly ServedTagger[]): ServedTagger {
  const joined = (key: "name" | "architecture" | "version"): string => parts.map((part) => part[key]).join("+");
  return {
    ...parts[0],
    isUnion: true,
    name: joined("name"),
    tagger: combine(parts.map(({ tagger }) => tagger)),
    architecture: joined("architecture"),
    version: createHash("sha256").update(joined("version")).digest("hex").slice(0, 8),
  };
}
