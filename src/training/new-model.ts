// Builds the untrained model that a corpus and the options call for.
import { Contextual } from "../embeddings/contextual.ts";
import { VECTORS } from "../embeddings/vectors.ts";
import { Arena } from "../engine/arena.ts";
import type { Backend } from "../engine/backend.ts";
import type { CorpusProfile, Recipe } from "../models/architecture.ts";
import { Model } from "../models/model.ts";
import type { Document, Sentence } from "../text/document.ts";
import { ParameterStore } from "../weights/parameter-store.ts";
import type { StoredTensor } from "../weights/safetensors.ts";
import { ancestryOf, fixedSettings, sourcesOfBaseModel } from "./base-model.ts";
import type { CheckedOptions } from "./check-options.ts";
import { countEntities, countTokens, prepareCorpus, type TrainingCorpus } from "./corpus.ts";
import { availableInputs, loadVectors, SMALL_CORPUS_SENTENCES } from "./inputs.ts";
import { noteDroppedLabels, sentencesKeepingLabels } from "./kept-labels.ts";
import { type OpenedSource, openSources, shared } from "./open-sources.ts";
import type { TrainOptions } from "./options.ts";
import { HEAD_NOTICE, HEAD_SETTINGS, headFor } from "./pretrained-head.ts";
import type { Notify } from "./progress.ts";
import { readSources } from "./read-sources.ts";
import { DEFAULT_COVERAGE, resolveSettings } from "./settings.ts";

interface NewModel {
  model: Model;
  corpus: TrainingCorpus;
  profile: CorpusProfile;
  recipe: Recipe;
  opened: OpenedSource[];
}

function profileOf(
  sentences: readonly Sentence[],
  { vectors, bert, elmo, flair = [], addLabels }: TrainOptions,
  { tuning, baseModel, isContinued }: CheckedOptions,
): CorpusProfile {
  const isContextual = (bert ?? elmo ?? flair[0] ?? baseModel?.contextual.models[0]) !== undefined;
  return {
    sentences: sentences.length,
    tokens: countTokens(sentences),
    entityLengths: sentences.flatMap(({ spans }) => spans.map(({ start, end }) => end - start)).sort((a, b) => a - b),
    longestSentence: sentences.reduce((longest, { words }) => Math.max(longest, words.length), 0),
    leastMaxLength: addLabels ? baseModel?.network.maxLength : undefined,
    isTransfer: baseModel !== undefined && !isContinued,
    hasVectors: vectors !== undefined || Boolean(baseModel?.store.frozen(VECTORS).size),
    contextual: tuning ? "tuned" : isContextual ? "frozen" : undefined,
  };
}

export async function newModel(
  documents: readonly Document[],
  options: TrainOptions,
  choices: CheckedOptions,
  backend: Backend,
  notify: Notify,
  /** The base model's language models, where the caller has them open. */
  stillOpen?: readonly OpenedSource[],
): Promise<NewModel> {
  const { signal } = options;
  const { architecture, preset, seed, tuning, baseModel } = choices;
  const passageWords =
    baseModel?.contextual.passageWords ?? (options.bert === undefined ? 0 : choices.bert.bertContext);
  const extended = options.addLabels ? baseModel : undefined;
  const { coverage = DEFAULT_COVERAGE } = choices.overrides;
  const preparing = { dev: options.dev, seed, architecture, coverage, passageWords, signal };
  const corpus = await prepareCorpus(documents, { ...preparing, extended: extended?.description }, notify);
  if (baseModel) for (const document of corpus.documents) baseModel.checkInputs(document);
  const data = {
    documents: corpus.documents.length,
    sentences: corpus.sentences.length,
    tokens: countTokens(corpus.sentences),
    entities: countEntities(corpus.sentences),
  };
  if (extended) corpus.sentences = await sentencesKeepingLabels(corpus, extended, notify, signal);
  else if (baseModel) noteDroppedLabels(baseModel, corpus.labels, notify);
  const { sentences, labels } = corpus;
  const profile = profileOf(sentences, options, choices);
  const { recipe, ...resolved } = resolveSettings(choices, profile);
  const reused = baseModel && !tuning ? stillOpen : undefined;
  const sources = reused
    ? []
    : await (baseModel ? sourcesOfBaseModel(baseModel, choices, { signal }) : readSources(options, choices));
  const mayHaveHead = !baseModel && options.vectors === undefined && sentences.length < SMALL_CORPUS_SENTENCES;
  const head = mayHaveHead ? await headFor(sources, choices, backend) : undefined;
  if (head) notify(HEAD_NOTICE);
  const fixed = baseModel ? fixedSettings(baseModel.description, choices.overrides) : head && HEAD_SETTINGS;
  const start = baseModel ? { store: baseModel.store, card: baseModel.description.card } : head;
  const settings = availableInputs({ ...resolved.settings, ...fixed }, choices.overrides, corpus.documents, notify);
  const frozen =
    options.vectors === undefined
      ? (baseModel?.store.frozen(VECTORS) ?? new Map<string, StoredTensor>())
      : await loadVectors(options.vectors, sentences, recipe, { signal, notify });

  const store = new ParameterStore(
    backend,
    { tensors: new Map(frozen), metadata: {} },
    {
      corpus: sentences,
      seed,
      baseModel: start?.store,
      extendsBase: options.addLabels || choices.isContinued,
      asked: Object.keys(choices.overrides),
    },
  );
  const languageModels = (reused && baseModel?.description.languageModels) ?? sources.map(({ record }) => record);
  for (const [index, { kind }] of reused ? languageModels.entries() : []) {
    for (const [name, tensor] of baseModel?.store.frozen(`${kind}.${index}/`) ?? []) store.keep(name, tensor);
  }
  const arena = new Arena(backend);
  const opened = reused?.map(shared) ?? (await openSources(sources, store, arena));
  const card = {
    data,
    preset,
    seed,
    recipe: { ...recipe, ...tuning },
    history: [],
    ...(start && ancestryOf(start.card)),
  };
  const model = new Model(
    {
      architecture,
      settings,
      labels,
      tokenizer: corpus.rules,
      languageModels,
      card,
    },
    store,
    new Contextual(opened.map((each) => each.model)),
    arena,
  );
  return { model, corpus, profile, recipe, opened };
}
