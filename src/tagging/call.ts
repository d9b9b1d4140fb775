import type { DocumentResults } from "../models/document-results.ts";
import type { TaskOptions } from "../models/model.ts";
import type { ModelSpec } from "../models/model-spec.ts";
import type { Document, Span } from "../text/document.ts";
import type { Window } from "../text/windows.ts";

/** A document that is being tagged. */
interface Pending {
  document: Document;
  results: DocumentResults;
  /** Its windows that have no result yet, and one more until the last has been split off. */
  unfinished: number;
  resolve(spans: Span[]): void;
  reject(error: unknown): void;
}

/** One window of a document, and its number there. */
export interface Item {
  call: Call;
  pending: Pending;
  window: Window;
  index: number;
}

export function finishOne(pending: Pending): void {
  if (--pending.unfinished === 0) pending.resolve(pending.results.spans());
}

/** The documents of one call or request, in order. They are split only as their turns come. */
export class Call {
  readonly queue: Pending[] = [];
  private items: Iterator<Item, undefined> | undefined;
  /** Split ahead, to tell where a passage ends and whether any is left. */
  upcoming: Item | undefined;

  constructor(
    readonly spec: ModelSpec,
    /** Calls that have the same of these can share a batch. */
    readonly head: { model: string; options: TaskOptions },
    readonly signal?: AbortSignal,
  ) {}

  /** Its next sentence, or the sentences of a passage that is read as one. */
  takeTurn(): Item[] {
    if (!this.upcoming) this.items = this.split();
    this.upcoming ??= this.items?.next().value;
    const turn: Item[] = [];
    while (this.upcoming) {
      const { passage } = this.upcoming.window;
      turn.push(this.upcoming);
      this.upcoming = this.items?.next().value;
      if (!passage || passage.words !== this.upcoming?.window.passage?.words) break;
    }
    return turn;
  }

  private *split(): Iterator<Item, undefined> {
    while (this.queue.length > 0) {
      for (const pending of this.queue.splice(0)) {
        try {
          let index = 0;
          this.signal?.throwIfAborted();
          for (const window of this.spec.windowsOf(pending.document)) {
            pending.unfinished++;
            yield { call: this, pending, window, index: index++ };
            this.signal?.throwIfAborted();
          }
          finishOne(pending);
        } catch (error) {
          pending.reject(error);
        }
      }
    }
  }
}
