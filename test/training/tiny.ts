// Models small enough to train in a moment, for the tests of everything around them.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { train } from "../../src/api/train.ts";

const root = mkdtempSync(join(tmpdir(), "laminer-tiny-"));
afterAll(() => rmSync(root, { recursive: true, force: true }));

/** A path in a new folder. Without `content`, nothing is there. */
export function scratch(name, content?) {
  const path = join(mkdtempSync(join(root, "f")), name);
  if (content !== undefined) writeFileSync(path, content);
  return path;
}

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

export const news = readFileSync(new URL("../../examples/news.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
export const corpus = news.slice(0, 32);

export const TINY = { hidden: 16, wordSize: 16, charSize: 4, batch: 4, learningRate: 0.04 };
/** With these, the model learns most of `corpus`. */
export const LEARNING = { epochs: 16, settings: { dropout: 0, wordDropout: 0 } };
/** The parts that a `span` model has by default only from 2,000 sentences. */
export const OF_LARGE_CORPORA = { neighbourSize: 8, pruning: true, nextWordWeight: 0.4 };

export async function trainTiny(options = {}, documents = corpus) {
  const events = [];
  // With affixes of full size, some seeds leave the default `seq2seq` with next to nothing learnt.
  const affixes = options.settings === LEARNING.settings && !options.arch ? { affixSize: 16 } : {};
  const model = await train(documents, {
    ...{ arch: "seq2seq", threads: 1, epochs: 1, dev: "none", ...options },
    settings: { ...TINY, ...affixes, ...options.settings },
    onProgress(event) {
      events.push(event);
      options.onProgress?.(event);
    },
  });
  const ofKind = (kind) => events.filter((event) => event.kind === kind);
  const notices = ofKind("notice").map(({ message }) => message);
  return { model, steps: ofKind("step"), epochs: ofKind("epoch"), notices: notices.join("\n") };
}

export async function bytesOf(model) {
  const path = scratch("model.laminer");
  await model.save(path);
  return readFileSync(path);
}

export async function collect(stream) {
  const items = [];
  for await (const item of stream) items.push(item);
  return items;
}

/** A document with its own tokens. `attributes` gives each word's lemma or POS. */
export function tokenized({ text, spans }, attributes = (_word) => ({})) {
  const tokens = [...text.matchAll(/[\p{L}\d]+|\S/gu)].map(({ 0: word, index }) => {
    return { start: index, end: index + word.length, ...attributes(word) };
  });
  return { text, spans, sentences: [tokens] };
}
