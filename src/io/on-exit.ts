import { onExit } from "signal-exit";

let keepsListening = false;
let isListening = false;

/**
 * Node forgets a signal that has come but is not handled yet when its last listener goes, and so Ctrl-C would do
 * nothing. After this call, the listeners stay once they are there. A library must leave that choice to its program.
 */
export function keepListeningForSignals(): void {
  keepsListening = true;
}

/** Runs `cleanUp` when the process ends, also by a signal, until the returned function is called. */
export function cleanUpOnExit(cleanUp: () => void): () => void {
  if (keepsListening && !isListening) {
    onExit(() => {});
    isListening = true;
  }
  return onExit(cleanUp);
}
