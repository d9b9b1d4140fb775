import { Random } from "../engine/random.ts";
import { plural } from "../messages.ts";
import { chunks } from "../text/chunks.ts";
import type { Document, Sentence } from "../text/document.ts";
import { labelSetOf } from "../text/spans.ts";
import { visibleDocument } from "../text/training-sentences.ts";
import type { Notify } from "./progress.ts";

const HELD_OUT_SHARE = 0.1;
/** The most of the text, by length, that is held out. One document may be most of a corpus. */
const MAX_HELD_OUT_SHARE = 0.25;
/** A larger dev set would cost time and training data, and choose the epoch no better. */
const MAX_HELD_OUT = { sentences: 3000, entities: 2000 };
/** A run of neighbours has at most this many units, and a dev set of a tenth has at least this many runs. */
const RUNS = { longest: 40, fewest: 20 };

/** On a large corpus, an early epoch that leads by less than this does so by chance, and is worse on other text. */
const TOLERANCE = { entities: 1000, f1: 0.007 };

export const toleranceOf = (heldOut: readonly Document[]): number =>
  heldOut.reduce((sum, { spans }) => sum + spans.length, 0) >= TOLERANCE.entities ? TOLERANCE.f1 : 0;

const labelsOf = ({ spans }: Document): string[] => [...labelSetOf(spans)];
const canJudge = ({ annotated }: Document): boolean => annotated !== "partly";

function asDocument({ text, annotated, place }: Document, { tokens, spans }: Sentence): Document {
  const origin = tokens[0].start;
  const moved = tokens.map((token) => ({ ...token, start: token.start - origin, end: token.end - origin }));
  return {
    text: text.slice(origin, tokens[tokens.length - 1].end),
    spans: spans.map(({ start, end, label }) => ({ start: moved[start].start, end: moved[end - 1].end, label })),
    sentences: [moved],
    annotated,
    place,
  };
}

/**
 * The units' numbers in random order. Single sentences go in runs of neighbours: those often come from one text, and a
 * dev set that shares its texts with training scores several points too high.
 */
function drawn(count: number, areSentences: boolean, seed: number): number[] {
  const fitting = Math.floor((count * HELD_OUT_SHARE) / RUNS.fewest);
  const length = areSentences ? Math.max(1, Math.min(RUNS.longest, fitting)) : 1;
  return new Random(seed, "hold out").shuffled(chunks(Array(count).keys(), () => 1, length)).flat();
}

/**
 * Sets a tenth aside, but never a label's last examples, nor what is `"partly"` annotated and so can judge nothing.
 * With under ten documents, it goes by sentences.
 */
export function holdOut(
  documents: readonly Document[],
  sentencesOf: (document: Document) => Sentence[],
  seed: number,
  notify: Notify,
): [Document[], Document[]] {
  if (!documents.some(canJudge)) {
    notify(
      "Partly annotated data cannot judge a model, so none is held out. To see scores, give --dev some fully annotated text.",
    );
    return [[...documents], []];
  }
  const whole = documents.length * HELD_OUT_SHARE >= 1;
  const partsOf = (each: Document): Document[] => sentencesOf(each).map((one) => asDocument(each, one));
  const units = whole ? documents : documents.flatMap((each) => partsOf(visibleDocument(each).document));
  const holders = new Map<string, number>();
  const addHolders = (labels: string[], change: number): void => {
    for (const label of labels) holders.set(label, (holders.get(label) ?? 0) + change);
  };
  addHolders(units.flatMap(labelsOf), 1);

  const held = new Set<number>();
  let [sentences, entities] = [0, 0];
  const judging = units.filter(canJudge);
  let room = MAX_HELD_OUT_SHARE * judging.reduce((sum, { text }) => sum + text.length, 0);
  const sample = units.filter((_, index) => index % Math.ceil(units.length / 100) === 0);
  const areSentences = sample.flatMap(sentencesOf).length < 2 * sample.length;
  for (const index of drawn(units.length, areSentences, seed)) {
    if (held.size + 1 > judging.length * HELD_OUT_SHARE) break;
    if (sentences >= MAX_HELD_OUT.sentences || entities >= MAX_HELD_OUT.entities) break;
    const labels = labelsOf(units[index]);
    const { length } = units[index].text;
    if (!canJudge(units[index]) || length > room || labels.some((label) => holders.get(label) === 1)) continue;
    room -= length;
    addHolders(labels, -1);
    held.add(index);
    sentences += sentencesOf(units[index]).length;
    entities += units[index].spans.length;
  }
  const dev = units.filter((_, index) => held.has(index));
  if (dev.every(({ spans }) => spans.length === 0)) {
    notify("There is too little data to hold out a dev set, so all of it is trained on.");
    return [[...documents], []];
  }
  notify(
    `No --dev given: held out ${dev.length} of ${plural(units.length, whole ? "document" : "sentence")} as the dev set. ` +
      "Pass --dev none to train on everything.",
  );
  return [units.filter((_, index) => !held.has(index)), dev];
}
