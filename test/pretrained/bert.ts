import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Arena } from "../../src/engine/arena.ts";
import type { Backend } from "../../src/engine/backend.ts";
import { Random } from "../../src/engine/random.ts";
import { readBert } from "../../src/pretrained/bert/files.ts";
import type { Bert } from "../../src/pretrained/bert/network.ts";
import { openLanguageModel } from "../../src/pretrained/open.ts";
import { ParameterStore } from "../../src/weights/parameter-store.ts";
import { encodeArchive } from "../../src/weights/safetensors.ts";

/** An encoder by itself, opened as training does. */
export async function openEncoder(source: string, backend: Backend, options = {}) {
  const files = await readBert(source, {});
  const config = { shape: files.shape, context: 0, bits: 32, tunedLayers: 0, ...options };
  const store = new ParameterStore(backend, { tensors: new Map(), metadata: {} }, { corpus: [], seed: 1 });
  const arena = new Arena(backend);
  const record = { kind: "bert", name: source, config, hub: files.hub } as const;
  const bert = (await openLanguageModel({ record, index: 0, store, arena, files })) as Bert;
  return { bert, arena, store };
}

/** A BERT with random weights, in a folder as `transformers` saves one. Its subwords are single letters. */
export function writeTinyBert(
  folder: string,
  changes = {},
  rename = (name: string) => `bert.${name}`,
  size = 12,
  layers = 5,
) {
  const letters = [..."abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.,"];
  const special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"];
  const vocabulary = [...special, "the", "of", "Bank", ...letters, ...letters.map((letter) => `##${letter}`)];
  const sizes = { hidden_size: size, intermediate_size: 20, num_hidden_layers: layers, max_position_embeddings: 64 };
  const config = { model_type: "bert", vocab_size: vocabulary.length, num_attention_heads: 3, ...sizes, ...changes };
  const tokenizer = {
    version: "1.0",
    added_tokens: special.map((content, id) => ({ id, content, special: true, normalized: false })),
    normalizer: { type: "BertNormalizer", clean_text: true, handle_chinese_chars: true, lowercase: false },
    pre_tokenizer: { type: "BertPreTokenizer" },
    post_processor: { type: "BertProcessing", cls: ["[CLS]", 2], sep: ["[SEP]", 3] },
    decoder: null,
    model: {
      ...{ type: "WordPiece", unk_token: "[UNK]", continuing_subword_prefix: "##", max_input_chars_per_word: 100 },
      vocab: Object.fromEntries(vocabulary.map((entry, id) => [entry, id])),
    },
  };

  const inner = sizes.intermediate_size;
  const tensors = new Map();
  const add = (name: string, shape: number[], centre = 0) => {
    const random = new Random(name);
    const length = shape.reduce((a, b) => a * b);
    tensors.set(rename(name), { shape, values: Float32Array.from({ length }, () => centre + random.uniform() - 0.5) });
  };
  const layer = (name: string, outputs: number, inputs?: number) => {
    add(`${name}.weight`, inputs ? [outputs, inputs] : [outputs], inputs ? 0 : 1);
    add(`${name}.bias`, [outputs]);
  };
  add("embeddings.word_embeddings.weight", [vocabulary.length, size]);
  add("embeddings.position_embeddings.weight", [config.max_position_embeddings, size]);
  add("embeddings.token_type_embeddings.weight", [2, size]);
  layer("embeddings.LayerNorm", size);
  for (let index = 0; index < sizes.num_hidden_layers; index++) {
    const at = `encoder.layer.${index}`;
    for (const role of ["self.query", "self.key", "self.value", "output.dense"])
      layer(`${at}.attention.${role}`, size, size);
    layer(`${at}.attention.output.LayerNorm`, size);
    layer(`${at}.intermediate.dense`, inner, size);
    layer(`${at}.output.dense`, size, inner);
    layer(`${at}.output.LayerNorm`, size);
  }

  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "config.json"), JSON.stringify(config));
  writeFileSync(join(folder, "tokenizer.json"), JSON.stringify(tokenizer));
  const pieces = encodeArchive({ metadata: {}, tensors }, { format: "pt", version: 1, noun: "", remedy: "" });
  writeFileSync(join(folder, "model.safetensors"), Buffer.concat([...pieces]));
  return folder;
}
