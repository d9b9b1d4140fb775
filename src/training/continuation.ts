// A run whose base model has learnt most of the data already needs only part of the schedule.
import { judgeable } from "../evaluation/partial.ts";
import { scoreSpans } from "../evaluation/score.ts";
import { percent } from "../messages.ts";
import type { Model } from "../models/model.ts";
import { type Document, isAnnotated, type Sentence } from "../text/document.ts";
import { inPassages } from "../text/passages.ts";
import { trainingSentences } from "../text/training-sentences.ts";
import { checkDocument } from "../text/validate.ts";
import type { CheckedOptions } from "./check-options.ts";
import { labelsIn, MAX_SENTENCE_TOKENS } from "./corpus.ts";
import type { TrainOptions } from "./options.ts";
import type { Notify } from "./progress.ts";

/** A model scores about 0.97 on its own training data, so this allows for a quarter that is new. */
const LEAST_F1 = 0.85;
const LEARNT_F1 = 0.75;
const EXTRA_SHOWINGS = 3;
const SAMPLE_SIZE = 60;

const spreadOver = <T>(items: readonly T[]): T[] =>
  items.length <= SAMPLE_SIZE
    ? [...items]
    : Array.from({ length: SAMPLE_SIZE }, (_, at) => items[Math.floor(((at + 0.5) * items.length) / SAMPLE_SIZE)]);

/** The base model's F1 on a sample of the data, if that is high and it has all their labels. */
async function knownF1(
  baseModel: Model,
  given: readonly Document[],
  signal?: AbortSignal,
): Promise<number | undefined> {
  for (const [index, document] of given.entries()) checkDocument(document, index);
  const { description, passageWords } = baseModel;
  const documents = given.filter(isAnnotated);
  if (!labelsIn(documents).every((label) => description.labels.includes(label))) return undefined;
  const sentences = spreadOver(
    spreadOver(documents.filter(({ spans }) => spans.length > 0)).flatMap((document) => {
      baseModel.checkInputs(document);
      const all = inPassages(trainingSentences(document, description.tokenizer, MAX_SENTENCE_TOKENS), passageWords);
      return Array.from(all, (sentence) => ({ ...sentence, annotated: document.annotated }));
    }),
  );
  const found = await baseModel.predict(sentences, { signal });
  const { f1, recall } = scoreSpans(
    sentences.map((each, index) => ({ gold: each.spans, predicted: judgeable(each, found[index]) })),
  );
  // Where no prediction can be wrong, F1 is above recall for nothing.
  return Math.min(f1, recall) >= LEAST_F1 ? f1 : undefined;
}

/** The sentences, with those that the model has yet to learn several times, so that a short run shows them as often as a whole one. */
export async function stressingNew(
  model: Model,
  sentences: readonly Sentence[],
  signal?: AbortSignal,
): Promise<Sentence[]> {
  const found = await model.predict(sentences, { signal });
  const unlearnt = sentences.filter(({ spans, unmarked }, index) => {
    const predicted = judgeable(
      { spans, annotated: model.description.labels.filter((label) => !unmarked?.has(label)) },
      found[index],
    );
    return spans.length + predicted.length > 0 && scoreSpans([{ gold: spans, predicted }]).f1 < LEARNT_F1;
  });
  return [...sentences, ...Array.from({ length: EXTRA_SHOWINGS }, () => unlearnt).flat()];
}

/** The options of the run, as they are or as those of a continued one. */
export async function continuing(
  documents: readonly Document[],
  options: TrainOptions,
  checked: CheckedOptions,
  notify: Notify,
): Promise<[TrainOptions, CheckedOptions]> {
  const f1 = checked.baseModel && (await knownF1(checked.baseModel, documents, options.signal));
  if (!f1) return [options, checked];
  // An encoder that only now begins to learn needs the whole schedule.
  const isContinued = !checked.startsTuning;
  const measures = [
    isContinued && checked.overrides.epochs === undefined ? "a quarter of the usual epochs are run" : [],
    options.dev === undefined ? "no dev set is held out, since it may have been trained on" : [],
  ].flat();
  if (measures.length > 0) {
    notify(`The model to start from has F1 ${percent(f1)} on this data already, so ${measures.join(", and ")}.`);
  }
  return [
    { ...options, dev: options.dev ?? "none" },
    { ...checked, isContinued },
  ];
}
