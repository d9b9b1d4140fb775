/**
 * Scores an English model on GUM's names, CoNLL-2003, CrossNER and Universal NER's web text, which has only a dev set here.
 * With --python, whose spaCy has en_core_web_lg, it scores that and compromise too.
 *
 *     tsx tools/english/score.ts MODEL --data DIR [--split dev|test] [--python PYTHON]
 */
import { parseArgs } from "node:util";
import { load } from "../../src/index.ts";
import {
  outermostWithoutMisc,
  predictions,
  readBracketed,
  runningText,
  type Tally,
  tally,
  webSentences,
  wikipediaSentences,
} from "./benchmarks.ts";
import { innerOnes, outermost, recased } from "./example.ts";
import { openGum } from "./gum.ts";
import { compromiseNames, spacyNames } from "./peers.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { data: { type: "string" }, split: { type: "string", default: "dev" }, python: { type: "string" } },
});
const { data, split, python } = values;
if (positionals.length !== 1 || !data || (split !== "dev" && split !== "test")) {
  console.error("Usage: tsx tools/english/score.ts MODEL --data DIR [--split dev|test] [--python PYTHON]");
  process.exit(2);
}

function show(name: string, { gold, precision, recall, f1 }: Tally): void {
  const figures = [precision, recall, f1].map((fraction) => (100 * fraction).toFixed(1).padStart(7));
  console.log(`${name.padEnd(34)}${String(gold).padStart(6)}${figures.join("")}`);
}

const model = await load(positionals[0], { threads: 1 });
console.log(`${split.padEnd(34)} names      P      R     F1`);

const gum = openGum(data).names(split);
const onGum = await predictions(model, gum);
show("GUM", tally(gum, onGum));
show("  outermost", tally(gum, onGum, outermost));
show("  inner", tally(gum, onGum, innerOnes));
for (const label of model.info.labels) {
  show(
    `  ${label}`,
    tally(gum, onGum, (spans) => spans.filter((span) => span.label === label)),
  );
}
const ofGenres = (...genres: string[]) => gum.filter(({ genre }) => genres.includes(genre));
for (const [name, examples] of Object.entries({
  "Wikinews reports": ofGenres("news"),
  "Wikipedia biographies": ofGenres("bio"),
  "Wikivoyage guides": ofGenres("voyage"),
  "in lower case": gum.map((example) => recased(example, (text) => text.toLowerCase())),
  "in capitals": gum.map((example) => recased(example, (text) => text.toUpperCase())),
})) {
  show(`  ${name}`, tally(examples, await predictions(model, examples)));
}

if (split === "test") {
  const plain = readBracketed(new URL("plain-sentences.txt", import.meta.url));
  const onPlain = await predictions(model, plain);
  show("Plain sentences", tally(plain, onPlain));
  show("  inner", tally(plain, onPlain, innerOnes));
}

console.log("\nOutermost PER, ORG and LOC");
for (const [name, examples] of Object.entries({
  ...(split === "dev" && {
    "Web sentences": webSentences(data),
    "Web text": await runningText(`${data}/uner-ewt/dev.iob2`),
  }),
  "CoNLL-2003": await runningText(`${data}/conll2003-en/eng.test${split === "dev" ? "a" : "b"}`),
  CrossNER: await wikipediaSentences(data, split),
  "GUM news": ofGenres("news"),
  "GUM biographies": ofGenres("bio"),
})) {
  show(name, tally(examples, await predictions(model, examples), outermostWithoutMisc));
  if (!python) continue;
  const texts = examples.map(({ text }) => text);
  show("  en_core_web_lg", tally(examples, spacyNames(texts, python), outermostWithoutMisc));
  show("  compromise", tally(examples, texts.map(compromiseNames), outermostWithoutMisc));
}
model.dispose();
