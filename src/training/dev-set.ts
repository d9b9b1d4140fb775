import { type Scores, scoreSpans } from "../evaluation/score.ts";
import type { Model } from "../models/model.ts";
import type { Document } from "../text/document.ts";
import { spansInText, type Window, windowsOf } from "../text/windows.ts";

/** The dev documents, split once as tagging would split them. */
export class DevSet {
  private readonly windows: Window[][];

  constructor(
    private readonly model: Model,
    private readonly documents: readonly Document[],
    /** Whether its scores choose the epoch to keep. */
    readonly chooses: boolean,
  ) {
    for (const document of documents) model.checkInputs(document);
    this.windows = documents.map((document) => [...windowsOf(document, model.description.tokenizer)]);
  }

  async score(signal?: AbortSignal): Promise<Scores> {
    const found = await this.model.predict(this.windows.flat(), signal);
    let next = 0;
    return scoreSpans(
      this.documents.map(({ spans }, index) => ({
        gold: spans,
        predicted: this.windows[index].flatMap((window) => spansInText(window, found[next++])),
      })),
    );
  }
}
