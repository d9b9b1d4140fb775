import type { Backend } from "../backend.ts";
import type { Sequences } from "../indices.ts";
import { check, type Tensor } from "../tensor.ts";
import type { DropoutMask } from "./rows.ts";

/** As in kernels/transformer.c. */
export const MAX_ATTENDED = 512;

const alike = (x: Tensor, ...others: (Tensor | undefined)[]): boolean =>
  others.every((other) => other?.hasShape(x.rows, x.cols) ?? true);

/** What the backward pass of a layer normalisation needs from the forward one. */
export interface NormRecord {
  normalized: Tensor;
  inverseDeviations: Tensor;
}

const fits = (record: NormRecord, x: Tensor): boolean =>
  alike(x, record.normalized) && record.inverseDeviations.hasShape(x.rows, 1);

/** out = normalize(x + residual) · gain + bias */
export function layerNorm(
  backend: Backend,
  { out, x, residual, gain, bias }: Record<"out" | "x" | "residual" | "gain" | "bias", Tensor>,
  epsilon: number,
  record?: NormRecord,
): void {
  check(alike(x, out, residual) && gain.hasShape(1, x.cols) && alike(gain, bias), "layerNorm");
  check(!record || fits(record, x), "layerNorm's record");
  const args = [out, x, residual, gain, bias, record?.normalized, record?.inverseDeviations, epsilon];
  backend.run("layer_norm", args, x.rows * x.cols);
}

/** Leaves rows that sum to the gain's gradient in `record.normalized`. */
export function layerNormBackward(
  backend: Backend,
  { dx, dResidual, dy, gain }: { dx?: Tensor; dResidual?: Tensor; dy: Tensor; gain: Tensor },
  record: NormRecord,
): void {
  check(alike(dy, dx, dResidual) && gain.hasShape(1, dy.cols) && fits(record, dy), "layerNormBackward");
  const args = [dx, dResidual, dy, gain, record.normalized, record.inverseDeviations];
  backend.run("layer_norm_backward", args, dy.rows * dy.cols);
}

/** out = gelu(x). Given `dy`, it instead adds x's gradient to `out`. */
export function gelu(backend: Backend, out: Tensor, x: Tensor, dy?: Tensor): void {
  check(alike(x, out, dy), "gelu");
  backend.run("gelu", [out, x, dy], 2 * x.rows * x.cols);
}

export interface Attention {
  /** (rows, 3 · size): queries, keys and values. */
  qkv: Tensor;
  sequences: Sequences;
  heads: number;
  mask: DropoutMask;
}

/** Fills `out`. Given `dQkv`, it instead takes `out` as a gradient and carries it back. */
export function selfAttention(backend: Backend, attention: Attention, out: Tensor, dQkv?: Tensor): void {
  const { qkv, sequences, heads, mask } = attention;
  check(qkv.hasShape(sequences.rows, 3 * out.cols) && out.rows === qkv.rows && alike(qkv, dQkv), "selfAttention");
  check(Number.isInteger(heads) && heads > 0 && out.cols > 0 && out.cols % heads === 0, "selfAttention's heads");
  check(mask.rate >= 0 && mask.rate < 1, "selfAttention's dropout");
  check(
    sequences.lengths.every((length) => length <= MAX_ATTENDED),
    "selfAttention's lengths",
  );
  const cycles = sequences.lengths.reduce((sum, length) => sum + (length * length * out.cols) / 4, 0);
  backend.run("self_attention", [out, qkv, dQkv, sequences.tensor, heads, mask.rate, mask.key >>> 0], cycles);
}
