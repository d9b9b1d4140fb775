// One table drives three checks: each back end against the oracle and gradients against finite differences
// (test/engine/operations.test.ts), and speed (tools/bench/kernels.ts).
import { attentionWeights, scaleRows } from "../../src/engine/attention.ts";
import { gradientCheckpoint } from "../../src/engine/gradient-checkpoint.ts";
import type { Graph, Variable } from "../../src/engine/graph.ts";
import { LabelGraph } from "../../src/engine/kernels/crf.ts";
import { type ListedSpan, SPAN_BLOCKS, SpanList } from "../../src/engine/kernels/spans.ts";
import { ACTIVATIONS, type Activation } from "../../src/engine/kernels/transformer.ts";
import * as losses from "../../src/engine/losses.ts";
import { mixLayers, pool } from "../../src/engine/mixing.ts";
import * as operations from "../../src/engine/operations.ts";
import type { Parameter } from "../../src/engine/parameter.ts";
import { excessProbability, neighbourSums, spanVectors } from "../../src/engine/spans.ts";
import * as transformer from "../../src/engine/transformer.ts";
import { Crf } from "../../src/layers/crf.ts";
import * as oracle from "./oracle.ts";
import { type Rows, range, sum } from "./oracle.ts";

export interface Operation {
  name: string;
  /** Of each input. */
  shapes: [rows: number, cols: number][];
  /** Inputs come as parameters, and `use` gives one as a variable. A loss gives a number. */
  run(graph: Graph, inputs: Parameter[], use: (input: Parameter) => Variable): Variable | number;
  oracle(inputs: Rows[]): Rows | number;
  /** Of the forward pass, where products dominate. */
  flops?: number;
}

function linear(rows: number, depths: number[], cols: number): Operation {
  return {
    name: `linear ${rows} × ${depths.join("+")} × ${cols}`,
    shapes: [[sum(depths), cols], [1, cols], ...depths.map((depth): [number, number] => [rows, depth])],
    run: (graph, [weight, bias, ...inputs], use) => operations.linear(graph, inputs.map(use), weight, bias),
    oracle: ([weight, [bias], ...inputs]) => oracle.linear(inputs, weight, bias),
    flops: 2 * rows * sum(depths) * cols,
  };
}

function recurrence(cell: "lstm" | "gru", directions: number, units: number, lengths: number[]): Operation {
  const gateCols = (cell === "lstm" ? 4 : 3) * units;
  return {
    name: `${cell} of ${directions} × ${units} units, ${lengths.length} sequences, ${sum(lengths)} rows`,
    shapes: [
      [sum(lengths), directions * gateCols],
      ...range(directions).map((): [number, number] => [units, gateCols]),
    ],
    run: (graph, [inputs, ...weights], use) =>
      operations.recur(graph, cell, use(inputs), weights, graph.sequences(lengths)),
    oracle: ([inputs, ...weights]) => oracle.recur(cell, inputs, weights, lengths),
    flops: 2 * sum(lengths) * directions * units * gateCols,
  };
}

/** They repeat, and include −1. */
const picksOf = (count: number, rows: number) => range(count).map((i) => ((i * i + 3 * i) % (rows + 1)) - 1);

function lookup(count: number, rows: number, cols: number): Operation {
  const picks = picksOf(count, rows);
  return {
    name: `lookup of ${count} in ${rows} × ${cols}`,
    shapes: [[rows, cols]],
    run: (graph, [table]) => operations.lookup(graph, table, picks),
    oracle: ([table]) => oracle.gather(table, picks),
  };
}

function gather(count: number, rows: number, cols: number): Operation {
  const [first, second] = [picksOf(count, rows), picksOf(count, rows).reverse()];
  return {
    name: `gather of ${count} from two ${rows} × ${cols}`,
    shapes: [
      [rows, cols],
      [rows, cols + 3],
    ],
    run: (graph, [a, b], use) =>
      operations.gather(graph, [use(a), first], [operations.columns(use(b), 2, cols), second]),
    oracle: ([a, b]) =>
      oracle.add(
        oracle.gather(a, first),
        oracle.gather(
          b.map((row) => row.slice(2, -1)),
          second,
        ),
      ),
  };
}

