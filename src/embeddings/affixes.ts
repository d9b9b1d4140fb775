import { gather, lookup } from "../engine/operations.ts";
import { uniform } from "../layers/initializers.ts";
import type { Materials } from "../store/materials.ts";
import { distinct } from "../store/vocabulary.ts";
import type { Sentence } from "../text/document.ts";
import { type Feature, forms } from "./feature.ts";

const PREFIX_LENGTHS = [2, 3, 4, 6];
const SUFFIX_LENGTHS = [2, 3, 4, 6];

/** "McDonald's" is "XxXxx'x". */
const shapeOf = (word: string): string =>
  word
    .replace(/\p{Ll}/gu, "x")
    .replace(/\p{Lu}/gu, "X")
    .replace(/\p{Lo}/gu, "o")
    .replace(/\p{N}/gu, "0")
    .replace(/(.)\1{2,}/gu, "$1$1");

function affixesOf(word: string): string[] {
  const lower = word.toLowerCase();
  return [
    `=${shapeOf(word.slice(0, 32))}`,
    ...PREFIX_LENGTHS.map((length) => `<${lower.slice(0, length)}`),
    ...SUFFIX_LENGTHS.map((length) => `>${lower.slice(-length)}`),
  ];
}

/** Only affixes that two words share say anything about a new word. */
function sharedAffixes(corpus: readonly Sentence[]): string[] {
  const seen = new Set<string>();
  return [...new Set(corpus.flatMap(forms))].flatMap(affixesOf).filter((affix) => seen.has(affix) || !seen.add(affix));
}

/** The sum of trainable rows for a word's shape, beginnings and endings. Training drops each by itself. */
export function affixEmbedding(
  materials: Materials,
  name: string,
  { size, dropout }: { size: number; dropout: number },
): Feature {
  const vocabulary = materials.vocabulary(`${name}.vocabulary`, sharedAffixes);
  const table = materials.parameter(`${name}.table`, Math.max(1, vocabulary.size), size, uniform(0.02));
  return {
    size,
    embed(graph, batch) {
      const words = distinct(batch.flatMap(forms));
      const ids = words.values.map((word) => affixesOf(word).map((affix) => vocabulary.idOf(affix)));
      const rows = lookup(graph, table, ids.flat());
      const rowOf = (word: number, slot: number): number => (graph.drops(dropout) ? -1 : word * ids[0].length + slot);
      const slots = ids[0].map((_, slot) => [rows, words.picks.map((word) => rowOf(word, slot))] as const);
      return [gather(graph, ...slots)];
    },
  };
}
