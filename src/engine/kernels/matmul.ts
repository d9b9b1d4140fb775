import type { Backend } from "../backend.ts";
import { check, type Tensor } from "../tensor.ts";

/** The widest PANEL in kernels/matmul.c. */
const MAX_PANEL = 32;
const LAYOUT = { plain: 0, transposed: 1, packed: 2 };

export const paddedWidth = (cols: number): number => Math.ceil(cols / MAX_PANEL) * MAX_PANEL;

/** A (rows, cols) right operand in the order that the kernel reads it, for use in many products. */
export class Packed {
  readonly storage: Tensor;

  constructor(
    backend: Backend,
    readonly rows: number,
    readonly cols: number,
  ) {
    this.storage = backend.allocate(rows, paddedWidth(cols));
  }
}

export function pack(backend: Backend, packed: Packed, b: Tensor, transposed = false): void {
  check(transposed ? b.hasShape(packed.cols, packed.rows) : b.hasShape(packed.rows, packed.cols), "pack");
  backend.run("pack", [packed.storage, b, transposed], b.rows * b.cols);
}

export interface MatmulOptions {
  transposeA?: boolean;
  transposeB?: boolean;
  /** Add to `c` instead of replacing it. The bias is then left out. */
  accumulate?: boolean;
  bias?: Tensor;
  /** Both operands are the back end's pairs. Whole numbers need a scale for each row of `c`, and for each column. */
  pairs?: readonly [rowScales?: Tensor, columnScales?: Tensor];
}

/** c = a·b + bias */
export function matmul(backend: Backend, c: Tensor, a: Tensor, b: Tensor | Packed, options: MatmulOptions = {}): void {
  const { transposeA = false, transposeB = false, accumulate = false, bias, pairs } = options;
  const depth = transposeA ? a.rows : a.cols;
  const isPacked = b instanceof Packed;
  check(depth > 0 && (transposeA ? a.cols : a.rows) === c.rows, "matmul's left operand");
  check(
    transposeB ? !isPacked && b.hasShape(c.cols, depth) : b.rows === depth && b.cols === c.cols,
    "matmul's right operand",
  );
  check(bias?.hasShape(1, c.cols) ?? true, "matmul's bias");
  const [rowScales, columnScales] = pairs ?? [];
  const isScaled = rowScales?.hasShape(c.rows, 1) && columnScales?.hasShape(c.cols, 1);
  check(!pairs || backend.pairs === (isScaled ? "int16" : !rowScales && !columnScales && "bf16"), "matmul in pairs");
  const aLayout = transposeA ? LAYOUT.transposed : LAYOUT.plain;
  const bLayout = isPacked ? LAYOUT.packed : transposeB ? LAYOUT.transposed : LAYOUT.plain;
  const cycles = (Math.max(c.rows, 4) * c.cols * depth) / 16;
  const operands = [c, a, isPacked ? b.storage : b, bias];
  backend.run(
    "matmul",
    [...operands, aLayout, bLayout, accumulate, pairs !== undefined, rowScales, columnScales],
    cycles,
  );
}
