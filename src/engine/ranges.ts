import type { Arena } from "./arena.ts";
import type { Graph, Variable } from "./graph.ts";
import type { Sequences } from "./indices.ts";
import type { Parameter } from "./parameter.ts";
import { check, type Tensor } from "./tensor.ts";

/** As in kernels/ranges.c. */
const MAX_RANGE_LENGTH = 512;
/** `rangeFeatures` reads this many blocks of columns. */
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

/** With x = [S, E, A, B, P], rows i to j give relu(S[i] + E[j] + A[i]·B[j] + max(P[i], …, P[j]) + lengths[j − i]). */
export function rangeFeatures(graph: Graph, x: Variable, lengths: Parameter, ranges: Ranges): Variable {
  const { rows, cols: size } = lengths.value;
  check(x.value.hasShape(ranges.tensor.rows, RANGE_BLOCKS * size) && rows === ranges.maxLength, "rangeFeatures");
  const y = graph.arena.tensor(ranges.count, size);
  const args = [y, x.value, lengths.value, ranges.tensor];
  graph.backend.run("ranges", args, ranges.count * size);
  return graph.result(y, (dy) => {
    const dx = x.gradient ?? graph.arena.tensor(x.value.rows, x.value.cols);
    check(dx.hasShape(x.value.rows, x.value.cols), "rangeFeatures' gradient");
    graph.backend.run("ranges_backward", [...args, dy, dx, lengths.touch()], 2 * ranges.count * size);
  });
}
