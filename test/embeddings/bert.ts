// Opens an encoder by itself, as training does.
import { readBert } from "../../src/embeddings/contextual/bert/files.ts";
import type { Bert } from "../../src/embeddings/contextual/bert/network.ts";
import { openLanguageModel } from "../../src/embeddings/contextual/open.ts";
import { Arena } from "../../src/engine/arena.ts";
import type { Backend } from "../../src/engine/backend.ts";
import { Materials } from "../../src/store/materials.ts";

export async function openEncoder(source: string, backend: Backend, { bits = 32, tunedLayers = 0 } = {}) {
  const files = await readBert(source, {});
  const config = { shape: files.shape, context: 0, bits, tunedLayers };
  const materials = new Materials(backend, { tensors: new Map(), facts: {} }, { corpus: [], seed: 1 });
  const arena = new Arena(backend);
  const record = { kind: "bert", name: source, config, hub: files.hub } as const;
  const bert = (await openLanguageModel({ record, index: 0, materials, arena, files })) as Bert;
  return { bert, arena, materials };
}