function crossEntropy(rows: number, cols: number): Operation {
  const targets = range(rows).map((row) => (7 * row) % cols);
  return {
    name: `cross-entropy ${rows} × ${cols}`,
    shapes: [[rows, cols]],
    run: (graph, [logits], use) => losses.crossEntropy(graph, use(logits), targets),
    oracle: ([logits]) => oracle.crossEntropy(logits, targets),
  };
}

function softCrossEntropy(rows: number, cols: number): Operation {
  const shares = range(rows).map((row) => ({ row, column: 1 + (row % (cols - 1)), share: 0.3 }));
  const fill = (value: number) => range(rows).map(() => value);
  return {
    name: `cross-entropy of soft targets ${rows} × ${cols}`,
    shapes: [[rows, cols]],
    run: (graph, [logits], use) => losses.crossEntropy(graph, use(logits), fill(0), shares),
    oracle: ([logits]) =>
      0.7 * oracle.crossEntropy(logits, fill(0)) +
      0.3 *
        oracle.crossEntropy(
          logits,
          shares.map(({ column }) => column),
        ),
  };
}

function hinge(rows: number, cols: number): Operation {
  const targets = range(rows).map((row) => row % cols);
  return {
    name: `ranking hinge ${rows} × ${cols}`,
    shapes: [[rows, cols]],
    run: (_, [logits], use) => losses.rankingHinge(use(logits), targets, 0.2),
    oracle: ([logits]) => oracle.rankingHinge(logits, targets, 0.2),
  };
}

function sigmoid(rows: number, cols: number): Operation {
  return {
    name: `sigmoid ${rows} × ${cols}, reshaped`,
    shapes: [[rows, cols]],
    run: (graph, [x], use) => operations.sigmoid(graph, operations.reshape(use(x), 2)),
    oracle: ([x]) => oracle.split(x.flat().map(oracle.sigmoid), Array((rows * cols) / 2).fill(2)),
  };
}

function attention(cols: number, lengths: number[]): Operation {
  return {
    name: `attention over ${sum(lengths)} × ${cols}`,
    shapes: range(3).map(() => [sum(lengths), cols]),
    run: (graph, [keys, queries, x], use) =>
      scaleRows(graph, use(x), attentionWeights(graph, use(keys), use(queries), graph.sequences(lengths))),
    oracle: ([keys, queries, x]) => oracle.attend(keys, queries, x, lengths),
  };
}

/** Every span of up to `maxLength` rows of each sequence, by first row and then by length. */
function allSpans(lengths: number[], maxLength: number): ListedSpan[][] {
  return lengths.map((length, at) =>
    range(length).flatMap((start) =>
      range(Math.min(maxLength, length - start)).map((k) => ({
        start,
        end: start + k + 1,
        row: sum(lengths.slice(0, at)) + start,
      })),
    ),
  );
}

function spans(size: number, maxLength: number, lengths: number[]): Operation {
  const listed = allSpans(lengths, maxLength);
  return {
    name: `vectors of spans of up to ${maxLength} in ${sum(lengths)} × ${size}`,
    shapes: [
      [sum(lengths), SPAN_BLOCKS * size],
      [maxLength, size],
    ],
    run: (graph, [x, byLength], use) => spanVectors(graph, new SpanList(graph.arena, listed), use(x), byLength),
    oracle: ([x, byLength]) => oracle.split(x, lengths).flatMap((rows) => oracle.spanFeatures(rows, byLength)),
  };
}

