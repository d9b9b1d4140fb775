// The unlabelled text. The teacher is slow, so it reads only the sentences that have most to teach.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { type Example, wordCount } from "./example.ts";
import { Rng } from "./rng.ts";
import { sentencesOf } from "./words.ts";

/** How many thousand words of each file the teacher reads: first for their new names, and then for a draft's doubts. */
export const QUOTAS = {
  "everyday-text/email-letters-masc.jsonl.gz": [14, 14.4],
  "everyday-text/blogs-speech-masc.txt.gz": [14, 20],
  "everyday-text/business-earnings-calls.txt.gz": [38.5, 20],
  "everyday-text/forum-stackexchange.txt.gz": [56, 40],
  "everyday-text/work-18f-blog.txt.gz": [28, 20],
  "everyday-text/dialogue-sgd.txt.gz": [24.5, 9.6],
  "everyday-text/dialogue-taskmaster.txt.gz": [3.5, 1.6],
  "everyday-text/chat-ubuntu-irc.txt.gz": [21, 6.4],
  "everyday-text/tech-rust-blog.txt.gz": [7, 3.2],
  "everyday-text/tech-nodejs-blog.txt.gz": [10.5, 3.2],
  "everyday-text/queries-snips.txt.gz": [10.5, 3.2],
  "everyday-text/queries-slurp.txt.gz": [7, 3.2],
  "everyday-text/queries-nq-open.txt.gz": [14, 7.2],
  "open-text/news-wikinews-2019-2020.txt.gz": [38.5, 28],
  "open-text/news-wikinews-2004-2018.txt.gz": [168, 156],
  "open-text/wiki-freshwiki.txt.gz": [28, 32],
  "open-text/wiki-wikisplit.txt.gz": [35, 72],
  "open-text/wiki-squad-dev.txt.gz": [14, 24],
  "open-text/wiki-qed.txt.gz": [7, 16],
};
export type Source = keyof typeof QUOTAS;
export const SOURCES = Object.keys(QUOTAS) as Source[];

const MOST_TOKENS = 50;
/** An e-mail address, a telephone number or a street address may be a private person's, so its sentence is left out. */
export const PRIVATE =
  /\S@\S|\d{3}[-. )]+\d{3,4}\b|\d{6}|\b\d+ (?:\p{Lu}\S* ){1,3}(?:St|Ave|Rd|Road|Dr|Lane|Blvd|Way|Court)/u;
/** Each round has a threshold. A sentence is taken in the first round where its worth per word passes that. */
const BARS = [0.2, 0.16, 0.13, 0.11, 0.09, 0.075, 0.06, 0.045, 0.03, 0.015, 0];
/** In text with few capitals, a word that the file has no more often than this may be a name. */
const RARE = 8;

function sentencesIn(path: string): string[] {
  const lines = gunzipSync(readFileSync(path)).toString().trim().split("\n");
  const texts = lines.map((line): string => (path.includes(".jsonl") ? JSON.parse(line).text : line));
  const sentences = texts.flatMap((text) =>
    sentencesOf(text)
      .filter(({ length }) => length <= MOST_TOKENS)
      .map((tokens) => text.slice(tokens[0].start, tokens[tokens.length - 1].end).replaceAll(/\s+/g, " ")),
  );
  return [...new Set(sentences)].filter((text) => /\p{L}/u.test(text) && !PRIVATE.test(text));
}

/** A file's sentences, the most instructive first. A word that may be a name is worth less each time that it is taken. */
export function rankedSentences(data: string, source: Source): string[] {
  const sentences = new Rng(source).shuffled(sentencesIn(join(data, source)));
  const lowerCase = new Map<string, number>();
  for (const text of sentences) {
    for (const word of text.match(/\b\p{Ll}+/gu) ?? []) lowerCase.set(word, (lowerCase.get(word) ?? 0) + 1);
  }
  const hasCase = !/chat|slurp|nq-open/.test(source);
  const mayBeName = (word: string, at: number): boolean => {
    const isRare = (lowerCase.get(word.toLowerCase()) ?? 0) <= RARE;
    return /\p{Lu}/u.test(word) ? at > 0 || isRare : !hasCase && isRare;
  };
  let left = sentences.map((text) => ({ text, words: (text.match(/\p{L}{2,}/gu) ?? []).filter(mayBeName) }));
  const taken = new Map<string, number>();
  const order: string[] = [];
  for (const bar of BARS) {
    left = left.filter(({ text, words }) => {
      const worth = words.reduce((sum, word) => sum + (1 + (taken.get(word) ?? 0)) ** -0.7, 0);
      // Without the root and the ten, lists of names would win, and they show no context.
      if (Math.min(worth, Math.sqrt(3 * worth)) < bar * (wordCount(text) + 10)) return true;
      for (const word of words) taken.set(word, (taken.get(word) ?? 0) + 1);
      order.push(text);
      return false;
    });
  }
  return order;
}

/** The first texts that make up so many thousand words. */
export function upTo(texts: readonly Example[], thousands: number): Example[] {
  let words = 0;
  return texts.filter(({ text }) => {
    words += wordCount(text);
    return words <= 1000 * thousands;
  });
}
