import type { Arena } from "./arena.ts";
import type { Backend } from "./backend.ts";
import { PackedBf16 } from "./kernels/bf16.ts";
import { Packed } from "./kernels/matmul.ts";
import { type Bits, fillOperand, newOperand, type Operand } from "./operand.ts";
import type { Random } from "./random.ts";
import type { Tensor } from "./tensor.ts";

/** Fills a new parameter, which starts as zeros. */
export type Initializer = (values: Float32Array, random: Random) => void;

/** What the rows or columns stand for, where that depends on the labels: a later model finds them by name. */
export type Names = () => {
  rows?: readonly string[];
  cols?: readonly string[];
  /** The column from which one with a new name starts. Without it, that one starts at random. */
  newColsFrom?: string;
};

/** Gives a layer its parameters: new ones for training, or those of a saved model. */
export interface ParameterSource {
  readonly backend: Backend;
  parameter(name: string, rows: number, cols: number, initialize?: Initializer, names?: Names): Parameter;
}

/** Weights that training changes. */
export class Parameter {
  readonly value: Tensor;
  /** What has gained gradient since the last update: nothing, some rows of a lookup table, or all. */
  touched: Set<number> | "all" | undefined;
  /** Only in a pretrained encoder, which has a learning rate of its own: the multiple of that at which it learns. */
  tuningRate: number | undefined;
  /** The precision of its products when predicting. */
  bits: Bits = 32;
  names: Names | undefined;
  /** Counts the changes of `value`. */
  version = 0;
  private gradientTensor: Tensor | undefined;
  private readonly operands = new Map<string, { operand: unknown; version: number }>();

  constructor(
    private readonly backend: Backend,
    rows: number,
    cols: number,
    values?: Float32Array,
  ) {
    this.value = values ? backend.holding(values, rows, cols) : backend.allocate(rows, cols);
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

  /** Some rows of the weights, packed at `bits` precision for the products of prediction. */
  operand(firstRow = 0, rows = this.value.rows): Operand {
    const make = (): Operand => newOperand(this.backend, rows, this.value.cols, this.bits);
    return this.prepared(`${firstRow} ${rows} ${this.bits}`, make, (operand) =>
      fillOperand(this.backend, operand, this.value.sliceRows(firstRow, rows)),
    );
  }

  /** The weights packed for a product in float32. */
  packed(transposed = false): Packed {
    const { rows, cols } = this.value;
    const make = (): Packed =>
      transposed ? new Packed(this.backend, cols, rows) : new Packed(this.backend, rows, cols);
    return this.prepared(String(transposed), make, (packed) =>
      fillOperand(this.backend, packed, this.value, transposed),
    );
  }

  /** The weights packed for a recurrent layer in training: in bfloat16 where mixed precision uses that. */
  forTraining(arena: Arena, transposed = false): Packed | PackedBf16 {
    if (!this.backend.mixedPrecision || this.backend.pairs !== "bf16") return this.packed(transposed);
    const { rows, cols } = this.value;
    const make = (): PackedBf16 => new PackedBf16(this.backend, transposed ? cols : rows, transposed ? rows : cols);
    return this.prepared(`bf16 ${transposed}`, make, (packed) => packed.fill(arena, this.value, transposed));
  }

  /** Caches a packed form of the weights under `key`, and fills it again only after they change. */
  private prepared<T>(key: string, make: () => T, fill: (operand: T) => void): T {
    const entry = this.operands.get(key) ?? { operand: make(), version: -1 };
    if (entry.version !== this.version) {
      fill(entry.operand as T);
      this.operands.set(key, { ...entry, version: this.version });
    }
    return entry.operand as T;
  }
}
