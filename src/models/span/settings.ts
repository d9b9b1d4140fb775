import { z } from "zod";
import { optionalSizeSetting, rateSetting, sizeSetting } from "../../embeddings/feature.ts";
import { LONGEST_SPAN } from "../../text/windows.ts";
import { type CorpusProfile, lengthSetting, type Recipe } from "../architecture.ts";
import { encoderPresets, encoderSettings } from "../encoder.ts";

const DEFAULT_THRESHOLD = 0.35;
const FEW_SENTENCES = 200;
const MANY_SENTENCES = 2000;

/** A default here is what a saved model that lacks the setting has. */
export const spanSettings = encoderSettings.extend({
  spanSize: sizeSetting,
  neighbourSize: optionalSizeSetting.default(0),
  pruning: z.boolean().default(false),
  maxLength: lengthSetting,
  smoothing: rateSetting,
  nextWordWeight: z.number().min(0).max(10).default(0),
  /** The raw probability that a span needs, until a dev set chooses another. */
  threshold: z.number().gt(0).lt(1).default(DEFAULT_THRESHOLD),
  documentContext: z.boolean().default(false),
});
export type SpanSettings = z.infer<typeof spanSettings>;

export function defaultPreset(corpus: CorpusProfile): SpanSettings & Recipe {
  // Lengths that training never shows would get no negative examples, and so be scored at random.
  const longestEntity = corpus.entityLengths[corpus.entityLengths.length - 1];
  const wanted = Math.min(LONGEST_SPAN, corpus.longestSentence, Math.max(12, 2 * longestEntity));
  const maxLength = Math.max(wanted, corpus.leastMaxLength ?? 0);
  const isLarge = corpus.sentences >= MANY_SENTENCES;
  const usual = {
    ...encoderPresets.default(corpus),
    spanSize: 128,
    neighbourSize: isLarge ? 32 : 0,
    // Beside a language model, the spans take no time to speak of.
    pruning: isLarge && !corpus.contextual,
    maxLength,
    smoothing: 0.1,
    // A language model has seen the next word already.
    nextWordWeight: isLarge && !corpus.contextual && !corpus.isTransfer ? 0.4 : 0,
    threshold: DEFAULT_THRESHOLD,
    documentContext: false,
  };
  // Noise and large steps would wear away what the base model knows of names that this text lacks.
  if (corpus.leastMaxLength !== undefined) return { ...usual, learningRate: 1e-3, dropout: 0.2, wordDropout: 0.1 };
  if (corpus.sentences >= FEW_SENTENCES || corpus.contextual || corpus.hasVectors || corpus.isTransfer) return usual;
  // From so little, a model is unsure of most that it gets right. A lower threshold gains what more epochs would.
  const epochs = Math.min(usual.epochs, Math.max(20, Math.round(2000 / corpus.sentences)));
  return { ...usual, epochs, learningRate: 5e-3, threshold: 0.25 };
}
