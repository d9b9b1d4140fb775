import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { isMainThread } from "node:worker_threads";
import { LaminerError, UsageError } from "../errors.ts";
import { Backend, type Host } from "./backend.ts";
import { cpuQuota } from "./cpu-quota.ts";
import { RELAXED_WASM_PATH, WASM_PATH } from "./kernel-files.ts";
import { loadAddon, MAX_THREADS, nativeHost } from "./native-host.ts";
import { wrongPrecision } from "./self-check.ts";
import { wasmHost } from "./wasm-host.ts";
import { bestModule } from "./wasm-module.ts";

export interface BackendOptions {
  /** Default: `LAMINER_BACKEND`, or else the native addon where it loads. */
  backend?: "native" | "wasm";
  /** Default: the cores or the CPU quota, up to 8. WebAssembly trains on one. */
  threads?: number;
}

/** One batch rarely has enough work for more threads than this. */
const MAX_DEFAULT_THREADS = 8;

let wasmModule: Promise<WebAssembly.Module> | undefined;

/** For each value of LAMINER_ISA, the host, or why there is none. */
const nativeHosts = new Map<string | undefined, Host | string>();

export function threadsOf(options: Pick<BackendOptions, "threads">): number {
  const { threads = Math.min(availableParallelism(), cpuQuota(), MAX_DEFAULT_THREADS) } = options;
  if (!Number.isInteger(threads) || threads < 1 || threads > MAX_THREADS) {
    throw new UsageError(`The number of threads must be a whole number from 1 to ${MAX_THREADS}, not ${threads}.`);
  }
  return threads;
}

/** The addon's host once it has passed its check, or why there is none. */
function openNative(instructionSet?: string): Host | string {
  try {
    const addon = loadAddon();
    if (!addon) return `there is no native addon for ${process.platform}-${process.arch}`;
    const host = nativeHost(addon, instructionSet);
    const bits = wrongPrecision(new Backend(host));
    if (bits) throw new Error(`failed its check: ${bits}-bit products are wrong in ${host.description}`);
    return host;
  } catch (error) {
    if (error instanceof UsageError) throw error;
    const reason = `native addon ${(error as Error).message}`;
    if (isMainThread) process.emitWarning(`Laminer's ${reason}. WebAssembly is slower.`);
    return `the ${reason}`;
  }
}

function compileWasm(isRelaxed: boolean): Promise<WebAssembly.Module> {
  const path = isRelaxed ? RELAXED_WASM_PATH : WASM_PATH;
  return readFile(path).then(WebAssembly.compile, (cause) => {
    const remedy = "If Laminer was bundled, mark it as external. Otherwise install it again.";
    throw new LaminerError(`${path}: cannot read this part of Laminer. ${remedy}`, { cause });
  });
}

async function openWasm(): Promise<Host> {
  wasmModule ??= bestModule(compileWasm);
  return wasmHost(await wasmModule);
}

export async function openBackend(options: BackendOptions = {}): Promise<Backend> {
  const threads = threadsOf(options);
  const wanted = options.backend ?? (process.env.LAMINER_BACKEND?.toLowerCase() || undefined);
  if (wanted !== undefined && wanted !== "native" && wanted !== "wasm") {
    throw new UsageError(`There is no back end "${wanted}". Set LAMINER_BACKEND to native or wasm, or leave it unset.`);
  }
  if (wanted === "wasm") return new Backend(await openWasm(), threads);

  const instructionSet = process.env.LAMINER_ISA?.toLowerCase() || undefined;
  const native = nativeHosts.get(instructionSet) ?? openNative(instructionSet);
  nativeHosts.set(instructionSet, native);
  if (typeof native !== "string") return new Backend(native, threads);
  if (wanted === "native") {
    throw new LaminerError(`The native back end was asked for, but ${native}. The wasm back end runs anywhere.`);
  }
  const host = await openWasm();
  return new Backend({ ...host, description: `${host.description}, since ${native}` }, threads);
}
