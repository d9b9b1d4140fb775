import type { Span } from "../../src/text/document.ts";

/** A model that is ready, wherever it runs. */
export interface Tagger {
  labels: string[];
  /** Offsets count UTF-16 units. */
  tag(text: string, signal: AbortSignal): Promise<Span[]>;
  close(): void;
}

/** An entry in the menu of models. */
export interface ModelChoice {
  name: string;
  /** Whether the text leaves the browser. */
  remote: boolean;
  open(): Promise<Tagger>;
}