function neighbours(size: number, maxLength: number, lengths: number[]): Operation {
  const listed = allSpans(lengths, maxLength);
  const counts = listed.map(({ length }) => length);
  return {
    name: `sums of the neighbours of ${sum(counts)} × ${size}`,
    shapes: [[sum(counts), size]],
    run: (graph, [x], use) => neighbourSums(graph, new SpanList(graph.arena, listed), use(x)),
    oracle: ([x]) => oracle.split(x, counts).flatMap((rows, at) => oracle.neighbourSums(rows, listed[at])),
  };
}

function excess(rows: number, cols: number): Operation {
  return {
    name: `excess probability ${rows} × ${cols}`,
    shapes: [[rows, cols]],
    run: (graph, [x], use) => excessProbability(graph, use(x), 0.1),
    oracle: ([x]) => x.map((row) => [sum(row.slice(1).map(Math.exp)) / sum(row.map(Math.exp)) - 0.1]),
  };
}

function layerNorm(rows: number, cols: number): Operation {
  return {
    name: `layer norm ${rows} × ${cols}`,
    shapes: [
      [rows, cols],
      [rows, cols],
      [1, cols],
      [1, cols],
    ],
    run: (graph, [x, residual, gain, bias], use) =>
      transformer.layerNorm(graph, [use(x), use(residual)], { gain: use(gain), bias: use(bias), epsilon: 0.01 }),
    oracle: ([x, residual, [gain], [bias]]) => oracle.layerNorm(oracle.add(x, residual), gain, bias, 0.01),
  };
}

function bareLayerNorm(rows: number, cols: number): Operation {
  return {
    name: `layer norm ${rows} × ${cols}, added to its input`,
    shapes: [
      [rows, cols],
      [1, cols],
      [1, cols],
    ],
    run(graph, [x, gain, bias], use) {
      const normalized = transformer.layerNorm(graph, [use(x)], { gain: use(gain), bias: use(bias), epsilon: 0.01 });
      return operations.add(graph, use(x), normalized);
    },
    oracle: ([x, [gain], [bias]]) => oracle.add(x, oracle.layerNorm(x, gain, bias, 0.01)),
  };
}

/** After a product, which spreads the values over about ±5, and with scratch taken back in between. */
function activation(kind: Activation, rows: number, cols: number, isGated = false): Operation {
  const f = oracle.ACTIVATIONS[kind];
  return {
    name: `checkpointed ${isGated ? "gated " : ""}${kind} ${rows} × ${cols}`,
    shapes: [
      [rows, 300],
      [300, isGated ? 2 * cols : cols],
    ],
    run: (graph, [x, weight], use) =>
      gradientCheckpoint(graph, rows, cols, (own) =>
        transformer.activate(own, operations.linear(own, [use(x)], weight), kind, isGated),
      ),
    oracle: ([x, weight]) =>
      oracle.product(x, weight).map((row) => range(cols).map((col) => f(row[col]) * (isGated ? row[cols + col] : 1))),
  };
}

function rotation(heads: number, size: number, lengths: number[]): Operation {
  const angleOf = (position: number, pair: number) => position / (1 + pair);
  return {
    name: `rotary positions of ${heads} × ${size}, ${sum(lengths)} rows`,
    shapes: [[sum(lengths), 3 * heads * size]],
    run(graph, [qkv], use) {
      const angles = graph.arena.tensor(Math.max(...lengths), size);
      const rowOf = (position: number) =>
        [Math.cos, Math.sin].flatMap((f) => range(size / 2).map((pair) => f(angleOf(position, pair))));
      angles.floats.set(range(angles.rows).flatMap(rowOf));
      return transformer.rotate(graph, use(qkv), graph.sequences(lengths), angles);
    },
    oracle: ([qkv]) => oracle.split(qkv, lengths).flatMap((rows) => oracle.rotate(rows, size, angleOf)),
  };
}

