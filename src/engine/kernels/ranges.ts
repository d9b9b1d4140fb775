import type { Arena } from "../arena.ts";
import type { Backend } from "../backend.ts";
import type { Sequences } from "../indices.ts";
import { check, type Tensor } from "../tensor.ts";
import { operandFields, type Quantized, scratchWidth } from "./integers.ts";
import type { Packed } from "./matmul.ts";

/** As in kernels/ranges.c. */
const MAX_RANGE_LENGTH = 512;
/** More than rounding can move log odds by. */
const ODDS_SLACK = 1e-3;
/** The kernel reads this many blocks of columns. */
export const RANGE_BLOCKS = 5;

/** Numbers every range of up to `maxLength` rows within a sequence: by first row, then by length. */
export class Ranges {
  readonly count: number = 0;
  /** For each row: the number of the first range that begins there, and how many do. */
  readonly tensor: Tensor;
  private readonly starts: number[] = [];

  constructor(
    arena: Arena,
    sequences: Sequences,
    readonly maxLength: number,
  ) {
    check(Number.isInteger(maxLength) && maxLength >= 1 && maxLength <= MAX_RANGE_LENGTH, "a range's length");
    for (const length of sequences.lengths) {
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

export interface RangeTensors {
  /** (ranges, size) */
  out: Tensor;
  /** (rows, RANGE_BLOCKS · size) */
  x: Tensor;
  /** (maxLength, size) */
  lengths: Tensor;
}

/** Fills `values.out`. Given `gradients`, it instead carries that of `out` back to the other two. */
export function runRanges(backend: Backend, ranges: Ranges, values: RangeTensors, gradients?: RangeTensors): void {
  const size = values.out.cols;
  const args = (gradients ? [values, gradients] : [values]).flatMap(({ out, x, lengths }) => {
    check(out.hasShape(ranges.count, size) && lengths.hasShape(ranges.maxLength, size), "ranges");
    check(x.hasShape(ranges.tensor.rows, RANGE_BLOCKS * size), "the rows of ranges");
    return [out, x, lengths];
  });
  backend.run(gradients ? "ranges_backward" : "ranges", args.toSpliced(3, 0, ranges.tensor), ranges.count * size);
}

export interface Classifier {
  /** (size, classes) */
  weights: Packed | Quantized;
  bias: Tensor;
}

export interface LikelyRanges {
  /** For each row: no longer range that begins there is likely. */
  longest: Int32Array;
  /** (ranges, classes): the softmax of each range that is within `longest`. */
  probabilities: Float32Array;
}

/** Finds the ranges whose classes other than the first may have a probability above `floor` between them. */
export function likelyRanges(
  arena: Arena,
  ranges: Ranges,
  { x, lengths }: Omit<RangeTensors, "out">,
  { weights, bias }: Classifier,
  floor: number,
): LikelyRanges {
  const [size, classes] = [weights.rows, weights.cols];
  check(lengths.hasShape(ranges.maxLength, size) && classes > 1 && bias.hasShape(1, classes), "likelyRanges");
  check(x.hasShape(ranges.tensor.rows, RANGE_BLOCKS * size), "the rows of ranges");
  const [out, longest] = [arena.tensor(ranges.count, classes), arena.tensor(x.rows, 1)];
  const scratch = arena.tensor(arena.backend.threads * ranges.maxLength, size + scratchWidth(size));
  const odds = Math.log(floor / (1 - floor)) - ODDS_SLACK;
  const args = [out, x, lengths, ranges.tensor, ...operandFields(weights), bias, longest, scratch, odds];
  arena.backend.run("likely_ranges", args, ranges.count * size);
  return { longest: longest.ints, probabilities: out.floats };
}
