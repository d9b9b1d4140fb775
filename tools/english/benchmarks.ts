// The gold sets on which the English model is scored, and how.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Recognizer, readCorpus, type Span } from "../../src/index.ts";
import { closeUp } from "../bench/close-up.ts";
import { asProse } from "./corpora.ts";
import { type Example, fromBrackets, linesOf, outermost, tagged } from "./example.ts";

export type Split = "dev" | "test";

export interface Tally {
  gold: number;
  precision: number;
  recall: number;
  f1: number;
}

type Selection = (spans: readonly Span[]) => readonly Span[];

/** Strict micro scores. `select` sees the gold and the predicted spans apart. */
export function tally(
  gold: readonly Example[],
  predicted: readonly Span[][],
  select: Selection = (spans) => spans,
): Tally {
  const keysOf = (all: readonly Span[][]) =>
    new Set(all.flatMap((spans, at) => select(spans).map(({ start, end, label }) => `${at} ${start} ${end} ${label}`)));
  const [wanted, found] = [keysOf(gold.map(({ spans }) => spans)), keysOf(predicted)];
  const correct = [...found].filter((key) => wanted.has(key)).length;
  const f1 = (2 * correct) / (wanted.size + found.size);
  return { gold: wanted.size, precision: correct / found.size, recall: correct / wanted.size, f1 };
}

/** A name inside a MISC one is not outermost. */
export const outermostWithoutMisc: Selection = (spans) => outermost(spans).filter(({ label }) => label !== "MISC");

export async function predictions(model: Recognizer, examples: readonly Example[]): Promise<Span[][]> {
  return (await tagged(model, examples)).map(({ spans }) => spans);
}

/** Each document of a corpus as one line of text, with its punctuation closed up. */
export const runningText = async (path: string): Promise<Example[]> =>
  (await readCorpus(path)).flatMap((document) => linesOf(closeUp([document])));

/** Universal NER's sentences of the English Web Treebank, as they were written. */
export function webSentences(data: string): Example[] {
  const blocks = readFileSync(join(data, "uner-ewt/dev.iob2"), "utf8").trim().split("\n\n");
  return blocks.map((block) => {
    const text = /^# text = (.*)$/m.exec(block)?.[1] ?? "";
    const spans: Span[] = [];
    let end = 0;
    for (const [, word, place, label] of block.matchAll(/^\d+\t([^\t]+)\t([BIO])-?(\w*)/gm)) {
      const start = text.indexOf(word, end);
      if (start < 0) throw new Error(`"${word}" is not in its sentence: ${text}`);
      end = start + word.length;
      if (place === "B") spans.push({ start, end, label });
      if (place === "I") spans[spans.length - 1].end = end;
    }
    return { text, spans };
  });
}

const CROSSNER_LABELS = {
  PER: /^(?:person|researcher|writer|musicalartist)$/,
  ORG: /^(?:organisation|university|band|magazine)$/,
  LOC: /^(?:location|country)$/,
};

/** CrossNER's sentences from Wikipedia, on AI, literature and music. Its other types count as MISC. */
export async function wikipediaSentences(data: string, split: Split): Promise<Example[]> {
  const paths = ["ai", "literature", "music"].map((domain) => join(data, "crossner", domain, `${split}.txt`));
  const labelOf = (type: string) =>
    Object.entries(CROSSNER_LABELS).find(([, types]) => types.test(type))?.[0] ?? "MISC";
  return asProse(await readCorpus(paths)).map(({ text, spans }) => ({
    text,
    spans: spans.map((span) => ({ ...span, label: labelOf(span.label) })),
  }));
}

/** A sentence a line, with names as in `[ORG Bank of [LOC China]]`. */
export const readBracketed = (path: string | URL): Example[] =>
  readFileSync(path, "utf8").trim().split("\n").map(fromBrackets);
