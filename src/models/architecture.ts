import { z } from "zod";
import type { Contextual } from "../embeddings/contextual.ts";
import type { FeatureSettings } from "../embeddings/feature.ts";
import type { TrainingGraph } from "../engine/graph.ts";
import type { Predict, PredictOptions } from "../pretrained/taggers/architecture.ts";
import type { Sentence, Span } from "../text/document.ts";
import { LONGEST_SPAN } from "../text/windows.ts";
import type { ParameterStore } from "../weights/parameter-store.ts";

export type { Predict, PredictOptions };

/** One round of training, with its own epochs. Only what its loss reaches is updated. */
export interface Stage {
  readonly name: string;
  /** Its epochs are judged by `detect`, not `predict`. */
  readonly detects?: boolean;
  /** Its loss depends on what else is in the batch, so batches must not be sorted by length. */
  readonly mixesLengths?: boolean;
  /** Summed over the batch. It leaves its gradient for `graph.backward`. */
  loss(graph: TrainingGraph, batch: readonly Sentence[]): number;
}

/** A sentence's entities, from its candidates. It holds no weights, so any thread can keep it. */
export type Choose = (candidates: readonly Span[], threshold?: number) => Span[];

export interface Network {
  readonly stages: readonly Stage[];
  readonly predict: Predict;
  /** Where entities are, whatever their labels, if a detector proposes them first. */
  readonly detect?: Predict;
  /** Each span and label that is at all likely, with its raw probability, if its loss can learn these as `softSpans`. */
  readonly probabilities?: Predict;
  /** The candidates among which `predict` chooses, with their raw probabilities. */
  readonly propose?: Predict;
  /** Only if its candidates are weighed by the rest of their document before it chooses. */
  readonly chooseInContext?: Choose | undefined;
  /** The most tokens that an entity can have, if there is a limit. */
  readonly maxLength?: number;
  /** The score that a span needs where the call gives no threshold, if its network obeys one. */
  readonly threshold?: number;
  /** It cannot give two labels to one span. */
  readonly oneLabelEach?: boolean;
  /** Chooses its threshold and calibrates its scores after training. */
  fit?(dev: DevData): Promise<void>;
}

export interface Outcome {
  probability: number;
  right: boolean;
}

/** What a network may do with the dev set. */
export interface DevData {
  /** Candidates in tokens, for each of its sentences, weighed as in tagging. */
  run(predict: Predict): Promise<Span[][]>;
  /** The F1 of such spans, and whether each is right. */
  judge(found: readonly (readonly Span[])[]): { f1: number; gold: number; outcomes: Outcome[] };
}

export const lengthSetting = z.int().min(1).max(LONGEST_SPAN);

export const PRESETS = ["default", "paper"] as const;
export type Preset = (typeof PRESETS)[number];

/** How to train. A saved model does not depend on these. */
export const recipeSettings = z.object({
  epochs: z.int().min(1).max(100_000),
  patience: z.int().min(0),
  batch: z.int().min(1).max(4096),
  learningRate: z.number().positive(),
  weightDecay: z.number().min(0).lt(1),
  schedule: z.enum(["linear", "step", "exponential"]),
  beta2: z.number().gt(0).lt(1),
  vectorWords: z.union([z.int().min(0), z.literal("all")], "expected a whole number or all"),
});

export type Recipe = z.infer<typeof recipeSettings>;

export interface CorpusProfile {
  sentences: number;
  tokens: number;
  /** In tokens, shortest first. */
  entityLengths: readonly number[];
  longestSentence: number;
  /** Its weights start from those of a model that has learnt other data. */
  isTransfer?: boolean;
  /** Only where a base model's labels are kept: it finds entities up to this length. */
  leastMaxLength?: number;
  hasVectors: boolean;
  /** Whether a pretrained language model feeds the network, and whether it is trained too. */
  contextual?: "frozen" | "tuned";
}

type PresetOf<Settings> = (corpus: CorpusProfile) => Settings & Recipe;

export interface Architecture<Settings extends FeatureSettings = FeatureSettings> {
  /** What shapes the network, and is saved with it. */
  readonly settings: z.ZodObject & z.ZodType<Settings>;
  /** Its network obeys `threshold`. */
  readonly hasThreshold?: boolean;
  /** Its loss obeys a sentence's `unmarked`. */
  readonly takesUnknowns?: boolean;
  /** Only an architecture that has a paper has that preset. */
  readonly presets: { default: PresetOf<Settings>; paper?: PresetOf<Settings> };
  build(store: ParameterStore, settings: Settings, labels: readonly string[], contextual: Contextual): Network;
}
