import { Backend } from "./backend.ts";
import { wrongPrecision } from "./self-check.ts";
import { wasmHost } from "./wasm-host.ts";

/** A module whose one function is `i8x16.relaxed_swizzle` of two vectors. */
const RELAXED_PROBE = "0061736d010000000105016000017b030201000a0f010d004100fd0f4100fd0ffd80020b";

/** Whether this runtime can run kernels/relaxed.wasm, which has dot products of bytes and fused multiply-adds. */
export const hasRelaxedSimd = (): boolean =>
  WebAssembly.validate(Uint8Array.from(RELAXED_PROBE.match(/../g) ?? [], (byte) => Number.parseInt(byte, 16)));

/** The relaxed module where it loads and gets its products right, as it does not in V8 11.3. Otherwise the plain one. */
export async function bestModule(
  compile: (isRelaxed: boolean) => Promise<WebAssembly.Module>,
): Promise<WebAssembly.Module> {
  const relaxed = hasRelaxedSimd() && (await compile(true).catch(() => undefined));
  return relaxed && !wrongPrecision(new Backend(await wasmHost(relaxed))) ? relaxed : compile(false);
}
