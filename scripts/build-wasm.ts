// Builds the WebAssembly modules in kernels/. With --check it only says whether the committed ones are current.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { KERNELS_FOLDER } from "../src/engine/kernel-files.ts";
import { zig } from "./zig.ts";

const FEATURES = "mvp+simd128+bulk_memory+nontrapping_fptoint+sign_ext";
const MODULES = { "kernels.wasm": FEATURES, "relaxed.wasm": `${FEATURES}+relaxed_simd` };

const FLAGS = [
  ...["-target", "wasm32-freestanding", "-std=gnu11", "-O2", "-ffp-contract=off", "-fno-math-errno", "-g0", "-s"],
  ...["-nostdlib", "-Wall", "-Wextra", "-Werror", "-Wl,--no-entry,-z,stack-size=2097152"],
];

const scratch = mkdtempSync(join(tmpdir(), "laminer-"));
try {
  for (const [name, features] of Object.entries(MODULES)) {
    const [output, committed] = [join(scratch, name), join(KERNELS_FOLDER, name)];
    const args = ["cc", `-mcpu=${features}`, ...FLAGS, "wasm.c", "-o", output];
    execFileSync(zig(), args, { cwd: KERNELS_FOLDER, stdio: "inherit" });
    const built = readFileSync(output);
    if (!process.argv.includes("--check")) writeFileSync(committed, built);
    else if (!built.equals(readFileSync(committed))) {
      console.error(`kernels/${name} differs from its source. Run \`npm run build:wasm\` and commit the result.`);
      process.exitCode = 1;
    }
  }
} finally {
  rmSync(scratch, { recursive: true });
}
