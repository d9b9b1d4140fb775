import { z } from "zod";
import { featureSettings, rateSetting, sizeSetting } from "../../embeddings/feature.ts";
import { LONGEST_SPAN } from "../../text/windows.ts";
import { type Architecture, lengthSetting } from "../architecture.ts";
import { defaultHidden, defaultRecipe } from "../default-recipe.ts";

export const mgnerSettings = featureSettings.extend({
  posSize: sizeSetting,
  /** The hidden size of all four LSTMs: the paper's D_wl, D_sl, D_el and D_ml, which it sets alike. */
  hidden: sizeSetting,
  dropout: rateSetting,
  /** The paper's R: the most tokens in a proposal. */
  maxLength: lengthSetting,
  /** The paper's N_b: the proposals in one of the detector's batches. */
  proposals: z.int().min(2),
  context: z.enum(["none", "plain", "attention"]),
  /** ELMo's scale in the detector, and in the classifier. */
  detectorGamma: z.number().positive().default(1),
  classifierGamma: z.number().positive().default(1),
});

export type MgnerSettings = z.infer<typeof mgnerSettings>;

/** The share of the training entities that the default R covers. */
const COVERED_SHARE = 0.995;

export const mgnerPresets: Architecture<MgnerSettings>["presets"] = {
  default(corpus) {
    const covering = corpus.entityLengths[Math.ceil(COVERED_SHARE * corpus.entityLengths.length) - 1];
    return {
      wordSize: 128,
      wordDropout: 0.2,
      charSize: 48,
      lemmas: false,
      pos: false,
      posSize: 32,
      hidden: defaultHidden(corpus),
      dropout: 0.3,
      maxLength: Math.min(LONGEST_SPAN, covering),
      proposals: 1024,
      context: "attention",
      detectorGamma: 1,
      classifierGamma: 1,
      ...defaultRecipe(corpus),
    };
  },
  // Xia et al. 2019, section 4.2. Its words are pretrained vectors; without any, they are learnt.
  paper: ({ hasVectors }) => ({
    wordSize: hasVectors ? 0 : 300,
    wordDropout: 0.2,
    charSize: 100,
    lemmas: false,
    pos: true,
    posSize: 300,
    hidden: 300,
    dropout: 0.5,
    maxLength: 6,
    proposals: 128,
    context: "attention",
    detectorGamma: 3.35,
    classifierGamma: 3.05,
    epochs: 30,
    patience: 3,
    batch: 20,
    learningRate: 1e-3,
    weightDecay: 0,
    schedule: "exponential",
    beta2: 0.999,
    vectorWords: "all",
  }),
};
