import { isShared } from "./shared-memory.ts";
import { type Region, Tensor } from "./tensor.ts";

/** In the order of KERNELS in kernels/kernels.h. */
const KERNEL_NAMES = [
  "matmul",
  "pack",
  "gather",
  "scatter",
  "column_sums",
  "dropout",
  "exponential",
  "cross_entropy",
  "adam",
  "lstm_cell",
  "lstm_step",
  "recur",
  "recur_backward",
  "crf_forward",
  "crf_backward",
  "crf_viterbi",
  "spans",
  "span_vectors",
  "span_vectors_backward",
  "neighbour_sums",
  "clear",
  "softmax",
  "row_dots",
  "scale_rows",
  "layer_norm",
  "layer_norm_backward",
  "activate",
  "rotate",
  "self_attention",
  "widen",
  "quantize",
  "round_rows",
  "round_columns",
  "matmul_quantized",
  "to_bf16",
] as const;

type KernelName = (typeof KERNEL_NAMES)[number];
/** A field of the kernel's argument struct. `undefined` is an absent matrix. */
export type KernelArgument = Tensor | undefined | number | boolean;

/** What differs between the native addon and WebAssembly. */
export interface Host {
  readonly kind: "native" | "wasm";
  /** Such as "native (avx2)". */
  readonly description: string;
  /** The most threads that a kernel can run on. */
  readonly maxThreads: number;
  /** The quickest precision that leaves a model's results as they are. */
  readonly quickBits: 16 | 32;
  /** The 16-bit numbers that `matmul` can multiply in pairs, at up to twice the speed of float32. */
  readonly pairs?: "bf16" | "int16";
  /** Zeroed, and aligned to a cache line. */
  allocate(length: number): Region;
  /** Lets kernels read a shared array with no copy. Any other array could be detached while they read it. */
  adopt?(values: Float32Array): Region;
  call(kernel: number, argumentsAddress: number, parts: number): void;
}

const KERNEL_NUMBERS = Object.fromEntries(KERNEL_NAMES.map((name, number) => [name, number]));
const FRAME_LENGTH = 128;
/** Less work than this is not worth handing to another thread. */
const CYCLES_PER_PART = 12_000;

/** Runs kernels for one model. Its memory goes when the last reference to it and its tensors does. */
export class Backend {
  private readonly frame: Region;
  private view: DataView;
  /** Whether training rounds the operands of its large products to `pairs`. Weights and gradients stay float32. */
  mixedPrecision = false;

  constructor(
    private readonly host: Host,
    /** How many threads its work may use. */
    public threads = 1,
  ) {
    this.frame = host.allocate(FRAME_LENGTH);
    this.view = this.frameView();
  }

  get kind(): Host["kind"] {
    return this.host.kind;
  }

  get description(): string {
    return this.host.description;
  }

  get quickBits(): 16 | 32 {
    return this.host.quickBits;
  }

  get pairs(): Host["pairs"] {
    return this.host.pairs;
  }

  /** A tensor of zeros in a region of its own. */
  allocate(rows: number, cols: number): Tensor {
    const region = this.host.allocate(rows * cols);
    this.view = this.frameView();
    return new Tensor(region, 0, rows, cols);
  }

  /** A tensor of these values. Shared memory is not copied, so a tensor over it must not be written to. */
  holding(values: Float32Array, rows: number, cols: number): Tensor {
    if (this.host.adopt && isShared(values)) return new Tensor(this.host.adopt(values), 0, rows, cols);
    const tensor = this.allocate(rows, cols);
    tensor.floats.set(values);
    return tensor;
  }

  /** A copy in a region of its own, which outlives the arena's tensors. */
  copyOf(x: Tensor): Tensor {
    const copy = this.allocate(x.rows, x.cols);
    const [to, from] = [copy.floats, x.floats];
    for (let row = 0; row < x.rows; row++) to.set(from.subarray(row * x.stride, row * x.stride + x.cols), row * x.cols);
    return copy;
  }

  /** Only for src/engine/kernels/, which checks the arguments. `cycles` is a rough cost; 0 keeps it on one thread. */
  run(kernel: KernelName, args: readonly KernelArgument[], cycles: number): void {
    const { view } = this;
    let at = 0;
    for (const argument of args) {
      if (typeof argument === "number" || typeof argument === "boolean") {
        view.setFloat64(at, Number(argument), true);
        at += 8;
        continue;
      }
      const address = argument?.address ?? 0;
      view.setUint32(at, address >>> 0, true);
      view.setUint32(at + 4, Math.floor(address / 2 ** 32), true);
      view.setInt32(at + 8, argument?.rows ?? 0, true);
      view.setInt32(at + 12, argument?.cols ?? 0, true);
      view.setInt32(at + 16, argument?.stride ?? 0, true);
      at += 24;
    }
    this.host.call(KERNEL_NUMBERS[kernel], this.frame.address, this.partsFor(cycles));
  }

  /** Into how many parts `run` cuts work of this cost. */
  partsFor(cycles: number): number {
    return Math.max(1, Math.min(this.threads, this.host.maxThreads, Math.floor(cycles / CYCLES_PER_PART)));
  }

  private frameView(): DataView {
    return new DataView(this.frame.memory.buffer, this.frame.byteOffset, 4 * FRAME_LENGTH);
  }
}
