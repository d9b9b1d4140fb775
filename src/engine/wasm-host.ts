import { LaminerError } from "../errors.ts";
import type { Host } from "./backend.ts";

const PAGE_BYTES = 65_536;

/** A fresh instance of either module in kernels/, with memory of its own. */
export async function wasmHost(module: WebAssembly.Module): Promise<Host> {
  const { exports } = await WebAssembly.instantiate(module);
  const memory = exports.memory as WebAssembly.Memory;
  const isRelaxed = "relaxed" in exports;
  let top = memory.buffer.byteLength;
  return {
    kind: "wasm",
    description: isRelaxed ? "wasm (relaxed)" : "wasm",
    maxThreads: 1,
    quickBits: 16,
    pairs: isRelaxed ? undefined : "int16",
    call: exports.run as Host["call"],
    allocate(length) {
      const address = top;
      const end = address + Math.ceil(length / 16) * 64;
      try {
        if (end > memory.buffer.byteLength) memory.grow(Math.ceil((end - memory.buffer.byteLength) / PAGE_BYTES));
      } catch (cause) {
        throw new LaminerError(
          `This job needs at least ${(end / 2 ** 30).toFixed(1)} GB, more than WebAssembly can get (4 GB at most). ` +
            "Use the native back end, or a smaller model or batch.",
          { cause },
        );
      }
      top = end;
      return { address, length, memory, byteOffset: address };
    },
  };
}
