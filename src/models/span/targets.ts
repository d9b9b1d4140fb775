import type { TargetShare } from "../../engine/losses.ts";
import type { Sentence } from "../../text/document.ts";
import { overlapKind } from "../../text/overlap.ts";
import { distinctSpans } from "../../text/spans.ts";
import type { Vocabulary } from "../../weights/vocabulary.ts";

/** The column for "no entity". A class's column is its number plus one. */
export const NONE = 0;

interface Range {
  start: number;
  end: number;
}

interface Site extends Range {
  name: string;
}

/** A class is the set of labels that one span has, named by their JSON. Nearly always it is one label. */
function classesOf({ spans }: Sentence): Site[] {
  const sites: { start: number; end: number; labels: string[] }[] = [];
  for (const { start, end, label } of distinctSpans(spans)) {
    const last = sites.at(-1);
    if (last?.start === start && last.end === end) last.labels.push(label);
    else sites.push({ start, end, labels: [label] });
  }
  return sites.map(({ start, end, labels }) => ({ start, end, name: JSON.stringify(labels) }));
}

/** Sorted. A label that is kept from a base model may have no gold span. */
export function classNamesOf(corpus: readonly Sentence[], labels: readonly string[]): string[] {
  const names = new Set(corpus.flatMap((sentence) => classesOf(sentence).map(({ name }) => name)));
  const isOpen = corpus.some(({ unmarked, softSpans }) => unmarked ?? softSpans);
  if (isOpen) for (const label of labels) names.add(JSON.stringify([label]));
  return [...names].sort();
}

const ONE_TOKEN_OFF = [
  [-1, 0],
  [1, 0],
  [0, -1],
  [0, 1],
];

/** For a span that is marked with `marked`, each column's chance of leaving just those marks. */
function chancesOf(
  marked: readonly string[],
  members: readonly (readonly string[])[],
  unmarked: ReadonlyMap<string, number>,
): number[] {
  return [[], ...members].map((labels) =>
    marked.every((label) => labels.includes(label))
      ? labels.reduce((chance, label) => (marked.includes(label) ? chance : chance * (unmarked.get(label) ?? 0)), 1)
      : 0,
  );
}

/** The classes of a network. `members` has each one's labels. */
export interface Classes {
  vocabulary: Vocabulary;
  members: readonly (readonly string[])[];
}

export interface Targets {
  /** The given spans, and then all others that have a share. */
  examples: Range[];
  /** A row is a place in `examples`. */
  shares: TargetShare[];
}

/**
 * All that differs from a target of "no entity". Each gold span gives a share of its target to those one token off,
 * which is boundary smoothing (Zhu and Li 2022). Where entities may be unmarked, the loss sums over what a span may be.
 */
export function targetsOf(
  sentence: Sentence,
  given: readonly Range[],
  { vocabulary, members }: Classes,
  { smoothing, maxLength }: { smoothing: number; maxLength: number },
): Targets {
  const { words, unmarked, softSpans = [] } = sentence;
  const examples = [...given];
  const shares: TargetShare[] = [];
  const rows = new Map(given.map(({ start, end }, row) => [start * maxLength + end - start, row]));
  const rowOf = (start: number, end: number): number | undefined => {
    if (start < 0 || start >= end || end > words.length || end - start > maxLength) return undefined;
    const key = start * maxLength + end - start;
    if (!rows.has(key)) rows.set(key, examples.push({ start, end }) - 1);
    return rows.get(key);
  };
  const gold = classesOf(sentence);
  const goldRows = new Set(gold.map(({ start, end }) => rowOf(start, end)));
  /** How much of each unmarked span's target has been given away. */
  const spent = new Map<number, number>();
  const give = (row: number | undefined, column: number, wanted: number): void => {
    if (row === undefined || goldRows.has(row)) return;
    const share = Math.min(wanted, 1 - (spent.get(row) ?? 0));
    spent.set(row, (spent.get(row) ?? 0) + share);
    shares.push({ row, column, share });
  };

  for (const { start, end, name } of gold) {
    const [row, column] = [rowOf(start, end), vocabulary.idOf(name) + 1];
    if (row === undefined) continue;
    const possible = unmarked ? chancesOf(members[column - 1], members, unmarked) : column;
    shares.push({ row, column: possible, share: 1 - smoothing });
    for (const [left, right] of ONE_TOKEN_OFF)
      give(rowOf(start + left, end + right), column, smoothing / ONE_TOKEN_OFF.length);
  }
  for (const { start, end, label, score = 1 } of softSpans) {
    give(rowOf(start, end), vocabulary.idOf(JSON.stringify([label])) + 1, score);
  }
  if (unmarked) {
    const column = chancesOf([], members, unmarked);
    for (const [row, span] of examples.entries()) {
      // Entities seldom cross, so a span that crosses a marked one is taken for no entity, which teaches where they end.
      if (goldRows.has(row) || gold.some((other) => overlapKind(span, other) === "cross")) continue;
      shares.push({ row, column, share: 1 - (spent.get(row) ?? 0) });
    }
  }
  return { examples, shares };
}
