import { z } from "zod";
import { rateSetting } from "../../embeddings/feature.ts";
import { ACTIVATIONS } from "../../engine/kernels/transformer.ts";

const MAX_LAYERS = 256;
const layerNumber = z.int().min(1).max(MAX_LAYERS);
const MAX_RANK = 256;
const rank = z.int().min(1).max(MAX_RANK);

/** 12, [10, 12], "10,12" or "9-12", as a sorted list. Anything else is left for the schema to refuse. */
function layerList(given: unknown): unknown {
  const parts = String(given)
    .trim()
    .replaceAll(/\s*(?:[-–:]|\.\.)\s*/g, "-")
    .split(/[\s,]+/);
  const ranges = parts.map((part) => /^(\d{1,3})(?:-(\d{1,3}))?$/.exec(part));
  const layers = ranges.flatMap((range) => {
    const [first, last] = [Number(range?.[1]), Number(range?.[2] ?? range?.[1])];
    return first <= last ? Array.from({ length: last - first + 1 }, (_, at) => first + at) : Number.NaN;
  });
  return layers.some(Number.isNaN) ? given : [...new Set(layers)].sort((a, b) => a - b);
}

/** What a user may set. docs/embeddings.md lists them. */
export const bertSettings = z.object({
  /** Words in a passage; 0 reads each sentence alone. */
  bertContext: z.int().min(0).max(400),
  bertBits: z.literal([8, 32]),
  /** The layers whose mean is a word's features, counted from 1. Left out, they depend on the encoder. */
  bertOutput: z.preprocess(layerList, z.array(layerNumber, "expected layers, such as 12, 9-12 or 10,12")).optional(),
  /** Whether a span model starts from the weights that Laminer has for this encoder, if it has any. */
  bertHead: z.boolean(),
  /** How many layers are fine-tuned, from the highest of `bertOutput` down. */
  bertLayers: z.union([z.int().min(1), z.literal("all")], "expected a whole number or all"),
  /** The rank of what each fine-tuned matrix learns. Left out, it depends on the encoder. */
  bertRank: z.union([rank, z.literal("full")], `expected a whole number from 1 to ${MAX_RANK}, or full`).optional(),
});

export type BertSettings = z.infer<typeof bertSettings>;

const size = z.int().min(1).max(65_536);

/** The most subwords in a window, whatever the encoder. */
export const MAX_SUBWORDS = 8192;

/** DeBERTa's embeddings of the distance between a query and a key. */
const relativeShape = z
  .strictObject({
    /** There are this many buckets to each side. */
    span: size,
    /** The distance that reaches the last bucket on a log scale. Without it, each distance has a bucket. */
    farthest: size.optional(),
    /** Content attends to position, and position to content. */
    hasKeys: z.boolean(),
    hasQueries: z.boolean(),
    /** Positions are projected by the weights that project content. */
    sharesWeights: z.boolean(),
    isNormalized: z.boolean(),
  })
  .refine(
    ({ span, farthest }) => farthest === undefined || (span >= 2 && farthest - 1 > span / 2),
    "the buckets do not fit the distances",
  );

/** DeBERTa-v2 has one beside its first layer. */
const convolutionShape = z.strictObject({
  width: z
    .int()
    .min(1)
    .max(63)
    .refine((width) => width % 2 === 1, "expected an odd number"),
  activation: z.enum(ACTIVATIONS),
});

/** ModernBERT's layers. */
const rotaryShape = z.strictObject({
  globalBase: z.number().positive(),
  localBase: z.number().positive(),
  /** In these, a subword sees only those within `reach` of it. */
  localLayers: z.array(z.int()),
  reach: z.int().min(0),
  hasAttentionBias: z.boolean(),
  hasInnerBias: z.boolean(),
  hasNormBias: z.boolean(),
  innerDropout: rateSetting,
});

export type RelativeShape = z.infer<typeof relativeShape>;
export type ConvolutionShape = z.infer<typeof convolutionShape>;
export type RotaryShape = z.infer<typeof rotaryShape>;

export const bertShape = z
  .strictObject({
    /** Those above the highest that is read are left out. */
    layers: layerNumber,
    size,
    heads: size,
    /** The inner size of the feed-forward network. */
    innerSize: size,
    /** RoBERTa's first subword does not have position 0. */
    firstPosition: z.int().min(0),
    /** As many as it was trained with. Relative and rotary positions can go further. */
    positions: z.int(),
    /** Whether each position has an embedding, which is added to the subword's. */
    hasPositions: z.boolean().default(true),
    hasTokenTypes: z.boolean(),
    epsilon: z.number().positive(),
    dropout: rateSetting,
    attentionDropout: rateSetting,
    activation: z.enum(ACTIVATIONS).default("gelu"),
    /** Attention's scores are divided by √(this · the size of a head). */
    scoreTerms: z.int().min(1).max(3).default(1),
    /** From embeddings of another size: ELECTRA's comes after their norm, and DeBERTa's before. */
    projection: z.strictObject({ inputs: size, place: z.enum(["beforeNorm", "afterNorm"]) }).optional(),
    relative: relativeShape.optional(),
    convolution: convolutionShape.optional(),
    rotary: rotaryShape.optional(),
    /** The most subwords that are read together for words' features. */
    window: z.int().min(8).max(MAX_SUBWORDS).default(512),
    /** Whether products in 8 bits transform their operands first, as kernels/quantized.c describes. */
    spreadsOutliers: z.boolean().default(false),
  })
  .refine((shape) => !shape.rotary || (shape.size / shape.heads) % 2 !== 1, "a rotary head must have an even size")
  .refine((shape) => shape.size % shape.heads === 0, "the heads must divide the hidden size")
  .refine((shape) => shape.positions - shape.firstPosition >= 8, "there are too few positions");

export type BertShape = z.infer<typeof bertShape>;

/** As the model file holds it. */
export const bertConfig = z.strictObject({
  shape: bertShape,
  context: bertSettings.shape.bertContext,
  bits: bertSettings.shape.bertBits,
  tunedLayers: z.int().min(0),
  /** Their matrices keep the published weights, and have an update of this rank. Without it, all their weights are trained. */
  rank: rank.optional(),
  /** The layers whose mean is a word's features, lowest first. Default: the last four. */
  outputLayers: z.array(layerNumber).min(1).optional(),
  /** No space stands before a text's first word. With one, roberta-large's middle layers keep little of that word. */
  startsUnspaced: z.boolean().optional(),
});

export type BertConfig = z.infer<typeof bertConfig>;

export const TOKENIZER_FILE = "tokenizer.json";
