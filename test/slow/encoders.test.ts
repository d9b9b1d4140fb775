// Each family and each of its switches against Python's `transformers`, on tiny checkpoints that it writes.
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { Graph, TrainingGraph } from "../../src/engine/graph.ts";
import { openBackend } from "../../src/engine/open-backend.ts";
import { Random } from "../../src/engine/random.ts";
import { bucketsOf } from "../../src/pretrained/bert/relative-positions.ts";
import { product, range, sum } from "../../tools/kernels/oracle.ts";
import { errorOf, randomRows, rowsOf } from "../engine/backends.ts";
import { openEncoder, writeTinyBert } from "../pretrained/bert.ts";
import { scratch } from "../training/tiny.ts";
import { python } from "./python.ts";

const [SIZE, LAYERS, VOCABULARY] = [24, 4, 135];
const COMMON = {
  ...{ hidden_size: SIZE, num_hidden_layers: LAYERS, num_attention_heads: 3, intermediate_size: 20 },
  ...{ vocab_size: VOCABULARY, pad_token_id: 0, hidden_dropout_prob: 0, attention_probs_dropout_prob: 0 },
};
const LONG = { max_position_embeddings: 700 };
const DEBERTA = { model_type: "deberta-v2", relative_attention: true, position_biased_input: false };
const V3 = {
  ...DEBERTA,
  pos_att_type: "p2c|c2p",
  position_buckets: 256,
  share_att_key: true,
  norm_rel_ebd: "layer_norm",
};
const MODERN = { model_type: "modernbert", reference_compile: false };

const CONFIGS = {
  "deberta-v3": V3,
  "deberta-v2": { ...V3, position_buckets: 16, conv_kernel_size: 3, conv_act: "gelu", attention_head_size: 8 },
  "deberta-unshared": { ...DEBERTA, pos_att_type: ["c2p", "p2c"], max_relative_positions: 20 },
  "deberta-c2p": { ...V3, pos_att_type: ["c2p"], conv_kernel_size: 5, embedding_size: 10 },
  "deberta-p2c": { ...DEBERTA, ...LONG, pos_att_type: ["p2c"], position_biased_input: true, type_vocab_size: 2 },
  "deberta-absolute": { model_type: "deberta-v2", ...LONG, pos_att_type: ["c2p"], hidden_act: "silu" },
  modernbert: MODERN,
  "modernbert-biased": {
    ...{ ...MODERN, attention_bias: true, mlp_bias: true, norm_bias: true, hidden_activation: "gelu_pytorch_tanh" },
    ...{ global_attn_every_n_layers: 2, local_attention: 11, global_rope_theta: 300, local_rope_theta: 20 },
  },
  electra: { model_type: "electra", ...LONG, embedding_size: 10 },
  "electra-unprojected": { model_type: "electra", ...LONG, embedding_size: SIZE, hidden_act: "gelu_new" },
  camembert: { model_type: "camembert", ...LONG, pad_token_id: 1, type_vocab_size: 1 },
  bert: { model_type: "bert", ...LONG, hidden_act: "relu" },
};
const SCALES = [
  [256, 512],
  [256, 1024],
  [128, 4096],
  [33, 40],
];

const folder = scratch("encoders");
const windows = [9, 600, 1, 70].map((length) => range(length).map((at) => 4 + ((at * at + length) % (VOCABULARY - 4))));
const dy = randomRows(new Random(1), windows.flat().length, SIZE, 0.1);

let expected: { encoders: Record<string, { last: number[][]; squares: number }>; buckets: number[][] };
beforeAll(async () => {
  const configs = Object.fromEntries(Object.entries(CONFIGS).map(([name, own]) => [name, { ...COMMON, ...own }]));
  const script = fileURLToPath(new URL("encoders.py", import.meta.url));
  expected = JSON.parse(await python([script], JSON.stringify({ folder, configs, windows, dy, scales: SCALES })));
  const tokenizer = join(writeTinyBert(scratch("bert")), "tokenizer.json");
  for (const name of Object.keys(CONFIGS)) {
    for (const suffix of ["", "-gradients"]) copyFileSync(tokenizer, join(folder, name + suffix, "tokenizer.json"));
  }
}, 300_000);

