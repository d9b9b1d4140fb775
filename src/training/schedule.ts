import type { Random } from "../engine/random.ts";
import type { Recipe } from "../models/architecture.ts";
import type { Sentence } from "../text/document.ts";

export interface Moment {
  /** Both count from 0. */
  epoch: number;
  batch: number;
  batchesPerEpoch: number;
}

const WARM_UP_SHARE = 0.02;

/** The share of the learning rate that applies at a moment. */
const SCHEDULES: Record<Recipe["schedule"], (moment: Moment, epochs: number) => number> = {
  linear({ epoch, batch, batchesPerEpoch }, epochs) {
    const done = (epoch + (batch + 0.5) / batchesPerEpoch) / epochs;
    return Math.min(done / WARM_UP_SHARE, (1 - done) / (1 - WARM_UP_SHARE));
  },
  // Straková et al.: 10 of 18 epochs at the full rate, and the rest at a tenth.
  step: ({ epoch }, epochs) => (epoch < Math.round((10 / 18) * epochs) ? 1 : 0.1),
  // Xia et al.: 0.9 times the rate after each epoch, of which there are 30 at most.
  exponential: ({ epoch }, epochs) => 0.9 ** ((30 * epoch) / epochs),
};

export function learningRateAt(moment: Moment, { schedule, learningRate, epochs }: Recipe): number {
  return learningRate * SCHEDULES[schedule](moment, epochs);
}

/** Random batches: of sentences of like length, which keeps recurrent steps full, unless `mixed`. */
export function batchesOf(sentences: readonly Sentence[], size: number, random: Random, mixed = false): Sentence[][] {
  const ordered = sentences
    .map((sentence) => ({ sentence, rank: (mixed ? 1 : sentence.words.length) * (0.8 + 0.4 * random.uniform()) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ sentence }) => sentence);
  const batches = Array.from({ length: Math.ceil(ordered.length / size) }, (_, i) =>
    ordered.slice(i * size, (i + 1) * size),
  );
  return random.shuffled(batches);
}
