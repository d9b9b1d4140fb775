import type { Excerpt } from "../../src/evaluation/disagreements.ts";
import type { Match } from "../../src/evaluation/matching.ts";
import { type Tally, withRates } from "../../src/evaluation/score.ts";
import type { Span } from "../../src/text/document.ts";

export type Kind = Exclude<Match["kind"], "correct">;

export const KIND_NAMES: Record<Kind, string> = {
  wrongType: "Wrong type",
  wrongBoundary: "Wrong boundary",
  missed: "Missed",
  spurious: "Spurious",
};

export interface Mistake {
  kind: Kind;
  match: Match;
  excerpt: Excerpt;
  /** The words of the gold entity, or else of the prediction. */
  words: string;
}

/** A search box cannot hold a line break, and nobody types one that fell inside a name. */
const onOneLine = (text: string): string => text.replace(/\s+/g, " ").trim();
const wordsOf = ({ text }: Excerpt, { start, end }: Span): string => onOneLine(text.slice(start, end));

/** Most confident first. A missed entity has no score, so those come last, in the corpus's order. */
export function mistakesIn(excerpts: readonly Excerpt[]): Mistake[] {
  const mistakes = excerpts.flatMap((excerpt) =>
    excerpt.matches.flatMap((match): Mistake[] =>
      match.kind === "correct"
        ? []
        : [{ kind: match.kind, match, excerpt, words: wordsOf(excerpt, match.gold ?? match.predicted) }],
    ),
  );
  const confidence = ({ match }: Mistake): number => match.predicted?.score ?? -Number.MAX_VALUE;
  return mistakes.sort((a, b) => confidence(b) - confidence(a));
}

/** Each part that is given must hold. */
export interface Filter {
  kind?: Kind;
  /** On either side. */
  label?: string;
  gold?: string;
  predicted?: string;
  /** In the gold entity or the prediction, in any case. */
  words?: string;
}

export function passing(mistakes: readonly Mistake[], filter: Filter): Mistake[] {
  const words = onOneLine(filter.words ?? "").toLowerCase();
  return mistakes.filter(({ kind, excerpt, match: { gold, predicted } }) => {
    const sides = [gold, predicted];
    return (
      (!filter.kind || kind === filter.kind) &&
      (!filter.label || sides.some((span) => span?.label === filter.label)) &&
      (!filter.gold || gold?.label === filter.gold) &&
      (!filter.predicted || predicted?.label === filter.predicted) &&
      (!words || sides.some((span) => span && wordsOf(excerpt, span).toLowerCase().includes(words)))
    );
  });
}

/** The mistakes of one kind between the same labels. */
export interface Pattern {
  kind: Kind;
  gold?: string;
  predicted?: string;
  mistakes: Mistake[];
  /** How much F1 would rise if all of them were put right. */
  gain: number;
}

export function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Item[][] {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  return [...groups.values()];
}

/** The greatest gain first. */
export function patternsIn(all: readonly Mistake[], total: Tally): Pattern[] {
  return groupBy(all, ({ kind, match }) => JSON.stringify([kind, match.gold?.label, match.predicted?.label]))
    .map((mistakes) => {
      const [{ kind, match }] = mistakes;
      const [golds, predictions] = [match.gold, match.predicted].map((span) => (span ? mistakes.length : 0));
      const mended = {
        gold: total.gold,
        predicted: total.predicted - predictions + golds,
        correct: total.correct + golds,
      };
      const gain = withRates(mended).f1 - withRates(total).f1;
      return { kind, gold: match.gold?.label, predicted: match.predicted?.label, mistakes, gain };
    })
    .sort((a, b) => b.gain - a.gain);
}
