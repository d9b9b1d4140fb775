import { type Atom, nextAtom } from "./atoms.ts";
import type { Token } from "./document.ts";
import type { Context, Vote } from "./rules.ts";
import { defaultEnding, Ending, stopAfter } from "./stops.ts";
import { Bond, contextOf, defaultBond } from "./tokens.ts";

/** A document as it is split for training. */
export interface Example {
  text: string;
  sentences: Token[][];
  /**
   * What the corpus shows. `spacing`: its tokens, in the text as it was written. `tokens`: only its tokens.
   * `spans`: no tokens, so these are the default's, mended to fit the spans.
   */
  shows: "spacing" | "tokens" | "spans";
}

/** Where no span objects, the default is merely unopposed: one span's edge outweighs twenty such places. */
const UNOPPOSED = 0.05;
/** Bare tokens hide whether `a - b` was written `a-b`. That is about as likely as not, but `a , b` was hardly `a,b`. */
const OFTEN_CLOSED_UP = 0.5;
const SELDOM_CLOSED_UP = 0.02;

function chanceClosedUp(context: Context): number {
  const often = /^[-/'+]$/.test(context.mark) || (context.mark !== "" && defaultBond(context) !== Bond.none);
  return often ? OFTEN_CLOSED_UP : SELDOM_CLOSED_UP;
}

/** How the example's tokens treat each mark, and each place where two words meet. */
export function* bondVotes({ text, sentences, shows }: Example): Generator<Vote> {
  const edges = new Set(sentences.flat().flatMap(({ start, end }) => [start, end]));
  const holds = (a: Atom, b: Atom) => a.end === b.start && !edges.has(b.start);
  const mayTouch = (a: Atom, b: Atom) => a.end === b.start || shows === "tokens";
  const vote = (context: Context, outcome: number, closedUp: boolean): Vote => {
    if (shows === "spans") return { context, outcome, weight: outcome === defaultBond(context) ? UNOPPOSED : 1 };
    return { context, outcome, weight: closedUp ? 1 : chanceClosedUp(context) };
  };

  let holdable: Atom | undefined;
  let tokenStart = 0;
  for (let atom = nextAtom(text, 0); atom; ) {
    const next = nextAtom(text, atom.end);
    const left = holdable && mayTouch(holdable, atom) ? holdable : undefined;
    const heldLeft = left !== undefined && holds(left, atom);
    if (atom.kind === "mark") {
      const right = next?.kind === "word" && mayTouch(atom, next) ? next : undefined;
      const bond = (heldLeft ? Bond.left : 0) | (right && holds(atom, right) ? Bond.right : 0);
      const closedUp = shows !== "tokens" || bond === Bond.both || !left || !right;
      if (left || right) yield vote(contextOf(text, tokenStart, left, atom, right), bond, closedUp);
      if (shows === "tokens" && left && right) {
        // The writer may have put a space on either side where the tokens have one.
        if (!(bond & Bond.right)) yield vote(contextOf(text, tokenStart, left, atom, undefined), bond, true);
        if (!(bond & Bond.left)) yield vote(contextOf(text, tokenStart, undefined, atom, right), bond, true);
      }
    } else if (atom.kind === "word" && left?.kind === "word") {
      const context = contextOf(text, tokenStart, left, undefined, atom);
      // Two runs of letters with a space between them would have been one atom without it.
      const couldMeet = context.left.kind !== context.right.kind || context.right.shape === "가";
      if (couldMeet) yield vote(context, heldLeft ? Bond.both : Bond.none, left.end === atom.start);
    }
    if (edges.has(atom.start)) tokenStart = atom.start;
    holdable = atom.kind === "word" || (atom.kind === "mark" && heldLeft) ? atom : undefined;
    atom = next;
  }
}

/** Whether a sentence ends at each stop. `sequel` is the next document's opening: some corpora have one sentence each. */
export function* endingVotes({ text, sentences, shows }: Example, sequel: string): Generator<Vote> {
  const continued = `${text} ${sequel}`;
  for (const tokens of sentences) {
    const sentenceEnd = tokens[tokens.length - 1].end;
    for (const token of tokens) {
      const stop = stopAfter(continued, token);
      if (!stop || stop.resume >= continued.length) continue;
      const outcome = sentenceEnd <= stop.resume ? Ending.ends : Ending.continues;
      if (shows !== "spans") yield { context: stop.context, outcome, weight: 1 };
      else if (outcome === defaultEnding(stop.context)) yield { context: stop.context, outcome, weight: UNOPPOSED };
      else if (outcome === Ending.continues) yield { context: stop.context, outcome, weight: 1 };
    }
  }
}