function selfAttention(heads: number, size: number, lengths: number[], reach?: number): Operation {
  const seen = (length: number) => Math.min(length, 2 * (reach ?? length) + 1);
  return {
    name: `self-attention of ${heads} × ${size}, ${sum(lengths)} rows${reach === undefined ? "" : `, within ${reach}`}`,
    shapes: [[sum(lengths), 3 * heads * size]],
    run: (graph, [qkv], use) =>
      transformer.selfAttention(graph, use(qkv), graph.sequences(lengths), { heads, reach, dropout: 0 }),
    oracle: ([qkv]) => oracle.split(qkv, lengths).flatMap((rows) => oracle.selfAttention(rows, heads, { reach })),
    flops: 4 * heads * size * sum(lengths.map((length) => length * seen(length))),
  };
}

/** Near distances skip buckets, farther ones share them, and the farthest all have the outermost. */
function relativeAttention(heads: number, size: number, lengths: number[], span: number, roles: string[]): Operation {
  const bucketOf = (distance: number) =>
    span - Math.sign(distance) * Math.min(span, Math.round((span / 9) * Math.sqrt(Math.abs(distance))));
  const [longest, terms] = [Math.max(...lengths), 1 + roles.length];
  const buckets = Int32Array.from(range(2 * longest - 1), (at) => bucketOf(at + 1 - longest));
  const byRole = <T>(tables: T[]) => Object.fromEntries(roles.map((role, at) => [role, tables[at]]));
  return {
    name: `self-attention of ${heads} × ${size}, ${sum(lengths)} rows, with the positions' ${roles.join(" and ")}`,
    shapes: [[sum(lengths), 3 * heads * size], ...roles.map((): [number, number] => [2 * span + 1, heads * size])],
    run(graph, [qkv, ...tables], use) {
      const options = { heads, terms, dropout: 0, positions: { buckets, ...byRole(tables.map(use)) } };
      return transformer.selfAttention(graph, use(qkv), graph.sequences(lengths), options);
    },
    oracle: ([qkv, ...tables]) =>
      oracle
        .split(qkv, lengths)
        .flatMap((rows) => oracle.selfAttention(rows, heads, { terms, positions: { bucketOf, ...byRole(tables) } })),
  };
}

function pooling(rows: number, count: number, cols: number): Operation {
  const [owners, weights] = [picksOf(rows, count), range(count).map((owner) => 1 / (1 + owner))];
  const shares = weights.map((weight, owner) => owners.map((each) => (each === owner ? weight : 0)));
  return {
    name: `pooling of two ${rows} × ${cols}`,
    shapes: range(2).map(() => [rows, cols]),
    run: (graph, xs, use) => pool(graph, xs.map(use), owners, weights),
    oracle: ([a, b]) => oracle.product(shares, oracle.add(a, b)),
  };
}

function mix(rows: number, size: number): Operation {
  const frozen = range(rows).map((row) => range(3 * size).map((col) => Math.sin(row + 7 * col)));
  return {
    name: `mix of 3 layers of ${rows} × ${size}`,
    shapes: [[1, 3]],
    run(graph, [s], use) {
      const x = graph.arena.tensor(rows, 3 * size);
      x.floats.set(frozen.flat());
      return mixLayers(graph, x, use(s), 3.35);
    },
    oracle: ([[s]]) =>
      frozen.map((row) =>
        oracle.product([oracle.softmax(s)], oracle.split(row, [size, size, size]))[0].map((y) => 3.35 * y),
      ),
  };
}

/** The edge label, O, each type's B and U, and then each type's I and L. */
export function bilouJunctions(types: number): oracle.Junctions {
  const kinds = range(types).map((type) => type + 1);
  return [
    ...[0, 0, ...kinds.flatMap((kind) => [kind, 0])].map((to) => ({ from: 0, to })),
    ...kinds.flatMap((kind) => [kind, 0].map((to) => ({ from: kind, to }))),
  ];
}

