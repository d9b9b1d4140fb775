import { z } from "zod";
import type { Contextual } from "../embeddings/contextual.ts";
import { type Feature, featureSettings, optionalSizeSetting, rateSetting, sizeSetting } from "../embeddings/feature.ts";
import { tokenFeatures } from "../embeddings/features.ts";
import type { Graph, Variable } from "../engine/graph.ts";
import type { Sequences } from "../engine/indices.ts";
import { add, dropout, type Projected } from "../engine/operations.ts";
import { Recurrent } from "../layers/recurrent.ts";
import type { Sentence } from "../text/document.ts";
import type { ParameterStore } from "../weights/parameter-store.ts";
import type { Architecture } from "./architecture.ts";
import { defaultHidden, defaultRecipe } from "./default-recipe.ts";
import { ProjectionCache } from "./projection-cache.ts";

export const encoderSettings = featureSettings.extend({
  affixSize: optionalSizeSetting,
  hidden: sizeSetting,
  layers: z.int().min(1).max(8).default(1),
  dropout: rateSetting,
});
export type EncoderSettings = z.infer<typeof encoderSettings>;

export const encoderPresets: Architecture<EncoderSettings>["presets"] = {
  default: (corpus) => ({
    wordSize: 128,
    wordDropout: 0.25,
    charSize: 0,
    affixSize: 128,
    lemmas: false,
    pos: false,
    hidden: defaultHidden(corpus),
    layers: 1,
    dropout: 0.5,
    ...defaultRecipe(corpus),
  }),
  // Straková et al. 2019, section 4.2.
  paper: () => ({
    wordSize: 256,
    wordDropout: 0.2,
    charSize: 128,
    affixSize: 0,
    lemmas: true,
    pos: true,
    hidden: 256,
    layers: 1,
    dropout: 0.5,
    epochs: 18,
    patience: 0,
    batch: 8,
    learningRate: 1e-3,
    weightDecay: 0,
    schedule: "step",
    beta2: 0.98,
    vectorWords: "all",
  }),
};

export interface Encoding {
  /** (tokens, encoder.size) */
  states: Variable;
  /** The first BiLSTM's, in which neither direction has seen the words that are ahead of it. */
  lowest: Variable;
  sequences: Sequences;
}

/** Token features, then BiLSTMs, with dropout before and after each. One above the first adds to its input. */
export class Encoder {
  readonly size: number;
  private readonly features: Feature;
  private readonly lstm: Recurrent;
  private readonly upperLayers: Recurrent[];
  private readonly cache: ProjectionCache | undefined;

  constructor(
    store: ParameterStore,
    private readonly settings: EncoderSettings,
    contextual: Contextual,
  ) {
    this.features = tokenFeatures(store, settings, contextual);
    const shape = { cell: "lstm", inputs: this.features.size, units: settings.hidden, directions: 2 } as const;
    this.lstm = new Recurrent(store, "encoder", shape);
    this.size = this.lstm.size;
    this.upperLayers = Array.from(
      { length: settings.layers - 1 },
      (_, index) => new Recurrent(store, `encoder.${index + 2}`, { ...shape, inputs: this.size }),
    );
    if (contextual.models.length === 0) this.cache = new ProjectionCache(store, this.features, this.lstm, settings);
  }

  encode(graph: Graph, batch: readonly Sentence[]): Encoding {
    const rate = this.settings.dropout;
    const sequences = graph.sequences(batch.map((sentence) => sentence.words.length));
    let sum = this.lstm.run(graph, this.project(graph, batch), sequences);
    const lowest = dropout(graph, sum, rate);
    let states = lowest;
    for (const layer of this.upperLayers) {
      sum = add(graph, sum, layer.apply(graph, [states], sequences));
      states = dropout(graph, sum, rate);
    }
    return { states, lowest, sequences };
  }

  private project(graph: Graph, batch: readonly Sentence[]): Projected {
    if (this.cache && !graph.isTraining()) return this.cache.project(graph, batch);
    const inputs = this.features.embed(graph, batch).map((block) => dropout(graph, block, this.settings.dropout));
    return this.lstm.project(graph, inputs);
  }
}
