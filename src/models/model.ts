import { Contextual } from "../embeddings/contextual.ts";
import { Arena } from "../engine/arena.ts";
import { yieldToEventLoop } from "../engine/event-loop.ts";
import { Graph } from "../engine/graph.ts";
import { chunks } from "../text/chunks.ts";
import type { Sentence, Span } from "../text/document.ts";
import { passagesOf } from "../text/passages.ts";
import type { ParameterStore } from "../weights/parameter-store.ts";
import type { Choose, Network, Predict, PredictOptions } from "./architecture.ts";
import { ARCHITECTURES } from "./architectures.ts";
import { withLearntSpelling } from "./learnt-spelling.ts";
import { isPublished, type ModelDescription, ModelSpec } from "./model-spec.ts";
import { buildPublished } from "./published.ts";

export interface TaskOptions extends PredictOptions {
  /** Give the candidates, and leave the choice to the caller. */
  proposes?: boolean;
}

/** A network with its description and its scratch memory. */
export class Model extends ModelSpec {
  readonly network: Network;

  constructor(
    description: ModelDescription,
    readonly store: ParameterStore,
    readonly contextual = new Contextual(),
    readonly arena = new Arena(store.backend),
  ) {
    super(withLearntSpelling(description, store), contextual.passageWords);
    this.network = isPublished(description)
      ? buildPublished(description, store, contextual, arena)
      : ARCHITECTURES[description.architecture].build(store, description.settings, description.labels, contextual);
  }

  override get chooseInContext(): Choose | undefined {
    return this.network.chooseInContext;
  }

  /** Spans in tokens, for each sentence by itself. */
  predict(sentences: readonly Sentence[], options: TaskOptions & { signal?: AbortSignal } = {}): Promise<Span[][]> {
    const { network } = this;
    const predict = ((options.proposes && network.propose) || network.predict).bind(network);
    return this.run((graph, batch) => predict(graph, batch, options), sentences, options.signal);
  }

  /** Runs sentences of like length in one batch, and lets the event loop turn between batches. */
  async run(predict: Predict, sentences: readonly Sentence[], signal?: AbortSignal): Promise<Span[][]> {
    const found: Span[][] = new Array(sentences.length);
    for (const members of batchesByLength(sentences, this.batchTokens)) {
      const batch = members.map((index) => sentences[index]);
      const spans = this.arena.borrow(() => predict(new Graph(this.arena), batch));
      for (const [row, index] of members.entries()) found[index] = spans[row];
      await yieldToEventLoop(signal);
    }
    return found;
  }
}

/** A passage's sentences stay together, so that it is read once. */
function batchesByLength(sentences: readonly Sentence[], limit: number): number[][] {
  const lengthOf = ([first]: number[]): number => (sentences[first].passage ?? sentences[first]).words.length;
  const passages = passagesOf(sentences).sort((a, b) => lengthOf(a) - lengthOf(b));
  return Array.from(chunks(passages, lengthOf, limit), (batch) => batch.flat());
}