function crf(types: number, lengths: number[]): Operation {
  const labels = bilouJunctions(types);
  const pairs = sum(labels.map((a) => labels.filter((b) => a.to === b.from).length));
  const [O, B, U, I, L] = [1, 2, 3, 2 * types + 2, 2 * types + 3];
  const gold = lengths.map((length) => (length < 3 ? [U, O].slice(0, length) : [B, ...Array(length - 2).fill(I), L]));
  return {
    name: `crf of ${labels.length} labels, ${sum(lengths)} rows`,
    shapes: [
      [sum(lengths), labels.length],
      [1, pairs],
    ],
    run(graph, [emissions, transitions], use) {
      const { backend } = graph;
      const layer = new Crf({ backend, parameter: () => transitions }, "crf", new LabelGraph(backend, labels));
      return layer.loss(graph, use(emissions), graph.sequences(lengths), gold.flat());
    },
    oracle: ([emissions, [transitions]]) =>
      sum(oracle.split(emissions, lengths).map((rows, i) => oracle.crfLoss(labels, rows, transitions, gold[i]))),
  };
}

/** Sizes that leave part-filled vectors, tiles and blocks, and that are large enough to be shared between threads. */
export const CHECKED: Operation[] = [
  linear(1, [1], 1),
  linear(7, [5, 13], 37),
  linear(53, [300], 70),
  linear(270, [9], 270),
  recurrence("lstm", 2, 19, [3, 1, 7, 7, 2]),
  recurrence("lstm", 1, 40, [9, 4, 12, 1, 6, 5, 8]),
  recurrence("gru", 2, 35, [4, 11, 1, 6, 6, 2, 9, 3, 5]),
  recurrence("gru", 1, 3, [5]),
  lookup(40, 9, 21),
  gather(300, 17, 190),
  crossEntropy(5, 3),
  crossEntropy(150, 67),
  softCrossEntropy(9, 6),
  hinge(12, 5),
  sigmoid(5, 6),
  attention(37, [4, 1, 9]),
  spans(5, 1, [3]),
  spans(70, 12, [30, 1, 9]),
  spans(9, 3, [2, 5, 1, 1, 4, 3, 2, 6, 1, 3]),
  neighbours(3, 1, [1]),
  neighbours(37, 5, [9, 1, 4]),
  excess(7, 4),
  layerNorm(3, 5),
  layerNorm(200, 131),
  bareLayerNorm(4, 19),
  ...ACTIVATIONS.map((kind) => activation(kind, 9, 37)),
  activation("gelu", 5, 21, true),
  rotation(2, 2, [1, 3]),
  rotation(3, 38, [7, 60, 2]),
  selfAttention(1, 3, [1, 4]),
  selfAttention(3, 20, [5, 101, 17]),
  selfAttention(2, 5, [140, 6, 7], 5),
  selfAttention(1, 4, [135], 40),
  relativeAttention(2, 7, [3, 131, 1, 34], 40, ["queries", "keys"]),
  relativeAttention(1, 3, [9], 2, ["queries"]),
  relativeAttention(4, 2, [30, 33], 17, ["keys"]),
  pooling(30, 7, 21),
  mix(5, 19),
  crf(1, [1, 5, 2]),
  crf(4, [3, 1, 2]),
];

const sentences = (count: number) => range(count).map((i) => 26 + (i % 5));

/** The sizes of a training step of the paper's models, and the thin products of recurrent steps. */
export const TIMED: Operation[] = [
  ...[1, 2, 4, 8, 16, 32].map((rows) => linear(rows, [256], 1024)),
  linear(224, [812], 2048),
  linear(1024, [1024], 1024),
  recurrence("lstm", 2, 256, sentences(8)),
  recurrence("lstm", 1, 256, sentences(8)),
  recurrence(
    "gru",
    2,
    128,
    range(130).map((i) => 1 + (i % 11)),
  ),
  lookup(224, 20_000, 256),
  gather(500, 224, 1024),
  crossEntropy(500, 22),
  crf(50, sentences(8)),
  spans(128, 4, sentences(8)),
  attention(600, sentences(32)),
  layerNorm(512, 768),
  selfAttention(12, 64, [256, 256]),
  selfAttention(12, 64, [512], 64),
  relativeAttention(12, 64, [256, 256], 128, ["queries", "keys"]),
];
