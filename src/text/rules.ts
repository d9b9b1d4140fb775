import type { Neighbour } from "./word-shapes.ts";

/** A mark and the words beside it. */
export interface Context {
  left: Neighbour;
  mark: string;
  right: Neighbour;
}

/** A decision list: the outcome for each kind of context in which a corpus departs from the default. */
export type Rules = Record<string, number>;

interface Level {
  keyOf(context: Context): string;
  /** How many more votes a rule must get right than wrong. Broad rules need more. */
  leastGain: number;
}

const presence = ({ kind }: Neighbour) => (kind === "" ? "" : "*");

/** From broad to narrow. Keys read like the text they match, with `=` before a literal word: `=Mr . `. */
const LEVELS: readonly Level[] = [
  { leastGain: 10, keyOf: ({ left, mark, right }) => `${presence(left)} ${mark} ${presence(right)}` },
  { leastGain: 3, keyOf: ({ left, mark, right }) => `${left.kind} ${mark} ${right.kind}` },
  { leastGain: 1.5, keyOf: ({ left, mark, right }) => `${left.shape} ${mark} ${right.shape}` },
  { leastGain: 1.5, keyOf: ({ left, mark, right }) => `${left.kind} ${mark} =${right.text}` },
  { leastGain: 1.5, keyOf: ({ left, mark, right }) => `=${left.text} ${mark} ${right.kind}` },
  { leastGain: 1.5, keyOf: ({ left, mark, right }) => `=${left.text} ${mark} =${right.text}` },
];
const MOST_RULES_A_LEVEL = 400;

/** The outcome of the narrowest rule that applies. */
export function ruleFor(rules: Rules, context: Context): number | undefined {
  for (let level = LEVELS.length - 1; level >= 0; level--) {
    const outcome = rules[LEVELS[level].keyOf(context)];
    if (outcome !== undefined) return outcome;
  }
  return undefined;
}

/** One place in a corpus: what was done there, and how far that can be trusted, from 0 to 1. */
export interface Vote {
  context: Context;
  outcome: number;
  weight: number;
}

interface Tally {
  context: Context;
  weights: number[];
}

function tallyVotes(votes: Iterable<Vote>): Tally[] {
  const tallies = new Map<string, Tally>();
  for (const { context, outcome, weight } of votes) {
    const key = `${context.left.text} ${context.mark} ${context.right.text}`;
    const tally = tallies.get(key) ?? { context, weights: [] };
    tally.weights[outcome] = (tally.weights[outcome] ?? 0) + weight;
    tallies.set(key, tally);
  }
  return [...tallies.values()];
}

/** Each level in turn adds the rules that best mend what the default and the broader levels get wrong. */
export function learnRules(votes: Iterable<Vote>, byDefault: (context: Context) => number): Rules {
  const tallies = tallyVotes(votes);
  const rules: Rules = {};
  for (const { keyOf, leastGain } of LEVELS) {
    const groups = new Map<string, { weights: number[]; alreadyRight: number }>();
    for (const { context, weights } of tallies) {
      const key = keyOf(context);
      const group = groups.get(key) ?? { weights: [], alreadyRight: 0 };
      weights.forEach((weight, outcome) => {
        group.weights[outcome] = (group.weights[outcome] ?? 0) + weight;
      });
      group.alreadyRight += weights[ruleFor(rules, context) ?? byDefault(context)] ?? 0;
      groups.set(key, group);
    }
    const best = [...groups]
      .map(([key, { weights, alreadyRight }]) => {
        const most = weights.reduce((a, b) => Math.max(a, b));
        return { key, outcome: weights.indexOf(most), gain: most - alreadyRight };
      })
      .filter(({ gain }) => gain >= leastGain)
      .sort((a, b) => b.gain - a.gain)
      .slice(0, MOST_RULES_A_LEVEL);
    for (const { key, outcome } of best) rules[key] = outcome;
  }
  return rules;
}
