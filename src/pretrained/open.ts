// Turns what a model file says of a language model into the network.
import { z } from "zod";
import type { LanguageModel, Parts, Pretrained } from "../embeddings/language-model.ts";
import type { Arena } from "../engine/arena.ts";
import { MissingEntry, type ParameterStore } from "../weights/parameter-store.ts";
import { FrozenMatrix } from "../weights/quantize.ts";
import type { StoredTensor } from "../weights/safetensors.ts";

const OPENERS = {
  bert: async (parts: Parts) => (await import("./bert/network.ts")).openBert(parts),
  elmo: async (parts: Parts) => (await import("./elmo/network.ts")).openElmo(parts),
  flair: async (parts: Parts) => (await import("./flair/network.ts")).openFlair(parts),
};

/** For an entry that has imported the networks itself, so that they are in its one bundle. */
export const provideOpeners = (openers: typeof OPENERS): void => void Object.assign(OPENERS, openers);

export type LanguageModelKind = keyof typeof OPENERS;
export const isLanguageModelKind = (kind: string): kind is LanguageModelKind => Object.hasOwn(OPENERS, kind);

const hubSchema = z.strictObject({
  name: z.string(),
  revision: z.string(),
  /** Of the files' bytes, one after another. */
  sha256: z.string(),
  /** The files that were read. Models of 0.1.0 have no list. */
  files: z.array(z.string()).optional(),
});
export type HubReference = z.infer<typeof hubSchema>;

export const languageModelSchema = z.strictObject({
  kind: z.string(),
  /** The hub name, or the last part of the path. */
  name: z.string(),
  config: z.unknown(),
  /** Where its frozen weights are, unless they are in the model file. */
  hub: hubSchema.optional(),
});

export type LanguageModelRecord = z.infer<typeof languageModelSchema> & { kind: LanguageModelKind };

export interface Opening {
  record: LanguageModelRecord;
  /** Its place among the model's language models, which names its tensors. */
  index: number;
  store: ParameterStore;
  arena: Arena;
  /** Its publisher's files: for a new model, and for one that leaves them on the hub. */
  files?: Pick<Pretrained, "tensor">;
}

const fits = (shape: readonly number[], wanted: readonly number[]): boolean =>
  shape.length === wanted.length && shape.every((size, at) => [size, -1].includes(wanted[at]));

const matrixOf = (tensor: StoredTensor | undefined): FrozenMatrix | undefined =>
  tensor && FrozenMatrix.from(new Map([["", tensor]]), "");

export function openLanguageModel({ record, index, store, arena, files }: Opening): Promise<LanguageModel> {
  const prefix = `${record.kind}.${index}/`;
  let isInitializing = false;
  const tensor = (name: string): StoredTensor | undefined => {
    if (!files) return store.tensor(prefix + name);
    const found = files.tensor(name);
    if (found && !record.hub && !isInitializing) store.keep(prefix + name, found);
    return found;
  };
  return OPENERS[record.kind]({
    config: record.config,
    arena,
    isTraining: store.isTraining,
    floats(name, ...wanted) {
      const { shape = [], values } = tensor(name) ?? {};
      if (fits(shape, wanted) && values instanceof Float32Array) return values;
      throw new MissingEntry(name);
    },
    table(name, ...wanted) {
      const table = files ? matrixOf(tensor(name)) : store.table(prefix + name);
      if (table && fits([table.rows, table.cols], wanted)) return table;
      throw new MissingEntry(name);
    },
    bytes(name) {
      const values = tensor(name)?.values;
      if (values instanceof Uint8Array) return values;
      throw new MissingEntry(name);
    },
    trainable: {
      backend: arena.backend,
      parameter: (name, rows, cols, initialize) =>
        store.parameter(prefix + name, rows, cols, (values, random) => {
          isInitializing = true;
          initialize?.(values, random);
          isInitializing = false;
        }),
    },
  });
}
