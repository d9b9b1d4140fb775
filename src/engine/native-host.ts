import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { LaminerError, UsageError } from "../errors.ts";
import type { Host } from "./backend.ts";
import { ADDON_PATH, sourcesDigest } from "./kernel-files.ts";

export interface Addon {
  /** One for each instruction set that this processor has, best first. */
  readonly runners: Readonly<Record<string, Host["call"]>>;
  addressOf(array: Uint8Array): number;
  /** Asks for huge pages, where the system has them. */
  adviseHuge(array: Uint8Array): void;
}

/** MAX_PARTS in kernels/pool.h. */
export const MAX_THREADS = 256;
const CACHE_LINE = 64;
/** A block of at least this many bytes gets huge pages, which then save more in page faults than they waste. */
const HUGE_PAGE_WORTH = 4 << 20;
/** Kernels count elements in 32-bit integers. */
const MAX_LENGTH = 2 ** 31 - 1;

let loaded: Addon | undefined;

/** Linux would map such a file, and end the process at the first read past its end. Its section table comes last. */
function isCutShort(file: Buffer): boolean {
  if (file.toString("latin1", 0, 4) !== "\x7fELF") return false;
  return file.length < 64 || file.readBigUInt64LE(40) + BigInt(64 * file.readUInt16LE(60)) > file.length;
}

/** Undefined on a system for which there is none. If it cannot be used, the error's message completes "the addon". */
export function loadAddon(): Addon | undefined {
  if (loaded) return loaded;
  if (!existsSync(ADDON_PATH)) return undefined;
  const [file, name] = [readFileSync(ADDON_PATH), basename(ADDON_PATH)];
  if (isCutShort(file)) throw new Error(`${name} is cut short. Install Laminer again`);
  // An addon from other sources would misread its arguments.
  if (!file.includes(sourcesDigest() ?? "")) {
    throw new Error(
      `${name} does not match its sources. Install Laminer again, or in a clone run \`npm run build:addon\``,
    );
  }
  try {
    // `require` is avoided, because bundlers would try to bundle the addon, and fail.
    const addon = { exports: {} as Addon };
    process.dlopen(addon, ADDON_PATH);
    if (!addon.exports.runners) throw new Error("this runtime lacks Node-API 8");
    loaded = addon.exports;
    return loaded;
  } catch (cause) {
    throw new Error(`did not load: ${(cause as Error).message.trim().replace(/\.$/, "")}`, { cause });
  }
}

export function nativeHost(addon: Addon, instructionSet?: string): Host {
  const supported = Object.keys(addon.runners);
  const chosen = instructionSet ?? supported[0];
  if (!supported.includes(chosen)) {
    throw new UsageError(`LAMINER_ISA is "${chosen}", but this processor runs only ${supported.join(", ")}.`);
  }
  return {
    kind: "native",
    description: `native (${chosen})`,
    maxThreads: MAX_THREADS,
    // Plain NEON multiplies 16-bit numbers no quicker than floats.
    quickBits: chosen === "neon" ? 32 : 16,
    pairs: chosen === "bf16" ? "bf16" : process.arch === "x64" ? "int16" : undefined,
    call: addon.runners[chosen],
    allocate(length) {
      const bytes = allocateBytes(length);
      if (bytes.length >= HUGE_PAGE_WORTH) addon.adviseHuge(bytes);
      const start = addon.addressOf(bytes);
      const byteOffset = (CACHE_LINE - (start % CACHE_LINE)) % CACHE_LINE;
      return { address: start + byteOffset, length, memory: bytes, byteOffset };
    },
    adopt(values) {
      const { buffer, byteOffset, length } = values;
      return { address: addon.addressOf(new Uint8Array(buffer, byteOffset)), length, memory: values, byteOffset };
    },
  };
}

function allocateBytes(length: number): Uint8Array {
  try {
    if (length > MAX_LENGTH) throw new RangeError("Too long");
    return new Uint8Array(new ArrayBuffer(4 * length + CACHE_LINE));
  } catch (cause) {
    const gigabytes = ((4 * length) / 2 ** 30).toFixed(1);
    throw new LaminerError(`There is no room for a block of ${gigabytes} GB. Use a smaller model or batch.`, { cause });
  }
}
