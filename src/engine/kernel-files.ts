// The built kernels, under Node. They are paths for the reason that io/package-files.ts gives.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const here = dirname(fileURLToPath(import.meta.url));

export const KERNELS_FOLDER = join(here, "../../kernels");
export const ADDON_PATH = join(here, "../../kernels/build", `${process.platform}-${process.arch}.node`);
export const WASM_PATH = join(here, "../../kernels/kernels.wasm");
export const RELAXED_WASM_PATH = join(here, "../../kernels/relaxed.wasm");

/** Each addon carries this digest of the C files that it was built from. Undefined if a deployment left them out. */
export function sourcesDigest(): string | undefined {
  const names = readdirSync(KERNELS_FOLDER).filter((name) => /^\w+\.[ch]$/.test(name));
  if (names.length === 0) return undefined;
  const texts = names.sort().map((name) => readFileSync(join(KERNELS_FOLDER, name), "utf8"));
  return createHash("sha256").update(texts.join("").replaceAll("\r", "")).digest("hex");
}
