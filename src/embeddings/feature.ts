import { z } from "zod";
import type { Graph, Variable } from "../engine/graph.ts";
import type { Sentence } from "../text/document.ts";

export const sizeSetting = z.int().min(1).max(4096);
/** A size at which 0 leaves the part out. */
export const optionalSizeSetting = z.int().min(0).max(4096);
export const rateSetting = z.number().min(0).lt(1);

export const featureSettings = z.object({
  wordSize: optionalSizeSetting,
  wordDropout: rateSetting,
  charSize: optionalSizeSetting,
  lemmas: z.boolean(),
  pos: z.boolean(),
});

export type FeatureSettings = z.infer<typeof featureSettings>;

/** One source of numbers about each token. */
export interface Feature {
  /** Columns of all the blocks together. */
  readonly size: number;
  /** Blocks of columns, each with a row for every token of the batch. */
  embed(graph: Graph, batch: readonly Sentence[]): Variable[];
}

/** A string for each token of a sentence. */
export type Attribute = (sentence: Sentence) => readonly string[];

export const forms: Attribute = (sentence) => sentence.words;
export const lemmas: Attribute = (sentence) => sentence.tokens.map((token) => token.lemma ?? "_");
export const posTags: Attribute = (sentence) => sentence.tokens.map((token) => token.pos ?? "_");
