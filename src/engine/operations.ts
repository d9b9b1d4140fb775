// Differentiable operations. In each, y is the result and dy its gradient.
import type { Graph, Variable } from "./graph.ts";
import type { Indices, Sequences } from "./indices.ts";
import { trainingMatmul } from "./kernels/mixed-precision.ts";
import * as recurrent from "./kernels/recurrent.ts";
import * as rows from "./kernels/rows.ts";
import { multiply } from "./operand.ts";
import type { Parameter } from "./parameter.ts";
import { check } from "./tensor.ts";

/** y = [x₁; x₂; …]·W + b. The inputs are never joined, so a frozen one costs nothing on the way back. */
export function linear(graph: Graph, inputs: readonly Variable[], weight: Parameter, bias?: Parameter): Variable {
  const { arena, backend } = graph;
  const y = arena.tensor(inputs[0].value.rows, weight.value.cols);
  let depth = 0;
  const blocks = inputs.map((x) => {
    depth += x.value.cols;
    return { x, first: depth - x.value.cols, count: x.value.cols };
  });
  check(depth === weight.value.rows, "a linear layer's inputs");
  for (const { x, first, count } of blocks) {
    const options = { accumulate: first > 0, bias: bias?.value };
    // Training changes the weights after one use, so keeping them packed would not pay.
    if (graph.isTraining()) trainingMatmul(arena, y, x.value, weight.value.sliceRows(first, count), options);
    else multiply(arena, y, x.value, weight.operand(first, count), options);
  }
  return graph.result(y, (dy) => {
    if (bias) rows.columnSums(backend, bias.touch(), dy);
    for (const { x, first, count } of blocks) {
      trainingMatmul(arena, weight.touch().sliceRows(first, count), x.value, dy, {
        transposeA: true,
        accumulate: true,
      });
      if (!x.gradient) continue;
      trainingMatmul(arena, x.gradient, dy, weight.value.sliceRows(first, count), {
        transposeB: true,
        accumulate: true,
      });
    }
  });
}

/** y[i] = table[ids[i]], or zeros for a negative id. Only those rows are updated. */
export function lookup(graph: Graph, table: Parameter, ids: readonly number[]): Variable {
  const indices = graph.indices(ids);
  const y = graph.arena.tensor(ids.length, table.value.cols);
  rows.gather(graph.backend, y, table.value, indices);
  return graph.result(y, (dy) => rows.scatterAdd(graph.backend, table.touch(ids), dy, indices));
}

/** y[i] = Σ x[picks[i]] over the given (x, picks). A negative pick adds nothing. */
export function gather(
  graph: Graph,
  ...terms: readonly (readonly [x: Variable, picks: ArrayLike<number>])[]
): Variable {
  const sources = terms.map(([x, picks]) => ({ x, indices: graph.indices(picks) }));
  const y = graph.arena.tensor(sources[0].indices.length, sources[0].x.value.cols);
  for (const [term, { x, indices }] of sources.entries()) rows.gather(graph.backend, y, x.value, indices, term > 0);
  if (!sources.some(({ x }) => x.gradient)) return { value: y };
  return graph.result(y, (dy) => {
    for (const { x, indices } of sources) if (x.gradient) rows.scatterAdd(graph.backend, x.gradient, dy, indices);
  });
}

/** y = a + b */
export function add(graph: Graph, a: Variable, b: Variable): Variable {
  const all = new Int32Array(a.value.rows);
  for (let row = 0; row < all.length; row++) all[row] = row;
  return gather(graph, [a, all], [b, all]);
}

/** A view of some columns: nothing is copied in either direction. */
export function columns(x: Variable, first: number, count: number): Variable {
  return { value: x.value.sliceColumns(first, count), gradient: x.gradient?.sliceColumns(first, count) };
}

/** A view of the same values in rows of `cols`. */
export function reshape(x: Variable, cols: number): Variable {
  return { value: x.value.reshape(cols), gradient: x.gradient?.reshape(cols) };
}

/** In training, zeroes a share `rate` of the values and scales the others up. */
export function dropout(graph: Graph, x: Variable, rate: number): Variable {
  if (!graph.isTraining() || rate === 0) return x;
  const mask = { rate, key: graph.random.uint32() };
  const y = graph.arena.tensor(x.value.rows, x.value.cols);
  rows.dropout(graph.backend, y, x.value, mask);
  const dx = x.gradient;
  return graph.result(y, dx && ((dy) => rows.dropout(graph.backend, dx, dy, mask, true)));
}

/** When predicting, a recurrence can read the rows `picks` of its inputs in place. */
export interface Projected extends Variable {
  readonly picks?: Indices;
}

/** Runs a cell over already projected inputs. With two `weights`, the second runs backwards: y = [h→; h←]. */
export function recur(
  graph: Graph,
  cell: recurrent.Cell,
  inputs: Projected,
  weights: readonly Parameter[],
  sequences: Sequences,
): Variable {
  const { arena } = graph;
  const { rows: units, cols: gateCols } = weights[0].value;
  const savedCols = recurrent.SAVED_WIDTH * units;
  const y = arena.tensor(sequences.rows, weights.length * units);
  const saved = graph.isTraining() ? arena.tensor(sequences.rows, weights.length * savedCols) : undefined;
  const packed = weights.map((weight) => (graph.isTraining() ? weight.forTraining(arena) : weight.operand()));
  const { value, picks } = inputs;
  recurrent.recur(arena, { cell, sequences, weights: packed, inputs: value, picks, outputs: y, saved });
  if (!saved) return { value: y };
  return graph.result(y, (dy) => {
    const dInputs = inputs.gradient ?? arena.tensor(inputs.value.rows, inputs.value.cols);
    const transposed = weights.map((weight) => weight.forTraining(arena, true));
    recurrent.recurBackward(arena, { cell, sequences, weights: transposed, inputs: dInputs, outputs: dy, saved });
    for (const [direction, weight] of weights.entries()) {
      // dW = Σₜ h[t − 1]ᵀ · d(h·W)[t], as one product over all steps.
      const previous = saved.sliceColumns((direction + 1) * savedCols - units, units);
      const dGates = saved.sliceColumns(direction * savedCols, gateCols);
      trainingMatmul(arena, weight.touch(), previous, dGates, { transposeA: true, accumulate: true });
    }
  });
}

/** For small matrices only: it runs in JavaScript. */
export function sigmoid(graph: Graph, x: Variable): Variable {
  check(x.value.stride === x.value.cols, "sigmoid");
  const y = graph.arena.tensor(x.value.rows, x.value.cols);
  y.floats.set(x.value.floats.map((value) => 1 / (1 + Math.exp(-value))));
  const { gradient } = x;
  if (!gradient) return { value: y };
  return graph.result(y, (dy) => {
    const [dx, d] = [gradient.floats, dy.floats];
    for (const [i, value] of y.floats.entries()) dx[i] += d[i] * value * (1 - value);
  });
}

/** Each row's softmax, to read at once. It has no gradient. */
export function probabilities(graph: Graph, logits: Variable): Float32Array {
  const y = graph.arena.tensor(logits.value.rows, logits.value.cols);
  rows.softmax(graph.backend, y, logits.value);
  return y.floats;
}
