import { expect, test } from "vitest";
import { forms, posTags } from "../../src/embeddings/feature.ts";
import { joinFeatures } from "../../src/embeddings/features.ts";
import { wordEmbedding } from "../../src/embeddings/words.ts";
import { Arena } from "../../src/engine/arena.ts";
import { Graph } from "../../src/engine/graph.ts";
import { openBackend } from "../../src/engine/open-backend.ts";
import { Random } from "../../src/engine/random.ts";
import { ProjectionCache } from "../../src/models/projection-cache.ts";
import { ParameterStore } from "../../src/weights/parameter-store.ts";
import { range } from "../../tools/kernels/oracle.ts";
import { rowsOf } from "../engine/backends.ts";

test("rows are right while words come and go, with their POS tags, and after the weights change", async () => {
  const random = new Random(1);
  const sentenceOf = (length) => ({
    words: range(length).map(() => (random.below(9) ? "w" : "long".repeat(30)) + random.below(1 + random.below(90))),
    tokens: range(length).map(() => ({ start: 0, end: 1, pos: "NV"[random.below(2)] })),
    spans: [],
  });
  const batches = range(60).map(() => range(1 + random.below(3)).map(() => sentenceOf(1 + random.below(14))));
  const backend = await openBackend({ threads: 1 });
  const store = new ParameterStore(backend, { tensors: new Map(), metadata: {} }, { corpus: batches.flat(), seed: 1 });
  const shape = { size: 2, dropout: 0 };
  const features = joinFeatures([
    wordEmbedding(store, "forms", forms, shape),
    wordEmbedding(store, "pos", posTags, shape),
  ]);
  const arena = new Arena(backend);
  let computed = 0;
  // Stands in for an LSTM so wide that only 32 words fit.
  const projectedSize = 1 << 19;
  const project = (graph, [word, pos]) => {
    computed += word.value.rows;
    const value = graph.arena.tensor(word.value.rows, projectedSize);
    for (const [row, each] of rowsOf(word.value).entries())
      value.floats.set([...each, ...rowsOf(pos.value)[row]], row * projectedSize);
    return { value };
  };
  const cache = new ProjectionCache(store, features, { projectedSize, project }, { pos: true, lemmas: false });

  for (const [index, batch] of batches.entries()) {
    const table = store.parameters.get("forms.table");
    if (index === 30) table.assign(table.value.floats.map((value) => value + 1));
    arena.borrow(() => {
      const [words, tags] = features.embed(new Graph(arena), batch).map(({ value }) => rowsOf(value));
      const { value, picks } = cache.project(new Graph(arena), batch);
      const rows = rowsOf(value.sliceColumns(0, 4));
      const found = picks ? Array.from(picks.tensor.ints, (pick) => rows[pick]) : rows;
      expect(found).toEqual(words.map((word, row) => [...word, ...tags[row]]));
    });
  }
  expect(computed).toBeLessThan(0.9 * batches.flat().flatMap(forms).length);
});
