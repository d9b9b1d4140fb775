import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Backend } from "../../src/engine/backend.ts";
import { RELAXED_WASM_PATH, WASM_PATH } from "../../src/engine/kernel-files.ts";
import { wrongPrecision } from "../../src/engine/self-check.ts";
import { wasmHost } from "../../src/engine/wasm-host.ts";
import { bestModule, hasRelaxedSimd } from "../../src/engine/wasm-module.ts";
import { withRelaxedSimd } from "./backends.ts";

test("relaxed SIMD is found exactly where the relaxed module is valid", () => {
  expect(hasRelaxedSimd()).toBe(WebAssembly.validate(readFileSync(RELAXED_WASM_PATH)));
  expect(withRelaxedSimd(hasRelaxedSimd)).toBe(true);
});

test("the relaxed module is tried first, and the one that is chosen gets its products right", async () => {
  const tried: boolean[] = [];
  const module = await withRelaxedSimd(() =>
    bestModule(async (isRelaxed) => {
      tried.push(isRelaxed);
      return new WebAssembly.Module(readFileSync(isRelaxed ? RELAXED_WASM_PATH : WASM_PATH));
    }),
  );
  const backend = new Backend(await wasmHost(module));
  expect(wrongPrecision(backend)).toBeUndefined();
  expect(tried).toEqual(backend.description === "wasm" ? [true, false] : [true]);
});

test("the plain module serves where the relaxed one cannot be had", async () => {
  const plain = new WebAssembly.Module(readFileSync(WASM_PATH));
  const compile = async (isRelaxed) => (isRelaxed ? Promise.reject(new Error("not found")) : plain);
  expect(await withRelaxedSimd(() => bestModule(compile))).toBe(plain);
});
