export const IS_WORKERD = globalThis.navigator?.userAgent === "Cloudflare-Workers";

/** Kernels block, so long work awaits this between steps: only then are signals, timers and I/O seen. */
export async function yieldToEventLoop(signal?: AbortSignal): Promise<void> {
  // There a timer ends with its request, and other requests that share the model would wait for ever.
  await (IS_WORKERD || new Promise((resolve) => (globalThis.setImmediate ?? setTimeout)(resolve)));
  signal?.throwIfAborted();
}

/** Told how much work was just done. When enough has built up, it gives a turn of the event loop to await. */
export type Pace = (work: number) => Promise<void> | undefined;

/** How much of each kind of work takes some milliseconds. */
const WORK_IN_TURN = { characters: 20_000, items: 5000, draws: 1 << 22 };

export function pacer(unit: keyof typeof WORK_IN_TURN, signal?: AbortSignal): Pace {
  let sinceTurn = 0;
  return (work) => {
    sinceTurn += work;
    if (sinceTurn < WORK_IN_TURN[unit]) return undefined;
    sinceTurn = 0;
    return yieldToEventLoop(signal);
  };
}

/** The items, with a turn of the event loop after every so much text. */
export async function* paced<T extends { text: string }>(items: Iterable<T>, signal?: AbortSignal): AsyncIterable<T> {
  const pace = pacer("characters", signal);
  for (const item of items) {
    yield item;
    await pace(item.text.length);
  }
}

export async function mapPaced<T extends { text: string }, Result>(
  items: Iterable<T>,
  work: (item: T) => Result,
  signal?: AbortSignal,
): Promise<Result[]> {
  const results: Result[] = [];
  for await (const item of paced(items, signal)) results.push(work(item));
  return results;
}

/** Rejects as soon as `signal` aborts, however long `pending` takes. */
export function unlessAborted<T>(pending: Promise<T>, signal?: AbortSignal): Promise<T> {
  if (!signal) return pending;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    pending.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
