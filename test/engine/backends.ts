import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { describe } from "vitest";
import { Backend } from "../../src/engine/backend.ts";
import { RELAXED_WASM_PATH, WASM_PATH } from "../../src/engine/kernel-files.ts";
import { loadAddon, nativeHost } from "../../src/engine/native-host.ts";
import { Parameter } from "../../src/engine/parameter.ts";
import type { Random } from "../../src/engine/random.ts";
import type { Tensor } from "../../src/engine/tensor.ts";
import { wasmHost } from "../../src/engine/wasm-host.ts";
import { hasRelaxedSimd } from "../../src/engine/wasm-module.ts";
import { type Rows, range } from "../../tools/kernels/oracle.ts";
import { NOT_ON_THIS_PROCESSOR } from "../refuse-skips.ts";

const addon = loadAddon();

export const HAS_ADDON = addon !== undefined;
/** Those that this processor has, best first. */
export const INSTRUCTION_SETS = Object.keys(addon?.runners ?? {});

/** Node 20 has relaxed SIMD behind a flag, which must not stay on for other tests. `off` are flags that are on by default. */
export function withRelaxedSimd<T>(work: () => T, off: readonly string[] = []): T {
  if (hasRelaxedSimd()) return work();
  for (const flag of ["experimental-wasm-relaxed-simd", ...off.map((name) => `no-${name}`)])
    setFlagsFromString(`--${flag}`);
  const restore = () => {
    for (const flag of ["no-experimental-wasm-relaxed-simd", ...off]) setFlagsFromString(`--${flag}`);
  };
  let result: T;
  try {
    result = work();
    return result;
  } finally {
    // On Windows, V8 ends the process if the flag goes off while a function is yet to be compiled.
    if (result instanceof Promise) result.then(restore, restore);
    else restore();
  }
}

/** Only the optimising compiler of Node 20 gets the relaxed dot product right. */
const FIRST_TIER = ["liftoff", "wasm-lazy-compilation", "wasm-dynamic-tiering"];

function onWasm(name: string, compile: () => WebAssembly.Module) {
  let module: WebAssembly.Module | undefined;
  const open = async (): Promise<Backend> => {
    module ??= compile();
    return new Backend(await wasmHost(module));
  };
  return { name, open };
}

/** With no addon, `native` is there to be shown as skipped. */
const BACKENDS = [
  onWasm("wasm", () => new WebAssembly.Module(readFileSync(WASM_PATH))),
  onWasm("relaxed wasm", () =>
    withRelaxedSimd(() => new WebAssembly.Module(readFileSync(RELAXED_WASM_PATH)), FIRST_TIER),
  ),
  ...INSTRUCTION_SETS.flatMap((set) =>
    [1, 3].map((threads) => ({
      name: `${set} × ${threads}`,
      open: async () => new Backend(nativeHost(addon, set), threads),
    })),
  ),
  ...(HAS_ADDON ? [] : [{ name: "native", open: undefined }]),
];

/** Runs `define`'s tests on WebAssembly, and on each instruction set that runs here, alone and with work cut in three. */
export function onEachBackend(define: (open: () => Promise<Backend>) => void, names = /./): void {
  const chosen = BACKENDS.filter(({ name, open }) => names.test(name) || !open);
  for (const { name, open } of chosen) describe.skipIf(!open)(`on ${name}`, () => define(open));
  if (chosen.length === 0) describe.skip(`on ${names.source} ${NOT_ON_THIS_PROCESSOR}`, () => define(undefined));
}

export const randomRows = (random: Random, rows: number, cols: number, scale = 1): Rows =>
  range(rows).map(() => range(cols).map(() => Math.fround(scale * (2 * random.uniform() - 1))));

export function parameterOf(backend: Backend, rows: Rows): Parameter {
  const parameter = new Parameter(backend, rows.length, rows[0].length);
  parameter.assign(Float32Array.from(rows.flat()));
  return parameter;
}

export const rowsOf = ({ floats, rows, cols, stride }: Tensor): Rows =>
  range(rows).map((row) => [...floats.subarray(row * stride, row * stride + cols)]);

/** The largest difference, relative to the expected value where that is above 1. NaN if any is. */
export function errorOf(actual: Rows, expected: Rows): number {
  const [a, b] = [actual.flat(), expected.flat()];
  if (a.length !== b.length) return Number.NaN;
  return a.reduce((worst, value, i) => Math.max(worst, Math.abs(value - b[i]) / Math.max(1, Math.abs(b[i]))), 0);
}
