import { breathe } from "../engine/breathe.ts";
import type { Model } from "../models/model.ts";
import type { Document, Span } from "../text/document.ts";
import { spansInText, type Window } from "../text/windows.ts";

/** How much is gathered before the model runs, so that it can batch sentences of like length. */
const POOL_TOKENS = 16_384;
const POOL_DOCUMENTS = 4096;

interface Job {
  document: Document;
  spans: Span[];
}

const STALLED = Symbol("stalled");

/** Rejects as soon as `signal` aborts, however long `pending` takes. */
function unlessAborted<T>(pending: Promise<T>, signal?: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = (): void => reject(signal?.reason);
    signal?.addEventListener("abort", abort);
    pending.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}

/** The source's items, with STALLED wherever the next one is not at hand. */
async function* markingStalls<T>(source: AsyncIterable<T>, signal?: AbortSignal): AsyncIterable<T | typeof STALLED> {
  const iterator = source[Symbol.asyncIterator]();
  let onTurn = (): void => {};
  let turnIsAwaited = false;
  try {
    for (;;) {
      const next = iterator.next();
      const stalled = await new Promise<boolean>((resolve) => {
        next.then(
          () => resolve(false),
          () => resolve(false),
        );
        onTurn = () => resolve(true);
        if (turnIsAwaited) return;
        turnIsAwaited = true;
        breathe().then(() => {
          turnIsAwaited = false;
          onTurn();
        });
      });
      if (stalled) yield STALLED;
      const { done, value } = await (stalled ? unlessAborted(next, signal) : next);
      if (done) return;
      yield value;
    }
  } finally {
    // Not awaited: the source may be waiting for input that never comes.
    iterator.return?.().catch(() => {});
  }
}

/**
 * Each document with the spans found in it, in order. Memory is bounded by the pool and the longest document.
 * Whenever the source stalls or fails, all documents so far are answered first.
 */
export async function* tagStream(
  model: Model,
  documents: AsyncIterable<Document>,
  signal?: AbortSignal,
): AsyncIterable<Job> {
  let pool: { job: Job; window: Window }[] = [];
  let pooledTokens = 0;
  const whollyPooled: Job[] = [];

  async function drain(): Promise<Job[]> {
    const taken = pool;
    [pool, pooledTokens] = [[], 0];
    const answered = whollyPooled.splice(0);
    const found = await model.predict(
      taken.map(({ window }) => window),
      signal,
    );
    for (const [index, { job, window }] of taken.entries()) {
      for (const span of spansInText(window, found[index])) job.spans.push(span);
    }
    return answered;
  }

  try {
    for await (const document of markingStalls(documents, signal)) {
      signal?.throwIfAborted();
      if (document !== STALLED) {
        model.checkInputs(document);
        const job: Job = { document, spans: [] };
        for (const window of model.windowsOf(document)) {
          if (pooledTokens >= POOL_TOKENS) yield* await drain();
          pool.push({ job, window });
          pooledTokens += window.words.length;
        }
        whollyPooled.push(job);
      }
      if (document === STALLED || whollyPooled.length >= POOL_DOCUMENTS) yield* await drain();
    }
  } catch (error) {
    if (!signal?.aborted) yield* await drain();
    throw error;
  }
  yield* await drain();
}
