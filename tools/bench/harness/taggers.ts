// The networks that both Laminer and PyTorch run, and the work that they are timed on.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { encodeTags } from "../../../src/text/bilou.ts";
import type { Bench } from "./bench.ts";
import { genia, geniaFile, type Lines, spansOf, writeSentences } from "./corpora.ts";
import { type JobInput, runCommand } from "./laminer.ts";

/**
 * Sentences to time training on and tagging on, and the epochs after which a model finds a usual number of spans.
 * `timedEpoch` counts from 1. The first of `span` is unlike the others, since nearly every span is then a hard negative.
 */
export const TAGGERS = {
  seq2seq: { preset: "paper", trained: 256, timedEpoch: 1, tagged: 2000, epochs: 2 },
  "lstm-crf": { preset: "paper", trained: 256, timedEpoch: 1, tagged: 2000, epochs: 2 },
  span: { preset: "default", trained: 1500, timedEpoch: 2, tagged: 8000, epochs: 3 },
} as const;
export type Arch = keyof typeof TAGGERS;
export const ARCHS = Object.keys(TAGGERS) as Arch[];

/** The tagging models learn from so many of GENIA's first sentences, and tag later ones. */
export const LEARNT_SENTENCES = 2000;
const WARM_UP_SENTENCES = 128;

/** What the preset gives for all of GENIA, though only a part is trained on. */
async function settingsOf(bench: Bench, arch: Arch): Promise<Record<string, unknown>> {
  const { ARCHITECTURES }: typeof import("../../../src/models/architectures.ts") = await import(
    pathToFileURL(join(bench.dist, "models/architectures.js")).href
  );
  const sentences = genia(bench, "train");
  const lengths = sentences.map(([words]) => words.split(" ").length);
  const settings = ARCHITECTURES[arch].presets[TAGGERS[arch].preset]?.({
    sentences: sentences.length,
    tokens: lengths.reduce((sum, length) => sum + length),
    entityLengths: sentences
      .flatMap(spansOf)
      .map(({ start, end }) => end - start)
      .sort((a, b) => a - b),
    longestSentence: Math.max(...lengths),
    hasVectors: false,
  });
  // GENIA has no lemmas.
  return { ...settings, lemmas: false };
}

/** First the sentences that bring a new combination of tags, since a CRF's cost grows with their number. */
function newTagsFirst(sentences: readonly Lines[]): Lines[] {
  const seen = new Set<string>();
  const [first, rest]: Lines[][] = [[], []];
  for (const lines of sentences) {
    const known = seen.size;
    for (const tags of encodeTags(spansOf(lines), lines[0].split(" ").length)) seen.add(JSON.stringify(tags));
    (seen.size > known ? first : rest).push(lines);
  }
  return [...first, ...rest];
}

export async function trainingWork(bench: Bench, arch: Arch): Promise<JobInput<"train">> {
  const all = genia(bench, "train");
  const sentences = (arch === "lstm-crf" ? newTagsFirst(all) : all).slice(0, bench.scaled(TAGGERS[arch].trained));
  return {
    arch,
    epochs: TAGGERS[arch].timedEpoch,
    settings: await settingsOf(bench, arch),
    corpus: writeSentences(bench, `train-${arch}`, sentences),
  };
}

async function recipeOf(bench: Bench, arch: Arch) {
  const [settings, { epochs }] = [await settingsOf(bench, arch), TAGGERS[arch]];
  return { arch, settings, epochs, sentences: bench.scaled(LEARNT_SENTENCES) };
}

export async function laminerModel(bench: Bench, arch: Arch): Promise<string> {
  const recipe = await recipeOf(bench, arch);
  return bench.cached(`${arch}.laminer`, recipe, (output) =>
    runCommand(
      bench,
      ...["train", geniaFile(bench, "train", LEARNT_SENTENCES), "-o", output, "--dev", "none", "--arch", arch],
      ...["--config", bench.write("settings.json", JSON.stringify(recipe.settings)), "--epochs", String(recipe.epochs)],
    ),
  );
}

export async function torchModel(bench: Bench, arch: Arch): Promise<string> {
  const recipe = await recipeOf(bench, arch);
  const { settings, epochs } = recipe;
  const corpus = geniaFile(bench, "train", LEARNT_SENTENCES);
  return bench.cached(`${arch}.pt`, recipe, (output) =>
    bench.torch.call("taggers.train_and_save", { arch, settings, corpus, epochs, output }),
  );
}

/** PyTorch's `span`, for ONNX Runtime. */
export async function onnxModel(bench: Bench): Promise<string> {
  const model = await torchModel(bench, "span");
  return bench.cached("span-onnx", model, (output) => bench.torch.call("span_onnx.export", { model, output }));
}

/** Sentences that the tagging models have not learnt from: a few to warm up on, and `count` others. */
export function unseenText(bench: Bench, count: number): { warm: string; text: string } {
  const unseen = genia(bench, "train").slice(LEARNT_SENTENCES);
  return {
    warm: writeSentences(bench, "warm", unseen.slice(-bench.scaled(WARM_UP_SENTENCES))),
    text: writeSentences(bench, `unseen-${count}`, unseen.slice(0, -WARM_UP_SENTENCES).slice(0, bench.scaled(count))),
  };
}
