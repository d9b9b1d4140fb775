/** Kernels block, so long work awaits this between steps: only then are signals, timers and I/O seen. */
export async function breathe(signal?: AbortSignal): Promise<void> {
  await new Promise((resolve) => (globalThis.setImmediate ?? setTimeout)(resolve));
  signal?.throwIfAborted();
}
