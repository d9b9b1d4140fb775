import { z } from "zod";
import type { FeatureSettings } from "../embeddings/feature.ts";
import { UsageError } from "../errors.ts";
import { type CorpusProfile, PRESETS, type Preset, type Recipe, recipeSettings } from "../models/architecture.ts";
import {
  ARCHITECTURE_NAMES,
  ARCHITECTURES,
  type ArchitectureName,
  DEFAULT_ARCHITECTURE,
} from "../models/architectures.ts";
import { type BertSettings, bertSettings } from "../pretrained/bert/config.ts";
import { DEFAULT_TUNING, TUNED_PART_KEYS, type Tuning, tuningSettings } from "./tuning.ts";

export interface Choices {
  /** Default: "span". */
  arch?: ArchitectureName;
  /** "paper" follows the architecture's paper. Default: "default". */
  preset?: Preset;
  /** Run exactly this many epochs of each stage, with no early stop and the schedule scaled to fit. */
  epochs?: number;
  /** Default: 1. */
  seed?: number;
  /** Changes to the preset. docs/training.md lists the keys. */
  settings?: Readonly<Record<string, unknown>>;
}

export interface CheckedChoices {
  architecture: ArchitectureName;
  preset: Preset;
  seed: number;
  overrides: Partial<FeatureSettings & Recipe & BertSettings & Tuning & { coverage: number }>;
  bert: BertSettings;
  /** Only when fine-tuning. */
  tuning?: Tuning;
  /** The encoder is fine-tuned, and was frozen in the base model. */
  startsTuning?: boolean;
  /** The base model has learnt most of the data already. */
  isContinued?: boolean;
}

/**
 * The share of its entities that a partly annotated text is taken to mark. A list misses every mention of some names,
 * and a model can learn those by heart as no entity, so this is well below the true share.
 */
export const DEFAULT_COVERAGE = 0.15;

/** The share of the usual epochs that a continued run takes. */
const CONTINUED_SHARE = 0.25;

const BERT_PRESETS: Record<Preset, BertSettings> = {
  default: { bertContext: 200, bertBits: 8, bertHead: true, bertLayers: "all" },
  paper: { bertContext: 0, bertBits: 32, bertHead: false, bertLayers: "all", bertRank: "full" },
};

/** So that word-size, word_size and wordSize are one key. */
const plainKey = (key: string): string => key.replaceAll(/[-_]/g, "").toLowerCase();

function oneOf<T extends string>(noun: string, value: string, known: readonly T[]): T {
  const match = known.find((name) => plainKey(name) === plainKey(String(value)));
  if (match === undefined) throw new UsageError(`There is no ${noun} "${value}". Choose from: ${known.join(", ")}.`);
  return match;
}

function checked(key: string, schema: z.ZodType, value: unknown): unknown {
  const { error, data } = schema.safeParse(typeof value === "string" ? value.toLowerCase() : value);
  if (!error) return data;
  const reason = error.issues[0].message.replace(/^[^:]*: /, "");
  throw new UsageError(`${key} cannot be ${JSON.stringify(value)}: ${reason}.`);
}

/** Needs no data, so a mistake is found before any is read. */
export function checkChoices(choices: Choices & { bert?: string; fineTune?: boolean }): CheckedChoices {
  const architecture = oneOf("architecture", choices.arch ?? DEFAULT_ARCHITECTURE, ARCHITECTURE_NAMES);
  const schemas: Record<string, z.ZodType> = {
    ...ARCHITECTURES[architecture].settings.shape,
    ...recipeSettings.shape,
    ...bertSettings.shape,
    ...tuningSettings.shape,
    ...(ARCHITECTURES[architecture].takesUnknowns && { coverage: z.number().gt(0).max(1) }),
  };
  if (choices.fineTune && choices.bert === undefined) {
    throw new UsageError("--fine-tune trains a BERT encoder, so name one with --bert.");
  }
  const given = {
    ...choices.settings,
    ...(choices.epochs === undefined ? {} : { epochs: choices.epochs, patience: 0 }),
  };
  const overrides = Object.fromEntries(
    Object.entries(given).map(([typed, value]) => {
      const key = oneOf(`${architecture} setting`, typed, Object.keys(schemas));
      if (!choices.fineTune && (TUNED_PART_KEYS.includes(key) || key in tuningSettings.shape)) {
        throw new UsageError(`${key} has no effect without --fine-tune. Add that, or leave it out.`);
      }
      if (choices.bert === undefined && key in bertSettings.shape) {
        throw new UsageError(`${key} has no effect without --bert. Add that, or leave it out.`);
      }
      return [key, checked(key, schemas[key], value)];
    }),
  );
  const preset = oneOf("preset", choices.preset ?? "default", PRESETS);
  if (!ARCHITECTURES[architecture].presets[preset]) {
    const published = ARCHITECTURE_NAMES.filter((name) => ARCHITECTURES[name].presets[preset]);
    throw new UsageError(`${architecture} has no preset "${preset}". Add --arch with one of: ${published.join(", ")}.`);
  }
  return {
    architecture,
    preset,
    seed: checked("seed", z.int(), choices.seed ?? 1) as number,
    overrides,
    bert: bertSettings.parse({ ...BERT_PRESETS[preset], ...overrides }),
    tuning: choices.fineTune ? tuningSettings.parse({ ...DEFAULT_TUNING, ...overrides }) : undefined,
  };
}

export function resolveSettings(
  { architecture, preset, overrides, isContinued }: CheckedChoices,
  corpus: CorpusProfile,
): { settings: FeatureSettings; recipe: Recipe } {
  const { presets, settings } = ARCHITECTURES[architecture];
  const defaults = presets[preset]?.(corpus);
  const all = {
    ...defaults,
    epochs: Math.ceil((defaults?.epochs ?? 1) * (isContinued ? CONTINUED_SHARE : 1)),
    ...overrides,
  };
  return { settings: settings.parse(all), recipe: recipeSettings.parse(all) };
}
