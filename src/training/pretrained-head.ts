// The package holds the layers of a span model that has learnt many kinds of entity over roberta-large. A model on that
// encoder starts from them, and so need not learn from a few sentences where entities begin and end.
import { createHash } from "node:crypto";
import type { Backend } from "../engine/backend.ts";
import { HEAD_PATH } from "../io/package-files.ts";
import { type Card, cardSchema } from "../models/card.ts";
import { MODEL_FILE } from "../models/model-file.ts";
import { bertConfig } from "../pretrained/bert/config.ts";
import { readArchiveBytes } from "../weights/archive-file.ts";
import { ParameterStore } from "../weights/parameter-store.ts";
import { decodeArchive } from "../weights/safetensors.ts";
import type { Source } from "./open-sources.ts";
import type { CheckedChoices } from "./settings.ts";

export const HEAD_ENCODER = "FacebookAI/roberta-large";
export const HEAD_LAYERS = [10, 12, 14, 16];
/** The head's weights depend on these. */
export const HEAD_SETTINGS = {
  wordSize: 0,
  affixSize: 0,
  charSize: 0,
  lemmas: false,
  pos: false,
  hidden: 128,
  layers: 1,
  spanSize: 128,
};

export const HEAD_NOTICE =
  "Starting from layers that have learnt Few-NERD and MultiCoNER, which are under CC BY-SA 4.0. " +
  "To start from nothing, pass --set bertHead=false.";

/** One small tensor tells the encoder from any other, under any name and in a folder too. */
const ENCODER_MARK = {
  tensor: "embeddings.LayerNorm.weight",
  sha256: "587430d86ad96eaec213f392c80dc01f3d0609dc9e98f8589ab11bc7f970b316",
};

export interface PretrainedHead {
  /** Its parameters, but for those that stand for its labels. */
  store: ParameterStore;
  card: Card;
}

function isHeadEncoder({ record, tensor }: Source): boolean {
  const values = record.kind === "bert" ? tensor(ENCODER_MARK.tensor)?.values : undefined;
  return (
    values !== undefined &&
    createHash("sha256").update(values).digest("hex") === ENCODER_MARK.sha256 &&
    String(bertConfig.parse(record.config).outputLayers) === String(HEAD_LAYERS)
  );
}

/** The head, if it fits the language models and no setting asks for another shape. */
export async function headFor(
  sources: readonly Source[],
  { architecture, bert, overrides }: CheckedChoices,
  backend: Backend,
): Promise<PretrainedHead | undefined> {
  const asked: Record<string, unknown> = { ...HEAD_SETTINGS, ...overrides };
  const fits = Object.entries(HEAD_SETTINGS).every(([key, value]) => asked[key] === value);
  if (architecture !== "span" || !bert.bertHead || !fits || sources.length !== 1 || !isHeadEncoder(sources[0]))
    return undefined;

  const { metadata, tensors } = decodeArchive(await readArchiveBytes(HEAD_PATH, MODEL_FILE), HEAD_PATH, MODEL_FILE);
  const shared = [...tensors].filter(([name]) => /^(encoder\.\w+|ends\.\w+|lengths)$/.test(name));
  const store = new ParameterStore(backend, { tensors, metadata: {} });
  for (const [name, { shape }] of shared) store.parameter(name, shape[0], shape[1]);
  return { store, card: cardSchema.parse(JSON.parse(metadata.card)) };
}
