// Cuts the documents of all calls into batches for whichever thread asks next, and puts the results together again.

import { yieldToEventLoop } from "../engine/event-loop.ts";
import { LaminerError } from "../errors.ts";
import { DocumentResults } from "../models/document-results.ts";
import type { TaskOptions } from "../models/model.ts";
import type { ModelSpec } from "../models/model-spec.ts";
import type { Sentence, Span } from "../text/document.ts";
import { Call, finishOne, type Item } from "./call.ts";
import type { Find, FindOptions } from "./tagger.ts";

/** All that a thread needs to run a batch. It is plain data, so a worker gives what the calling thread would. */
export interface Task {
  model: string;
  options: TaskOptions;
  sentences: Sentence[];
}

export interface Batch {
  task: Task;
  /** Spans in tokens, for each of the task's sentences. */
  done(found: Span[][]): void;
  failed(error: unknown): void;
  /** Its worker died: while running it, or with it still waiting. */
  lost(wasRunning: boolean): void;
}

export class WorkerError extends LaminerError {}

/** Calls take turns by the sentence, so a short one never waits for a long one. Models take turns by the batch. */
export class Batcher {
  /** The calls that can share a batch, by their model and options. Both are in order of turn. */
  private readonly waiting = new Map<string, Set<Call>>();
  private readonly toRepeat: { items: Item[]; isSuspect: boolean }[] = [];
  private isNotifying = false;

  constructor(
    /** Called soon after there is something new for `next` to give. */
    private readonly onWork: () => void,
    /**
     * A batch holds this many times the model's `batchTokens`. A larger one can be sorted by length, and a smaller one
     * is answered sooner.
     */
    private readonly scale: number,
  ) {}

  /** Begins a call to the model of this name. Once its signal aborts, it gets no more turns. */
  open(model: string, spec: ModelSpec, { signal, ...options }: FindOptions): Find {
    const { chooseInContext } = spec;
    const choose = chooseInContext && ((candidates: Span[]) => chooseInContext(candidates, options.threshold));
    const call = new Call(spec, { model, options: choose ? { ...options, proposes: true } : options }, signal);
    const key = JSON.stringify(call.head);
    return (document) =>
      new Promise((resolve, reject) => {
        spec.checkInputs(document);
        call.queue.push({ document, results: new DocumentResults(choose), unfinished: 1, resolve, reject });
        this.waiting.set(key, (this.waiting.get(key) ?? new Set()).add(call));
        this.notifySoon();
      });
  }

  get hasWork(): boolean {
    return this.waiting.size > 0 || this.toRepeat.length > 0;
  }

  next(): Batch | undefined {
    while (this.toRepeat.length > 0) {
      const [{ items, isSuspect }] = this.toRepeat.splice(0, 1);
      const live = withoutAborted(items);
      if (live.length > 0) return this.batchOf(live, isSuspect);
    }
    for (const [key, calls] of this.waiting) {
      const items = withoutAborted(this.takeTurns(calls));
      this.waiting.delete(key);
      if (calls.size > 0) this.waiting.set(key, calls);
      if (items.length > 0) return this.batchOf(items, false);
    }
    return undefined;
  }

  private takeTurns(calls: Set<Call>): Item[] {
    const items: Item[] = [];
    let tokens = 0;
    for (const call of calls) {
      if (tokens >= this.scale * call.spec.batchTokens) break;
      for (const item of call.takeTurn()) {
        items.push(item);
        tokens += item.window.words.length;
      }
      calls.delete(call);
      if (call.upcoming) calls.add(call);
    }
    return items;
  }

  /** A batch `isSuspect` if it is one call's share of a batch on which a worker died. */
  private batchOf(items: Item[], isSuspect: boolean): Batch {
    const { spec, head } = items[0].call;
    const { pos, lemmas } = spec.description.settings;
    // A task is copied to a worker, so it holds only what the network reads.
    const sentences = items.map(({ window: { words, tokens, passage, gaps } }) => {
      return { words, tokens: pos || lemmas ? tokens : [], spans: [], passage, gaps };
    });
    const failed = (error: unknown): void => {
      for (const { pending } of items) pending.reject(error);
    };
    return {
      task: { ...head, sentences },
      done(found) {
        for (const [row, { pending, window, index }] of items.entries()) {
          pending.results.add(index, window, found[row]);
          finishOne(pending);
        }
      },
      failed,
      lost: (wasRunning) => {
        if (!wasRunning) this.toRepeat.push({ items, isSuspect });
        else if (isSuspect) failed(new WorkerError("Two workers died while tagging this text. The log says why."));
        else {
          // So that a text which kills workers fails alone, and kills no more than two.
          for (const call of new Set(items.map((item) => item.call))) {
            this.toRepeat.push({ items: items.filter((item) => item.call === call), isSuspect: true });
          }
        }
        this.notifySoon();
      },
    };
  }

  /** Waits one turn of the event loop, so that documents which arrive together share a batch. */
  private notifySoon(): void {
    if (this.isNotifying) return;
    this.isNotifying = true;
    yieldToEventLoop().then(() => {
      this.isNotifying = false;
      this.onWork();
    });
  }
}

function withoutAborted(items: readonly Item[]): Item[] {
  return items.filter(({ call: { signal }, pending }) => {
    if (signal?.aborted) pending.reject(signal.reason);
    return !signal?.aborted;
  });
}
