// The differentiable operations that attention needs. In each, y is the result and dy its gradient.
import type { Graph, Variable } from "./graph.ts";
import type { Sequences } from "./indices.ts";
import * as rows from "./kernels/rows.ts";
import { check } from "./tensor.ts";

/** One column: y = the softmax, within each sequence, of keys[i] · queries[i]. */
export function attentionWeights(graph: Graph, keys: Variable, queries: Variable, sequences: Sequences): Variable {
  const { arena, backend } = graph;
  check(keys.value.rows === sequences.rows, "attentionWeights");
  const y = arena.zeros(sequences.rows, 1);
  rows.rowDots(backend, y, keys.value, queries.value);
  const split = (values: Float32Array): Float32Array[] =>
    sequences.starts.map((start, i) => values.subarray(start, start + sequences.lengths[i]));
  for (const scores of split(y.floats)) {
    const max = scores.reduce((a, b) => Math.max(a, b));
    const total = scores.reduce((sum, score) => sum + Math.exp(score - max), 0);
    scores.set(scores.map((score) => Math.exp(score - max) / total));
  }
  return graph.result(y, (dy) => {
    // dScore = y · (dy − Σ y·dy), in place of dy.
    const weights = split(y.floats);
    for (const [i, d] of split(dy.floats).entries()) {
      const mean = d.reduce((sum, value, k) => sum + value * weights[i][k], 0);
      d.set(d.map((value, k) => weights[i][k] * (value - mean)));
    }
    if (keys.gradient) rows.scaleRows(backend, keys.gradient, queries.value, dy, true);
    if (queries.gradient) rows.scaleRows(backend, queries.gradient, keys.value, dy, true);
  });
}

/** y[i] = x[i] · scales[i] */
export function scaleRows(graph: Graph, x: Variable, scales: Variable): Variable {
  const y = graph.arena.tensor(x.value.rows, x.value.cols);
  rows.scaleRows(graph.backend, y, x.value, scales.value);
  return graph.result(y, (dy) => {
    if (x.gradient) rows.scaleRows(graph.backend, x.gradient, dy, scales.value, true);
    if (scales.gradient) rows.rowDots(graph.backend, scales.gradient, dy, x.value);
  });
}
