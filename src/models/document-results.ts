import type { Span } from "../text/document.ts";
import { joinWindows, resultOf, type WindowResult } from "../text/seams.ts";
import type { Window } from "../text/windows.ts";
import { CONTEXT_WINDOWS, inContext, type Proposal } from "./document-context.ts";

type Waiting = Proposal & { window: Window; index: number };

/** Collects what a network finds in a document's windows. The order in which they come changes nothing. */
export class DocumentResults {
  private readonly results: WindowResult[] = [];
  /** By the number of their part. */
  private readonly waiting = new Map<number, Waiting[]>();

  /** With `choose`, it is given candidates, and chooses among them once they are weighed in their document. */
  constructor(private readonly choose?: (candidates: Span[]) => Span[]) {}

  /** `found` counts the window's tokens. */
  add(index: number, window: Window, found: Span[]): void {
    if (!this.choose) {
      this.results[index] = resultOf(window, found);
      return;
    }
    const part = Math.floor(index / CONTEXT_WINDOWS);
    const members = this.waiting.get(part) ?? [];
    this.waiting.set(part, members);
    members.push({ window, index, words: window.words, candidates: found });
    if (members.length === CONTEXT_WINDOWS) this.settle(part, members);
  }

  /** Once every window has been added. */
  spans(): Span[] {
    for (const [part, members] of this.waiting) this.settle(part, members);
    return joinWindows(this.results);
  }

  private settle(part: number, members: Waiting[]): void {
    this.waiting.delete(part);
    members.sort((a, b) => a.index - b.index);
    for (const [at, candidates] of inContext(members).entries()) {
      const { window, index } = members[at];
      this.results[index] = resultOf(window, this.choose?.(candidates) ?? []);
    }
  }
}
