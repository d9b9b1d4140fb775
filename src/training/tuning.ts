// How a pretrained encoder is trained, beside the rest of the network.
import { z } from "zod";
import { rateSetting } from "../embeddings/feature.ts";
import type { BertConfig, BertSettings, BertShape } from "../pretrained/bert/config.ts";

export const tuningSettings = z.object({
  bertRate: z.number().positive(),
  bertDecay: rateSetting,
  /** The share of the steps over which the encoder's rate rises from 0. */
  warmUp: rateSetting,
  /** The greatest norm of a step's gradient; 0 for no limit. */
  clip: z.number().min(0),
});

export type Tuning = z.infer<typeof tuningSettings>;

export const DEFAULT_TUNING: Tuning = { bertRate: 5e-5, bertDecay: 0.01, warmUp: 0.1, clip: 1 };

const DEFAULT_RANK = 16;
/** Training every weight of an encoder this wide takes too much time and memory for a processor. */
const LARGE_SIZE = 1024;

/** The settings that `tunedPart` reads. */
export const TUNED_PART_KEYS = ["bertLayers", "bertRank"];

/** Which weights of an encoder are fine-tuned. */
export function tunedPart(
  { layers, size }: BertShape,
  { bertLayers, bertRank = size >= LARGE_SIZE ? DEFAULT_RANK : "full" }: BertSettings,
): Pick<BertConfig, "tunedLayers" | "rank"> {
  const tunedLayers = bertLayers === "all" ? layers : Math.min(bertLayers, layers);
  return bertRank === "full" ? { tunedLayers } : { tunedLayers, rank: bertRank };
}
