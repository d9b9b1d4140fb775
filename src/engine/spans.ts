// The differentiable operations on listed spans. In each, y is the result and dy its gradient.
import type { Graph, Variable } from "./graph.ts";
import * as kernels from "./kernels/spans.ts";
import { probabilities } from "./operations.ts";
import type { Parameter } from "./parameter.ts";

/** With x = [S, E, A, B, P], rows i to j give relu(S[i] + E[j] + A[i]·B[j] + max(P[i…j]) + lengths[j − i]). */
export function spanVectors(graph: Graph, spans: kernels.SpanList, x: Variable, lengths: Parameter): Variable {
  const { arena, backend } = graph;
  const values = { hidden: arena.tensor(spans.count, lengths.value.cols), x: x.value, lengths: lengths.value };
  kernels.spanVectors(backend, spans, values);
  return graph.result(values.hidden, (dy) => {
    const dx = x.gradient ?? arena.tensor(x.value.rows, x.value.cols);
    kernels.spanVectors(backend, spans, values, { hidden: dy, x: dx, lengths: lengths.touch() });
  });
}

/** For each span, a block for each place: the sum of x over the spans of its sentence that lie there. */
export function neighbourSums(graph: Graph, spans: kernels.SpanList, x: Variable): Variable {
  const { arena, backend } = graph;
  const y = arena.zeros(spans.count, kernels.NEIGHBOUR_PLACES * x.value.cols);
  kernels.neighbourSums(backend, spans, y, x.value);
  const dx = x.gradient;
  return graph.result(y, dx && ((dy) => kernels.neighbourSums(backend, spans, dy, dx, true)));
}

/** One column: y = 1 − softmax(logits)[0] − floor, by how much the other classes' probability exceeds the floor. */
export function excessProbability(graph: Graph, logits: Variable, floor: number): Variable {
  const { rows, cols } = logits.value;
  const y = graph.arena.tensor(rows, 1);
  const table = probabilities(graph, logits);
  const excess = y.floats;
  for (let row = 0; row < rows; row++) excess[row] = 1 - table[row * cols] - floor;
  const { gradient } = logits;
  if (!gradient) return { value: y };
  // Growing WebAssembly memory would detach a view.
  const kept = table.slice();
  return graph.result(y, (dy) => {
    const [dx, d] = [gradient.floats, dy.floats];
    for (let row = 0; row < rows; row++) {
      const slope = d[row] * kept[row * cols];
      for (let col = 0; col < cols; col++) dx[row * gradient.stride + col] += slope * kept[row * cols + col];
      dx[row * gradient.stride] -= slope;
    }
  });
}
