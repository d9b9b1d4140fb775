import { openBackend } from "../engine/open-backend.ts";
import { plural } from "../messages.ts";
import type { Model } from "../models/model.ts";
import type { Document } from "../text/document.ts";
import { checkTrainOptions } from "./check-options.ts";
import { Checkpoint, checkCheckpoint } from "./checkpoint.ts";
import { continuing, stressingNew } from "./continuation.ts";
import { DevSet } from "./dev-set.ts";
import { defaultCacheFolder, FeatureCache } from "./feature-cache.ts";
import { fingerprintOf } from "./fingerprint.ts";
import { toleranceOf } from "./hold-out.ts";
import { adviseOnInputs } from "./inputs.ts";
import { noteLimits } from "./limits.ts";
import { TrainingLoop } from "./loop.ts";
import { newModel } from "./new-model.ts";
import type { TrainOptions } from "./options.ts";

export async function trainModel(documents: readonly Document[], options: TrainOptions): Promise<Model> {
  const { signal, onProgress: report = () => {} } = options;
  const notify = (message: string): void => report({ kind: "notice", message });
  const checked = await checkTrainOptions(options);
  await checkCheckpoint(options);
  const { architecture, seed, tuning, baseModel } = checked;
  const backend = await openBackend(options);
  signal?.throwIfAborted();

  const [runOptions, choices] = await continuing(documents, options, checked, notify);
  const { model, corpus, profile, recipe, opened } = await newModel(documents, runOptions, choices, backend, notify);
  const dev = corpus.dev.length > 0 ? new DevSet(model, corpus.dev, corpus.devChooses) : undefined;
  const checkpoint =
    options.checkpoint === undefined
      ? undefined
      : new Checkpoint(options.checkpoint, await fingerprintOf(documents, options, checked, opened), model, options);
  const fillCache = async (): Promise<void> => {
    if (options.cache === false) return;
    const cache = new FeatureCache(options.cache ?? defaultCacheFolder(), model.arena, opened);
    await cache.fill([...corpus.sentences, ...(dev?.windows.flat() ?? [])], { signal, report });
    model.contextual.store = cache;
  };
  // Any other run opens its checkpoint first, so that one that is refused costs no features.
  const { isContinued } = choices;
  if (isContinued) await fillCache();
  const sentences = isContinued ? await stressingNew(model, corpus.sentences, signal) : corpus.sentences;
  const tolerance = runOptions.dev === undefined ? toleranceOf(corpus.dev) : 0;
  const loop = new TrainingLoop({ model, sentences, dev, tolerance, recipe, tuning, seed, checkpoint, signal, report });
  const resumed = await loop.resume();

  const { labels, card } = model.description;
  notify(
    `Training ${architecture} on ${plural(card.data.sentences, "sentence")}, ${plural(card.data.tokens, "token")} and ` +
      `${plural(card.data.entities, "entity")} with ${plural(labels.length, "label")}; back end: ${backend.description}.`,
  );
  noteLimits(model.network, corpus.sentences, notify);
  if (!baseModel) adviseOnInputs(profile, notify);
  if (resumed) {
    const done = `${plural(resumed.history.length, "epoch")} and ${plural(resumed.batch, "step")}`;
    notify(`Resuming after ${done}, from ${options.checkpoint}.`);
  }
  if (!isContinued) await fillCache();
  await loop.train().finally(() => {
    model.contextual.store = undefined;
  });
  return model;
}