async function open(name, backend, options = {}) {
  const { bert, arena, store } = await openEncoder(join(folder, name), await openBackend({ backend }), options);
  const last = () => rowsOf(bert.encoder.lastHiddenState(new Graph(arena), windows).value);
  return { encoder: bert.encoder, arena, store, last };
}

describe.each(Object.keys(CONFIGS))("%s", (name) => {
  describe.each(["native", "wasm"])("on %s", (backend) => {
    test("the last hidden state matches", async () => {
      expect(errorOf((await open(name, backend)).last(), expected.encoders[name].last)).toBeLessThan(1e-4);
    });

    test.each([1, LAYERS])("the gradients of the top %i layers match", async (tunedLayers) => {
      const { encoder, arena, store, last } = await open(name, backend, { tunedLayers });
      expect(errorOf(last(), expected.encoders[name].last)).toBeLessThan(1e-4);
      const graph = new TrainingGraph(arena, new Random(1));
      encoder.lastHiddenState(graph, windows).gradient.floats.set(dy.flat());
      graph.backward();
      const theirs = (await open(`${name}-gradients`, backend, { tunedLayers })).store.parameters;
      for (const [key, { gradient }] of store.parameters) {
        expect(errorOf(rowsOf(gradient), rowsOf(theirs.get(key).value)), key).toBeLessThan(1e-3);
      }
      // So nothing that PyTorch trains is left out.
      const squares = sum([...theirs.values()].map(({ value }) => sum([...value.floats].map((d) => d * d))));
      if (tunedLayers === LAYERS) expect(squares / expected.encoders[name].squares).toBeCloseTo(1, 5);
    });

    test("an update of low rank gets its part of PyTorch's gradient", async () => {
      const { encoder, arena, store, last } = await open(name, backend, { tunedLayers: LAYERS, rank: 2 });
      expect(errorOf(last(), expected.encoders[name].last)).toBeLessThan(1e-4);
      const graph = new TrainingGraph(arena, new Random(1));
      encoder.lastHiddenState(graph, windows).gradient.floats.set(dy.flat());
      graph.backward();
      const theirs = (await open(`${name}-gradients`, backend, { tunedLayers: LAYERS })).store.parameters;
      const matrices = [...theirs].filter(([, { value }]) => value.rows > 1);
      expect(store.parameters.size).toBe(2 * matrices.length);
      for (const [key, { value }] of matrices) {
        const [down, up] = ["down", "up"].map((part) => store.parameters.get(key.replace(/weight$/, part)));
        // dU = Dᵀ·dW
        const dUp = product(rowsOf(down.value), rowsOf(value));
        expect(errorOf(rowsOf(up.gradient), dUp), key).toBeLessThan(1e-3);
      }
    });
  });
});

test("ModernBERT's configuration reads the same in the form of transformers 5", async () => {
  const path = join(folder, "modernbert-biased", "config.json");
  const { global_attn_every_n_layers, global_rope_theta, local_rope_theta, ...rest } = JSON.parse(
    readFileSync(path, "utf8"),
  );
  const layer_types = range(LAYERS).map((at) =>
    at % global_attn_every_n_layers ? "sliding_attention" : "full_attention",
  );
  const rope_parameters = {
    full_attention: { rope_type: "default", rope_theta: global_rope_theta },
    sliding_attention: { rope_type: "default", rope_theta: local_rope_theta },
  };
  writeFileSync(path, JSON.stringify({ ...rest, layer_types, rope_parameters }));
  const { last } = await open("modernbert-biased", "native");
  expect(errorOf(last(), expected.encoders["modernbert-biased"].last)).toBeLessThan(1e-4);
});

test("every distance falls in PyTorch's bucket", () => {
  for (const [at, [span, farthest]] of SCALES.entries()) {
    const rows = expected.buckets[at].map((bucket) => Math.max(0, Math.min(2 * span - 1, bucket + span)));
    expect([...bucketsOf({ span, farthest })]).toEqual(rows);
  }
});
