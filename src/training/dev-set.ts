import { judgeable } from "../evaluation/partial.ts";
import { type Scores, scoreSpans } from "../evaluation/score.ts";
import type { DevData } from "../models/architecture.ts";
import { CONTEXT_WINDOWS, inContext } from "../models/document-context.ts";
import type { Model } from "../models/model.ts";
import { chunks } from "../text/chunks.ts";
import type { Document, Span } from "../text/document.ts";
import { joinWindows, resultOf } from "../text/seams.ts";
import { spanKey } from "../text/spans.ts";
import type { Window } from "../text/windows.ts";

const unlabelled = (spans: readonly Span[]): Span[] => spans.map((span) => ({ ...span, label: "" }));

/** Gold documents, split once as tagging would split them. */
export class DevSet {
  readonly windows: Window[][];

  constructor(
    private readonly model: Model,
    private readonly documents: readonly Document[],
    /** Whether its scores choose the epoch to keep. */
    readonly chooses = true,
  ) {
    for (const document of documents) model.checkInputs(document);
    this.windows = documents.map((document) => [...model.windowsOf(document)]);
  }

  async score(signal?: AbortSignal): Promise<Scores> {
    const choose = this.model.chooseInContext;
    const found = await this.model.predict(this.windows.flat(), { signal, proposes: choose !== undefined });
    return scoreSpans(this.pair(choose ? this.weighed(found).map((candidates) => choose(candidates)) : found));
  }

  /** Scores boundaries alone. Undefined if the model has no detector. */
  async scoreDetector(signal?: AbortSignal): Promise<Scores | undefined> {
    const { detect } = this.model.network;
    if (!detect) return undefined;
    const pairs = this.pair(await this.model.run(detect, this.windows.flat(), signal));
    return scoreSpans(
      pairs.map(({ gold, predicted }) => ({ gold: unlabelled(gold), predicted: unlabelled(predicted) })),
    );
  }

  forFitting(signal?: AbortSignal): DevData {
    return {
      run: async (predict) => this.weighed(await this.model.run(predict, this.windows.flat(), signal)),
      judge: (found) => {
        const pairs = this.pair(found);
        const outcomes = pairs.flatMap(({ gold, predicted }) => {
          const keys = new Set(gold.map(spanKey));
          return predicted.map((span) => ({ probability: span.score ?? 1, right: keys.has(spanKey(span)) }));
        });
        return { ...scoreSpans(pairs), outcomes };
      },
    };
  }

  private weighed(found: Span[][]): Span[][] {
    if (!this.model.chooseInContext) return found;
    let next = 0;
    const parts = this.windows.flatMap((windows) => [...chunks(windows, () => 1, CONTEXT_WINDOWS)]);
    return parts.flatMap((part) => inContext(part.map(({ words }) => ({ words, candidates: found[next++] }))));
  }

  private pair(found: readonly (readonly Span[])[]): { gold: Span[]; predicted: Span[] }[] {
    let next = 0;
    return this.documents.map((document, index) => ({
      gold: document.spans,
      predicted: judgeable(document, joinWindows(this.windows[index].map((window) => resultOf(window, found[next++])))),
    }));
  }
}
