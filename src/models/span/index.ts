// Classifies every span of a sentence at once, from its two ends, its interior and its length.

import { z } from "zod";
import type { Contextual } from "../../embeddings/contextual.ts";
import { rateSetting, sizeSetting } from "../../embeddings/feature.ts";
import type { Graph, Variable } from "../../engine/graph.ts";
import { likelySpans, SPAN_BLOCKS, SpanGrid } from "../../engine/kernels/spans.ts";
import { crossEntropy } from "../../engine/losses.ts";
import { spanLogits } from "../../engine/operations.ts";
import type { Parameter } from "../../engine/parameter.ts";
import { Linear } from "../../layers/linear.ts";
import type { Sentence, Span } from "../../text/document.ts";
import { learnOverlap, type Overlap, overlapSchema, widenedOverlap } from "../../text/overlap.ts";
import { LONGEST_SPAN } from "../../text/windows.ts";
import type { ParameterStore } from "../../weights/parameter-store.ts";
import {
  type Architecture,
  type Choose,
  type CorpusProfile,
  type DevData,
  lengthSetting,
  type Network,
  type PredictOptions,
} from "../architecture.ts";
import { LEAST_CANDIDATE } from "../document-context.ts";
import { Encoder, encoderPresets, encoderSettings } from "../encoder.ts";
import { type Calibration, calibrated, calibrationSchema, fitCalibration, uncalibrated } from "./calibration.ts";
import { chooser } from "./choose.ts";
import { bestConsistentSet } from "./consistent-set.ts";
import { type Classes, classNamesOf, NONE, targetsOf } from "./targets.ts";

const DEFAULT_THRESHOLD = 0.35;

const spanSettings = encoderSettings.extend({
  spanSize: sizeSetting,
  maxLength: lengthSetting,
  smoothing: rateSetting,
  /** The raw probability that a span needs, until a dev set chooses another. */
  threshold: z.number().gt(0).lt(1).default(DEFAULT_THRESHOLD),
  documentContext: z.boolean().default(false),
});
type SpanSettings = z.infer<typeof spanSettings>;

const THRESHOLDS = [0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6];
/**
 * A threshold's dev F1 is lowered by this × its distance from the setting / the gold entities, so a small dev set
 * moves it little.
 */
const THRESHOLD_INERTIA = 20;
const FEW_SENTENCES = 200;
const LEAST_PROBABILITY = 0.01;
/** The first bias of "no entity". Few spans are entities, and a model that starts out knowing so learns sooner. */
const NONE_BIAS = 4.5;

class SpanScorer implements Network {
  readonly stages = [{ name: "tagger", loss: this.loss.bind(this) }];
  readonly maxLength: number;
  private readonly encoder: Encoder;
  private readonly ends: Linear;
  private readonly lengths: Parameter;
  private readonly output: Linear;
  private readonly classes: Classes;
  /** Each label, with the columns of the classes that hold it. */
  private readonly columnsOf: [label: string, columns: number[]][];
  private readonly overlap: Overlap;
  private calibration: Calibration;

  constructor(
    private readonly store: ParameterStore,
    private readonly settings: SpanSettings,
    labels: readonly string[],
    contextual: Contextual,
  ) {
    const { spanSize, maxLength } = settings;
    this.maxLength = maxLength;
    const vocabulary = store.vocabulary("classes", (corpus) => classNamesOf(corpus, labels), "replace");
    const members = vocabulary.entries.map((name): string[] => JSON.parse(name));
    this.classes = { vocabulary, members };
    this.columnsOf = labels.map((label) => [
      label,
      members.flatMap((held, id) => (held.includes(label) ? id + 1 : [])),
    ]);
    this.overlap = store.metadata("overlap", overlapSchema, (corpus, kept) =>
      kept ? widenedOverlap(kept, corpus) : learnOverlap(corpus),
    );
    this.calibration = store.metadata(
      "calibration",
      calibrationSchema,
      (_, kept) => kept ?? { threshold: settings.threshold, slope: 1, intercept: 0 },
      "threshold",
    );
    this.encoder = new Encoder(store, settings, contextual);
    this.ends = new Linear(store, "ends", this.encoder.size, SPAN_BLOCKS * spanSize);
    this.lengths = store.parameter("lengths", maxLength, spanSize);
    this.output = new Linear(store, "output", spanSize, ["none", ...vocabulary.entries], {
      // A base model is very sure that what it does not know is no entity. So a new label starts with those weights,
      // and is behind only by the bias.
      newColsFrom: "none",
      bias: (bias) => bias.fill(NONE_BIAS + Math.log(vocabulary.size), NONE, NONE + 1),
    });
  }

