import { z } from "zod";
import type { FeatureSettings } from "../embeddings/feature.ts";
import type { Graph } from "../engine/graph.ts";
import type { Materials } from "../store/materials.ts";
import type { Sentence, Span } from "../text/document.ts";

/** Scored spans, counted in tokens, for each sentence of a batch. */
export type Predict = (graph: Graph, batch: readonly Sentence[]) => Span[][];

/** One round of training, with its own epochs. Only what its loss reaches is updated. */
export interface Stage {
  readonly name: string;
  /** Summed over the batch. In training it leaves its gradient for `graph.backward`. */
  loss(graph: Graph, batch: readonly Sentence[]): number;
}

export interface Network {
  readonly stages: readonly Stage[];
  readonly predict: Predict;
}

export const PRESETS = ["default", "paper"] as const;
export type Preset = (typeof PRESETS)[number];

/** How to train. A saved model does not depend on these. */
export const recipeSettings = z.object({
  epochs: z.int().min(1).max(100_000),
  patience: z.int().min(0),
  batch: z.int().min(1).max(4096),
  learningRate: z.number().positive(),
  schedule: z.enum(["linear", "step"]),
  beta2: z.number().gt(0).lt(1),
  vectorWords: z.union([z.int().min(0), z.literal("all")], "expected a whole number or all"),
});

export type Recipe = z.infer<typeof recipeSettings>;

export interface CorpusSize {
  sentences: number;
  tokens: number;
}

export interface Architecture<Settings extends FeatureSettings = FeatureSettings> {
  /** What shapes the network, and is saved with it. */
  readonly settings: z.ZodObject & z.ZodType<Settings>;
  readonly presets: Record<Preset, (corpus: CorpusSize) => Settings & Recipe>;
  build(materials: Materials, settings: Settings, labels: readonly string[]): Network;
}
