// Weighs a sentence's possible entities by what the same words are elsewhere in its document.
import type { Sentence, Span } from "../text/document.ts";
import { overlapKind } from "../text/overlap.ts";
import { isPersonLabel } from "../text/person-names.ts";
import { compareSpans } from "../text/spans.ts";

/** A longer document is weighed in parts of this many windows, which bounds the memory and each pause. */
export const CONTEXT_WINDOWS = 500;
/** A span that is no likelier than this gains nothing, so the network need not list it. */
export const LEAST_CANDIDATE = 0.02;
/** Where all other mentions have a label, its log odds rise by up to `WEIGHT`. `DOUBT` holds back a single weak one. */
const [WEIGHT, DOUBT] = [4, 1];

type Words = Sentence["words"];
/** A sentence's possible entities, each with its raw probability. */
export interface Proposal {
  words: Words;
  candidates: readonly Span[];
}
/** For each name, in lower case, how strongly its mentions speak for each label. */
type Votes = Map<string, Map<string, number>>;

const nameOf = (words: Words, { start, end }: Span): string => words.slice(start, end).join(" ").toLowerCase();
const voteOf = ({ score = 0 }: Span): number => score * score;

/** The outermost of the spans that are more likely than not. */
function mentionsAmong(candidates: readonly Span[]): Span[] {
  const mentions: Span[] = [];
  for (const span of candidates.filter(({ score = 0 }) => score > 0.5).sort(compareSpans)) {
    const last = mentions.at(-1);
    if (!last || span.start >= last.end || overlapKind(last, span) === "coincide") mentions.push(span);
  }
  return mentions;
}

/** A mention speaks for its own words, and for those by which it may go later: a given name, a surname, a firm's first word. */
function namesOf(words: Words, span: Span): string[] {
  const { start, end, label } = span;
  const parts = end - start < 2 ? [] : isPersonLabel(label) ? [start, end - 1] : /^org/i.test(label) ? [start] : [];
  return [nameOf(words, span), ...parts.map((at) => words[at].toLowerCase())];
}

function weighed(words: Words, candidates: readonly Span[], mentions: readonly Span[], votes: Votes): Span[] {
  const mentionAt = new Array<Span | undefined>(words.length);
  for (const mention of mentions) mentionAt.fill(mention, mention.start, mention.end);
  const factorOf = (span: Span): number => {
    const all = (span.score ?? 0) > LEAST_CANDIDATE && votes.get(nameOf(words, span));
    if (!all) return 1;
    // "Lopez" gains nothing inside "Maria Lopez", and no mention votes for itself.
    const own = mentionAt.slice(span.start, span.end).find(Boolean);
    if (own && overlapKind(own, span) !== "coincide") return 1;
    const ownVote = own ? voteOf(own) : 0;
    const total = [...all.values()].reduce((sum, vote) => sum + vote, -ownVote);
    const agreeing = (all.get(span.label) ?? 0) - (own?.label === span.label ? ownVote : 0);
    return Math.exp((WEIGHT * agreeing) / (total + DOUBT));
  };
  const factors = candidates.map(factorOf);
  const ranges = new Map<number, { before: number; after: number }>();
  const sums = candidates.map(({ start, end, score = 0 }, index) => {
    const key = start * words.length + end;
    const sum = ranges.get(key) ?? { before: 0, after: 0 };
    ranges.set(key, sum);
    // Only some thresholds list the others, and a score must not depend on the threshold.
    if (score <= LEAST_CANDIDATE) return sum;
    sum.before += score;
    sum.after += score * factors[index];
    return sum;
  });
  // A range's labels compete with each other and with "no entity", unless they add up to more, as two on one span do.
  return candidates.map((span, index) => {
    const { before, after } = sums[index];
    if (after === before || before > 1) return span;
    return { ...span, score: ((span.score ?? 0) * factors[index]) / (1 - before + after) };
  });
}

/** The candidates with new probabilities. The chance that a range is some entity never falls. */
export function inContext(sentences: readonly Proposal[]): Span[][] {
  const mentions = sentences.map(({ candidates }) => mentionsAmong(candidates));
  const votes: Votes = new Map();
  for (const [index, { words }] of sentences.entries()) {
    for (const mention of mentions[index]) {
      for (const name of namesOf(words, mention)) {
        const byLabel = votes.get(name) ?? new Map<string, number>();
        votes.set(name, byLabel.set(mention.label, (byLabel.get(mention.label) ?? 0) + voteOf(mention)));
      }
    }
  }
  return sentences.map(({ words, candidates }, index) => weighed(words, candidates, mentions[index], votes));
}
