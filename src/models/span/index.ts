// Classifies every span of a sentence, from its two ends, its interior and its length, and chooses among the likely ones.

import type { Contextual } from "../../embeddings/contextual.ts";
import type { Graph } from "../../engine/graph.ts";
import type { Sentence, Span } from "../../text/document.ts";
import { learnOverlap, type Overlap, overlapSchema, widenedOverlap } from "../../text/overlap.ts";
import type { ParameterStore } from "../../weights/parameter-store.ts";
import type { Architecture, Choose, DevData, Network, PredictOptions, Stage } from "../architecture.ts";
import { LEAST_CANDIDATE } from "../document-context.ts";
import { type Calibration, calibrated, calibrationSchema, fitCalibration, uncalibrated } from "./calibration.ts";
import { chooser } from "./choose.ts";
import { bestConsistentSet } from "./consistent-set.ts";
import { SpanScorer } from "./scorer.ts";
import { defaultPreset, type SpanSettings, spanSettings } from "./settings.ts";

const THRESHOLDS = [0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6];
/**
 * A threshold's dev F1 is lowered by this × its distance from the setting / the gold entities, so a small dev set
 * moves it little.
 */
const THRESHOLD_INERTIA = 20;
const LEAST_PROBABILITY = 0.01;

class SpanNetwork implements Network {
  readonly stages: Stage[] = [{ name: "tagger", loss: (graph, batch) => this.scorer.loss(graph, batch) }];
  readonly maxLength: number;
  private readonly scorer: SpanScorer;
  private readonly overlap: Overlap;
  private calibration: Calibration;

  constructor(
    private readonly store: ParameterStore,
    private readonly settings: SpanSettings,
    labels: readonly string[],
    contextual: Contextual,
  ) {
    this.maxLength = settings.maxLength;
    this.overlap = store.metadata("overlap", overlapSchema, (corpus, kept) =>
      kept ? widenedOverlap(kept, corpus) : learnOverlap(corpus),
    );
    this.calibration = store.metadata(
      "calibration",
      calibrationSchema,
      (_, kept) => kept ?? { threshold: settings.threshold, slope: 1, intercept: 0 },
      "threshold",
    );
    this.scorer = new SpanScorer(store, settings, labels, contextual);
  }

  probabilities(graph: Graph, batch: readonly Sentence[]): Span[][] {
    return this.scorer.candidates(graph, batch, LEAST_PROBABILITY);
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
    return this.scorer.candidates(graph, batch, this.floorFor(Math.min(asked, this.calibration.threshold)));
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
    const candidates = await dev.run((graph, batch) =>
      this.scorer.candidates(graph, batch, this.floorFor(THRESHOLDS[0])),
    );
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

export const span: Architecture<SpanSettings> = {
  settings: spanSettings,
  presets: { default: defaultPreset },
  hasThreshold: true,
  takesUnknowns: true,
  build: (...parts) => new SpanNetwork(...parts),
};
