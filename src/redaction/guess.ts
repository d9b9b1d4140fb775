import { PATTERN_LABELS } from "../rules/patterns/labels.ts";
import { matchAt } from "../rules/patterns/regex.ts";
import type { Span } from "../text/document.ts";
import { isPersonLabel } from "../text/person-names.ts";
import { isCommonWord, isGreeting, isLowerCase, isNoName } from "./words.ts";

const SURE = 0.9;

/** Whether a model gave the span, and not a list, a pattern or the input itself. */
export const isGuess = ({ label, score = 1 }: Span): boolean =>
  score < 1 && !(PATTERN_LABELS as readonly string[]).includes(label);

/** A model often takes a name alone for a place or a firm. Then the rest of the document knows better. */
export const isDoubtful = (span: Span): boolean => isGuess(span) && (span.score ?? 1) < SURE;

export const LIKELY = 0.5;
const POSSIBLE = 0.1;

/** "Hi Maria" and "maria im" are Maria. With its capital, a word such as "Im" or "Sunday" may be part of the name. */
function withoutGreeting(text: string, span: Span, words: readonly RegExpExecArray[]): Span {
  const isKept = ([word]: RegExpExecArray): boolean => !isGreeting(word) && !(isLowerCase(word) && isNoName(word));
  const [first, last] = [words.find(isKept), words.findLast(isKept)];
  if (!first || !last || /\d/.test(text.slice(span.start, span.end))) return span;
  return {
    ...span,
    start: first === words[0] ? span.start : span.start + first.index,
    end: last === words.at(-1) ? span.end : span.start + last.index + last[0].length,
  };
}

/** "A" and "I" are words too, so they count only with a full stop, or before a name in capitals. */
const INITIALS =
  /(?<=(?<![\p{L}\p{N}.'’/&°-]|\bthe |\bthe \p{Lu}\. ?)((?:\p{Lu}\. ?|(?![AI])\p{Lu} ){1,3}))|(?<=(?<![\p{L}\p{N}]|\p{Lu} )([AI] ))(?=\p{Lu}{3})/uy;

/** A model often leaves out the initials before a surname. */
export function withInitials(text: string, span: Span): Span {
  // A model takes a surname in capitals for a firm, though few acronyms are so long.
  const isName = isPersonLabel(span.label) || /^\p{Lu}{6}/u.test(text.slice(span.start, span.start + 6));
  const [, some, word] = (isName && matchAt(INITIALS, text, span.start)) || [];
  return { ...span, start: span.start - (some ?? word ?? "").length };
}

/**
 * Far below its own threshold, a model offers a name with the words around it, as in "for Maria Lopez will", and
 * takes headings for firms. This gives such a span without the ordinary words at its edges, or nothing.
 */
export function trimmedGuess(text: string, span: Span): Span[] {
  const { start, end, label, score = 1 } = span;
  const words = [...text.slice(start, end).matchAll(/\p{L}[\p{L}\p{M}\p{N}\p{Cf}]*/gu)];
  if (words.length > 0 && words.every(([word]) => isNoName(word))) return [];
  // Forms and notes are full of short forms, such as VAT or BP, and of headings.
  const isLabel = words.every(([word]) => isCommonWord(word) || /^\p{Lu}{1,3}$/u.test(word));
  const mayBeStreet = label === "LOC" && words.length > 1;
  if (isLabel && score < (mayBeStreet ? POSSIBLE : LIKELY) && !isPersonLabel(label)) return [];
  if (score >= LIKELY) return [withoutGreeting(text, span, words)];
  const isOrdinary = (word: string): boolean => word === word.toLowerCase() && (isCommonWord(word) || word.length < 3);
  // A person is kept whole if nothing else is there, since "mark" and "jo" may be typed so.
  const isKept = ([word]: RegExpExecArray): boolean =>
    !isNoName(word) && (!isOrdinary(word) || (isPersonLabel(label) && score >= POSSIBLE && words.length === 1));
  const [first, last] = [words.find(isKept), words.findLast(isKept)];
  if (!first || !last) return [];
  return [{ ...span, start: start + first.index, end: start + last.index + last[0].length }];
}

/** Words that stand between two names. None is a name itself, or a part of a surname as "van" is. */
const JOINING_WORDS = /(?:[,;]? (?:and|or|&|vs?\.?|about|at|by|for|from|in|of|the|to|with)){1,3} /y;

/** Without weak guesses that only join likely names, as "Harper and Idris" does. They would share one mask and pseudonym. */
export function withoutJoinedNames(text: string, spans: readonly Span[]): Span[] {
  const endByStart = new Map<number, number>();
  for (const { start, end, score = 1 } of spans) {
    if (score >= LIKELY) endByStart.set(start, Math.max(end, endByStart.get(start) ?? end));
  }
  const joinsNames = ({ start, end }: Span): boolean => {
    let reached = endByStart.get(start);
    while (reached !== undefined && reached < end) {
      const [joining] = matchAt(JOINING_WORDS, text, reached) || [];
      reached = joining === undefined ? undefined : endByStart.get(reached + joining.length);
      if (reached === end) return true;
    }
    return false;
  };
  return spans.filter((span) => (span.score ?? 1) >= POSSIBLE || !joinsNames(span));
}
