import type { CorpusProfile, Recipe } from "./architecture.ts";

const clamp = (value: number, lowest: number, highest: number): number => Math.min(highest, Math.max(lowest, value));

/** LSTM units in each direction: 32 more for each doubling of the data beyond 400,000 tokens. */
export function defaultHidden({ tokens }: CorpusProfile): number {
  return clamp(128 + 32 * Math.floor(Math.log2(tokens / 400_000)), 128, 256);
}

/** Epochs are scale / √sentences, within bounds. With a pretrained encoder the dev score peaks in fewer epochs. */
const EPOCHS = {
  none: { scale: 1200, fewest: 4, most: 60 },
  frozen: { scale: 800, fewest: 3, most: 40 },
  tuned: { scale: 400, fewest: 2, most: 20 },
};

/** A small corpus gets small batches and many epochs, so that it still gets enough steps. */
export function defaultRecipe({ sentences, contextual }: CorpusProfile): Recipe {
  const batch = sentences < 50 ? 2 : sentences < 200 ? 4 : sentences < 2000 ? 8 : 16;
  const { scale, fewest, most } = EPOCHS[contextual ?? "none"];
  const epochs = clamp(Math.round(scale / Math.sqrt(sentences)), fewest, most);
  return {
    epochs,
    patience: Math.max(5, Math.ceil(epochs / 2)),
    batch,
    learningRate: 3e-3,
    weightDecay: 0,
    schedule: "linear",
    beta2: 0.98,
    vectorWords: 20_000,
  };
}
