import { chunks } from "./chunks.ts";
import type { Sentence } from "./document.ts";

/** Joins a document's consecutive sentences into passages of at most `limit` words. At 0 each stays alone. */
export function* inPassages<S extends Sentence>(sentences: Iterable<S>, limit: number): Iterable<S> {
  if (limit === 0) return yield* sentences;
  for (const members of chunks(sentences, (sentence) => sentence.words.length, limit)) {
    const words = members.flatMap((sentence) => sentence.words);
    let first = 0;
    for (const sentence of members) {
      yield { ...sentence, passage: { words, first } };
      first += sentence.words.length;
    }
  }
}

/** The sentences' numbers, in runs that share a passage. */
export function passagesOf(sentences: readonly Sentence[]): number[][] {
  const runs: number[][] = [];
  for (const [index, { passage }] of sentences.entries()) {
    if (passage && passage.words === sentences[index - 1]?.passage?.words) runs[runs.length - 1].push(index);
    else runs.push([index]);
  }
  return runs;
}