  /** Each token's five vectors, and the spans to make of them. */
  private read(graph: Graph, batch: readonly Sentence[]): { ends: Variable; spans: SpanGrid } {
    const { states, sequences } = this.encoder.encode(graph, batch);
    return {
      ends: this.ends.apply(graph, states),
      spans: new SpanGrid(graph.arena, sequences, this.maxLength),
    };
  }

  private loss(graph: Graph, batch: readonly Sentence[]): number {
    const { ends, spans } = this.read(graph, batch);
    // (spans, classes + 1)
    const logits = spanLogits(graph, ends, spans, { ...this.output, lengths: this.lengths });
    const entities = targetsOf(batch, spans, this.classes, this.settings.smoothing);
    return crossEntropy(graph, logits, new Int32Array(spans.count).fill(NONE), entities);
  }

  /** Each span and label whose raw probability is above `floor`. */
  private candidates(graph: Graph, batch: readonly Sentence[], floor: number): Span[][] {
    const { ends, spans } = this.read(graph, batch);
    const classifier = { weights: this.output.weight.operand(), bias: this.output.bias.value };
    const parts = { x: ends.value, lengths: this.lengths.value };
    const { longest, probabilities: table } = likelySpans(graph.arena, spans, parts, classifier, floor);
    let row = 0;
    return batch.map(({ words }) => {
      const found: Span[] = [];
      for (let start = 0; start < words.length; start++, row++) {
        for (let length = longest[row]; length > 0; length--) {
          const offset = spans.numberOf(row, length) * classifier.weights.cols;
          if (1 - table[offset + NONE] <= floor) continue;
          for (const [label, columns] of this.columnsOf) {
            const score = columns.reduce((sum, column) => sum + table[offset + column], 0);
            if (score > floor) found.push({ start, end: start + length, label, score });
          }
        }
      }
      return found;
    });
  }

  probabilities(graph: Graph, batch: readonly Sentence[]): Span[][] {
    return this.candidates(graph, batch, LEAST_PROBABILITY);
  }

  get threshold(): number {
    return calibrated(this.calibration.threshold, this.calibration);
  }

  /** The least raw probability that can matter, where a span needs `needed`. */
  private floorFor(needed: number): number {
    return this.settings.documentContext ? Math.min(needed, LEAST_CANDIDATE) : needed;
  }

  propose(graph: Graph, batch: readonly Sentence[], { threshold }: PredictOptions = {}): Span[][] {
    const asked = threshold === undefined ? 1 : uncalibrated(threshold, this.calibration);
    return this.candidates(graph, batch, this.floorFor(Math.min(asked, this.calibration.threshold)));
  }

  get chooseInContext(): Choose | undefined {
    return this.settings.documentContext ? chooser(this.calibration, this.overlap) : undefined;
  }

  predict(graph: Graph, batch: readonly Sentence[], options: PredictOptions = {}): Span[][] {
    const choose = chooser(this.calibration, this.overlap);
    return this.propose(graph, batch, options).map((candidates) => choose(candidates, options.threshold));
  }

  /** Takes the threshold with the best F1, and then fits the scores of what it lets through. */
  async fit(dev: DevData): Promise<void> {
    const candidates = await dev.run((graph, batch) => this.candidates(graph, batch, this.floorFor(THRESHOLDS[0])));
    const trials = THRESHOLDS.map((threshold) => ({
      threshold,
      ...dev.judge(candidates.map((spans) => bestConsistentSet(spans, threshold, this.overlap))),
    }));
    const merit = ({ threshold, f1, gold }: (typeof trials)[number]): number =>
      f1 - (THRESHOLD_INERTIA * Math.abs(threshold - this.settings.threshold)) / gold;
    const { threshold, outcomes } = trials.reduce((best, trial) => (merit(trial) > merit(best) ? trial : best));
    this.calibration = fitCalibration(outcomes, { ...this.calibration, threshold });
    this.store.setMetadata("calibration", this.calibration);
  }
}

function preset(corpus: CorpusProfile) {
  // Lengths that training never shows would get no negative examples, and so be scored at random.
  const longestEntity = corpus.entityLengths[corpus.entityLengths.length - 1];
  const wanted = Math.min(LONGEST_SPAN, corpus.longestSentence, Math.max(12, 2 * longestEntity));
  const maxLength = Math.max(wanted, corpus.leastMaxLength ?? 0);
  const usual = {
    ...encoderPresets.default(corpus),
    spanSize: 128,
    maxLength,
    smoothing: 0.1,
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

export const span: Architecture<SpanSettings> = {
  settings: spanSettings,
  presets: { default: preset },
  hasThreshold: true,
  takesUnknowns: true,
  build: (...parts) => new SpanScorer(...parts),
};
