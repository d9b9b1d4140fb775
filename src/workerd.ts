// The entry for Cloudflare's workerd. It is the browser's, but a Worker has no URL of its own and cannot compile bytes.
// @ts-expect-error: Wrangler makes this a WebAssembly.Module.
import kernels from "../kernels/kernels.wasm";
// @ts-expect-error: as above.
import relaxed from "../kernels/relaxed.wasm";
import { assets } from "./browser-assets.ts";
import { bestModule } from "./engine/wasm-module.ts";
import { UsageError } from "./errors.ts";

export * from "./browser.ts";

assets.kernels = () => bestModule(async (isRelaxed) => (isRelaxed ? relaxed : kernels));
assets.patterns = () => import("./rules/patterns/find.ts");
assets.englishUrl = () => {
  throw new UsageError(
    "The English model is too large to be part of a Worker. " +
      "Put laminer/models/english.laminer in R2 or among the static assets, and give its bytes to load().",
  );
};
