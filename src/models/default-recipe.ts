import type { CorpusProfile, Recipe } from "./architecture.ts";

const clamp = (value: number, lowest: number, highest: number): number => Math.min(highest, Math.max(lowest, value));

/** LSTM units in each direction. Doubling the data earns 32 more. */
export function defaultHidden({ tokens }: CorpusProfile): number {
  return clamp(128 + 32 * Math.floor(Math.log2(tokens / 400_000)), 128, 256);
}

/** Pretrained features are learnt from sooner. */
const EPOCHS = { none: [1200, 4, 60], frozen: [800, 3, 40], tuned: [400, 2, 20] };

/** A small corpus gets small batches and many epochs, so that it still gets enough steps. */
export function defaultRecipe({ sentences, contextual }: CorpusProfile): Recipe {
  const batch = sentences < 50 ? 2 : sentences < 200 ? 4 : sentences < 2000 ? 8 : 16;
  const [scale, fewest, most] = EPOCHS[contextual ?? "none"];
  const epochs = clamp(Math.round(scale / Math.sqrt(sentences)), fewest, most);
  return {
    epochs,
    patience: Math.max(5, Math.ceil(epochs / 2)),
    batch,
    learningRate: 3e-3,
    schedule: "linear",
    beta2: 0.98,
    vectorWords: 20_000,
  };
}
