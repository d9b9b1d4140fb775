// Builds kernels/kernels.wasm with clang and lld. With --check it only says whether the committed module is current.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const kernels = fileURLToPath(new URL("../kernels", import.meta.url));
const committed = join(kernels, "kernels.wasm");

const FLAGS = [
  ...["--target=wasm32", "-std=gnu11", "-O2", "-msimd128", "-mbulk-memory", "-mnontrapping-fptoint"],
  ...["-fno-math-errno", "-nostdlib", "-Wall", "-Wextra", "-Werror"],
  "-Wl,--no-entry,--strip-all,--stack-first,-z,stack-size=2097152",
];

const scratch = mkdtempSync(join(tmpdir(), "laminer-"));
try {
  const output = join(scratch, "kernels.wasm");
  // Another version of clang gives other bytes, so the version is fixed.
  execFileSync("clang-14", [...FLAGS, "wasm.c", "-o", output], { cwd: kernels, stdio: "inherit" });
  const built = readFileSync(output);
  if (!process.argv.includes("--check")) writeFileSync(committed, built);
  else if (!built.equals(readFileSync(committed))) {
    console.error("kernels/kernels.wasm differs from its source. Run `npm run build:wasm` and commit the result.");
    process.exitCode = 1;
  }
} finally {
  rmSync(scratch, { recursive: true });
}
