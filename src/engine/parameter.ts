import type { Backend } from "./backend.ts";
import { Packed, pack } from "./kernels/matmul.ts";
import type { Random } from "./random.ts";
import type { Tensor } from "./tensor.ts";

/** Fills a new parameter, which starts as zeros. */
export type Initializer = (values: Float32Array, random: Random) => void;

/** Gives a layer its parameters: new ones for training, or those of a saved model. */
export interface ParameterSource {
  readonly backend: Backend;
  parameter(name: string, rows: number, cols: number, initialize?: Initializer): Parameter;
}

/** Weights that training changes. */
export class Parameter {
  readonly value: Tensor;
  /** What has gained gradient since the last update: nothing, some rows of a lookup table, or all. */
  touched: Set<number> | "all" | undefined;
  private gradientTensor: Tensor | undefined;
  private version = 0;
  private readonly packedBlocks = new Map<string, { packed: Packed; version: number }>();

  constructor(
    private readonly backend: Backend,
    rows: number,
    cols: number,
  ) {
    this.value = backend.allocate(rows, cols);
  }

  /** Allocated on first use, so a model that only tags has none. */
  get gradient(): Tensor {
    this.gradientTensor ??= this.backend.allocate(this.value.rows, this.value.cols);
    return this.gradientTensor;
  }

  /** The gradient, to add to. Naming the rows lets the optimiser pass over the others. */
  touch(rows?: Iterable<number>): Tensor {
    if (!rows) this.touched = "all";
    else if (this.touched !== "all") {
      this.touched ??= new Set();
      for (const row of rows) if (row >= 0) this.touched.add(row);
    }
    return this.gradient;
  }

  assign(values: Float32Array): void {
    this.value.floats.set(values);
    this.changed();
  }

  /** Must follow every write to `value`. */
  changed(): void {
    this.version++;
  }

  /** Some rows as a right operand, packed once for each change of the weights. */
  packed(firstRow = 0, rows = this.value.rows, transposed = false): Packed {
    const key = `${firstRow} ${rows} ${transposed}`;
    let block = this.packedBlocks.get(key);
    if (!block) {
      const { cols } = this.value;
      const packed = transposed ? new Packed(this.backend, cols, rows) : new Packed(this.backend, rows, cols);
      block = { packed, version: -1 };
      this.packedBlocks.set(key, block);
    }
    if (block.version !== this.version) {
      pack(this.backend, block.packed, this.value.sliceRows(firstRow, rows), transposed);
      block.version = this.version;
    }
    return block.packed;
  }
}
