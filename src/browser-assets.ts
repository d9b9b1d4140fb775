// The package's own files, where there is no file system. src/workerd.ts replaces these ways to get them.
import { IS_WORKERD, unlessAborted } from "./engine/event-loop.ts";
import { bestModule } from "./engine/wasm-module.ts";
import { LaminerError } from "./errors.ts";
import { nameOfUrl } from "./io/fetch-model.ts";

/** Before version 8, Vite's dev server moves this module into `.vite/deps/`, and leaves the package's files behind. */
const inPackage = (file: URL): string => file.href.replace("/node_modules/.vite/", "/node_modules/laminer/");

// Bundlers see these four, and copy the files.
const kernelsUrl = (): string => inPackage(new URL("../kernels/kernels.wasm", import.meta.url));
const relaxedUrl = (): string => inPackage(new URL("../kernels/relaxed.wasm", import.meta.url));
const englishUrl = (): string => inPackage(new URL("../models/english.laminer", import.meta.url));
const patternsUrl = (): string => inPackage(new URL("../dist/patterns.js", import.meta.url));

async function compile(isRelaxed: boolean, signal?: AbortSignal): Promise<WebAssembly.Module> {
  let url = "kernels.wasm";
  try {
    url = isRelaxed ? relaxedUrl() : kernelsUrl();
    const response = await fetch(url, { signal });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return await WebAssembly.compile(await response.arrayBuffer());
  } catch (cause) {
    signal?.throwIfAborted();
    throw new LaminerError(
      `${nameOfUrl(url)}: cannot start Laminer's WebAssembly (${(cause as Error).message}). ` +
        (IS_WORKERD
          ? "Bundle the Worker with the export condition `workerd`, as Wrangler does."
          : "Check that the file is served there, and that any content security policy allows 'wasm-unsafe-eval'."),
      { cause },
    );
  }
}

const kernels = (signal?: AbortSignal): Promise<WebAssembly.Module> =>
  bestModule((isRelaxed) => compile(isRelaxed, signal));

/** The patterns come as a file that is bundled already, since before version 8, Vite cannot split a worker's code. */
async function patterns(signal?: AbortSignal): Promise<typeof import("./rules/patterns/find.ts")> {
  const url = patternsUrl();
  try {
    return await unlessAborted(import(/* @vite-ignore */ /* webpackIgnore: true */ url), signal);
  } catch (cause) {
    signal?.throwIfAborted();
    throw new LaminerError(
      `${nameOfUrl(url)}: cannot load the patterns (${(cause as Error).message}). Check that the file is served there.`,
      { cause },
    );
  }
}

export const assets = { kernels, patterns, englishUrl };
