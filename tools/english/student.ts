// What the student trains on.
import type { Recognizer, Span } from "../../src/index.ts";
import { EMOJI } from "../../src/text/tokenizer/tokenizer-rules.ts";
import {
  type Example,
  fromBrackets,
  holds,
  innerOnes,
  nameOf,
  outermost,
  tagged,
  toBrackets,
  wordCount,
} from "./example.ts";
import { type Grammar, madeUp } from "./made-up.ts";
import { Rng } from "./rng.ts";
import { Variants } from "./variants.ts";

/** For each copy of a real text, how many texts are made up from each of the grammar's rules, and how many run on. */
const MADE_UP = { everyday: 0.36, terse: 0.08, neighbours: 0.06, flattened: 0.05, results: 0.04 };
const RUN_ON = 0.12;

const overlap = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;
const coincide = (a: Span, b: Span): boolean => a.start === b.start && a.end === b.end;

/** Adds a model's inner names, and its names of the types that the corpus leaves out. It must agree on the others' edges. */
export function completed(gold: Example, { spans }: Example): Example[] {
  const outer = outermost(spans);
  const isWider = (span: Span) =>
    gold.spans.some((other) => overlap(span, other) && !coincide(span, other) && !holds(other, span));
  if (outer.some(isWider)) return [];
  const added = spans.filter((span) =>
    gold.spans.every((other) => !overlap(span, other) || (other.label !== "PER" && holds(other, span))),
  );
  // Where the model has found only pieces of a name, they need not be inner names.
  const isInPieces = outer.some((span) => span.label !== "LOC" && gold.spans.some((other) => holds(other, span)));
  return isInPieces ? [] : [{ text: gold.text, spans: [...gold.spans, ...added] }];
}

/**
 * The teacher often takes a name's first word for an inner name: "White" in "White House". So one must not be an ordinary
 * word, and if it has the outer name's label, it must stand alone elsewhere.
 */
export function withSoundInnerNames(examples: readonly Example[]): Example[] {
  const counts = new Map<string, number>();
  const countOf = (key: string): number => counts.get(key) ?? 0;
  for (const example of examples) {
    const names = outermost(example.spans).map((span) => `${span.label} ${nameOf(example, span)}`);
    for (const key of [...names, ...(example.text.match(/\b\p{Ll}+/gu) ?? [])]) counts.set(key, countOf(key) + 1);
  }
  return examples.map((example) => {
    const isSound = (span: Span, outer: Span): boolean => {
      const alone = countOf(`${span.label} ${nameOf(example, span)}`);
      return alone >= Math.max(countOf(nameOf(example, span).toLowerCase()), span.label === outer.label ? 2 : 0);
    };
    const { text, spans } = example;
    return { text, spans: spans.filter((span) => spans.every((outer) => !holds(outer, span) || isSound(span, outer))) };
  });
}

/** The texts, first those in which the model is least sure for their length. */
export async function byDoubt(model: Recognizer, texts: readonly Example[]): Promise<Example[]> {
  const worths = (await tagged(model, texts, 0.05)).map(({ text, spans }) => {
    const doubt = spans.reduce((sum, { score = 1 }) => sum + Math.min(score, 1 - score), 0);
    return Math.min(doubt, Math.sqrt(doubt)) / (wordCount(text) + 15);
  });
  return [...texts.keys()].sort((a, b) => worths[b] - worths[a]).map((at) => texts[at]);
}

/**
 * The examples, so many `copies` of each with other names and letter cases, made-up text, and lines of short texts that
 * have lost their stops and line breaks, as copied text does. Those that are shown `once` get no copies.
 */
export function studentCorpus(best: readonly Example[], copies: number, once: readonly Example[], grammar: Grammar) {
  const rng = new Rng(`student ${best.length}`);
  const variants = new Variants([...best, ...madeUp(grammar, "everyday", 30_000, rng), ...once], rng);
  // Inner names are rare, and text without names has little to vary.
  const copied = [
    ...best.filter(({ spans }) => spans.length > 0 || rng.chance(0.3)),
    ...best.filter(({ spans }) => innerOnes(spans).length > 0 && rng.chance(0.5)),
  ];
  const count = copies * best.length;
  const renamed = Array.from({ length: count }, () => variants.renamed(rng.pick(copied)));
  const invented = Object.entries(MADE_UP).flatMap(([rule, share]) => madeUp(grammar, rule, share * count, rng));
  const restyled = [...renamed, ...invented, ...once].map((example) => variants.restyled(example));
  const short = [...best, ...restyled].filter(({ text }) => text.length < 45 && !text.includes("\n"));
  const piece = () => toBrackets(rng.pick(short)).replace(/[.!?]+$/, "");
  const last = () => toBrackets(rng.pick(rng.pick([short, best])));
  const line = () => fromBrackets([...Array.from({ length: 1 + rng.below(3) }, piece), last()].join(" "));
  const runOn = Array.from({ length: RUN_ON * count }, line);
  // A model that has seen no emoji reads each as a comma. The few here would teach it less than that.
  return [...best, ...restyled, ...runOn].filter(({ text }) => !EMOJI.test(text));
}
