import type { Arena } from "../arena.ts";
import type { Backend } from "../backend.ts";
import type { Sequences } from "../indices.ts";
import { check, type Tensor } from "../tensor.ts";

/** As in kernels/ranges.c. */
const MAX_RANGE_LENGTH = 512;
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

  longestFrom(row: number): number {
    return this.starts[2 * row + 1];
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
