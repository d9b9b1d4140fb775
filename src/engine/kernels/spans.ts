import type { Arena } from "../arena.ts";
import type { Backend } from "../backend.ts";
import { check, type Tensor } from "../tensor.ts";
import type { Packed } from "./matmul.ts";
import { operandFields, type Quantized, scratchWidth } from "./quantized.ts";

/** A margin on log odds that is larger than any rounding error, so that no likely span is pruned. */
const ODDS_SLACK = 1e-3;
/** The kernels read this many blocks of columns. */
export const SPAN_BLOCKS = 5;
/** The ways in which a span can lie beside, across, in or around another, as in kernels/spans.c. */
export const NEIGHBOUR_PLACES = 10;
const LIST_COLUMNS = 5;

/** Numbers every span of up to `maxLength` rows within runs of these lengths: by first row, then by length. */
export class SpanGrid {
  readonly count: number = 0;
  /** For each row: the number of the first span that begins there, and how many do. */
  readonly tensor: Tensor;
  private readonly starts: number[] = [];

  constructor(
    arena: Arena,
    runs: readonly number[],
    readonly maxLength: number,
  ) {
    check(
      [maxLength, ...runs].every((length) => Number.isInteger(length) && length >= 1),
      "a span's length",
    );
    for (const length of runs) {
      for (let left = length; left > 0; left--) {
        this.starts.push(this.count, Math.min(left, maxLength));
        this.count += Math.min(left, maxLength);
      }
    }
    this.tensor = arena.integers(this.starts, 2);
  }

  numberOf(row: number, length: number): number {
    return this.starts[2 * row] + length - 1;
  }
}

/** Tokens from `start` up to `end` of a sentence, the first of which has this row of the span kernels' input. */
export interface ListedSpan {
  start: number;
  end: number;
  row: number;
}

/** Some spans of each sentence, one sentence after another. */
export class SpanList {
  readonly tensor: Tensor;
  /** The rows and the greatest length that its spans reach. */
  readonly rows: number = 0;
  readonly longest: number = 0;

  constructor(arena: Arena, sentences: readonly (readonly ListedSpan[])[]) {
    this.tensor = arena.tensor(
      sentences.reduce((sum, { length }) => sum + length, 0),
      LIST_COLUMNS,
    );
    const { ints } = this.tensor;
    let [at, from] = [0, 0];
    for (const spans of sentences) {
      for (const { start, end, row } of spans) {
        ints[at] = row;
        ints[at + 1] = end - start;
        ints[at + 2] = start;
        ints[at + 3] = from;
        ints[at + 4] = from + spans.length;
        check(ints[at] >= 0 && ints[at + 1] > 0, "a listed span");
        this.rows = Math.max(this.rows, ints[at] + ints[at + 1]);
        this.longest = Math.max(this.longest, ints[at + 1]);
        at += LIST_COLUMNS;
      }
      from += spans.length;
    }
  }

  get count(): number {
    return this.tensor.rows;
  }
}

export interface SpanInputs {
  /** (rows, SPAN_BLOCKS · size) */
  x: Tensor;
  /** (maxLength, size) */
  lengths: Tensor;
}

export interface Classifier {
  /** (size, classes) */
  weights: Packed | Quantized;
  bias: Tensor;
}

export interface LikelySpans {
  /** For each row: no longer span that begins there is likely. */
  longest: Int32Array;
  /** (spans, classes): the softmax of each span that is within `longest`. */
  probabilities: Float32Array;
}

/** Finds the spans whose classes other than the first may have a probability above `floor` between them. */
export function likelySpans(
  arena: Arena,
  spans: SpanGrid,
  { x, lengths }: SpanInputs,
  { weights, bias }: Classifier,
  floor: number,
): LikelySpans {
  const size = lengths.cols;
  check(lengths.rows === spans.maxLength && x.hasShape(spans.tensor.rows, SPAN_BLOCKS * size), "the rows of spans");
  check(weights.rows === size && weights.cols > 1 && bias.hasShape(1, weights.cols), "the classifier of spans");
  const [table, longest] = [arena.tensor(spans.count, weights.cols), arena.tensor(x.rows, 1)];
  const scratch = arena.tensor(arena.backend.threads * spans.maxLength, size + scratchWidth(size));
  const odds = Math.log(floor / (1 - floor)) - ODDS_SLACK;
  const fields = [table, x, lengths, spans.tensor, scratch, ...operandFields(weights), bias, longest, odds];
  arena.backend.run("spans", fields, spans.count * size);
  return { longest: longest.ints, probabilities: table.floats };
}

/** Fills `hidden` with the spans' vectors. With `gradients`, it reads them, and adds to the gradients of the inputs. */
export function spanVectors(
  backend: Backend,
  spans: SpanList,
  { hidden, x, lengths }: SpanInputs & { hidden: Tensor },
  gradients?: SpanInputs & { hidden: Tensor },
): void {
  const size = lengths.cols;
  check(hidden.hasShape(spans.count, size) && x.cols === SPAN_BLOCKS * size, "the vectors of spans");
  check(spans.rows <= x.rows && spans.longest <= lengths.rows, "the rows of spans");
  const values = [hidden, x, lengths];
  const backward = gradients ? [gradients.hidden, gradients.x, gradients.lengths] : [];
  check(
    backward.every((gradient, at) => gradient.hasShape(values[at].rows, values[at].cols)),
    "the gradient of spans",
  );
  const kernel = gradients ? "span_vectors_backward" : "span_vectors";
  backend.run(kernel, [hidden, spans.tensor, x, lengths, ...backward], spans.count * size);
}

/** Adds each span's x to its neighbours' `sums`, in the block for its place. `isBackward` adds the other way. */
export function neighbourSums(backend: Backend, spans: SpanList, sums: Tensor, x: Tensor, isBackward = false): void {
  check(x.rows === spans.count && sums.hasShape(x.rows, NEIGHBOUR_PLACES * x.cols), "the sums of neighbours");
  backend.run("neighbour_sums", [sums, x, spans.tensor, isBackward], spans.count * sums.cols);
}
