// Runs the tests that `npm run test:portable` runs, or those that the arguments name, with Windows' Node under Wine.
// Run `npm run build` first.
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cached, installed } from "./installed.ts";
import { nodeUnderWine, onDriveZ, winePrefix } from "./wine.ts";
import { zig } from "./zig.ts";

const versionOf = (name: string): string =>
  JSON.parse(readFileSync(`node_modules/${name}/package.json`, "utf8")).version;

/** Vitest's esbuild and Rollup want one function of a library that Wine 8 lacks. */
const RANDOM_BYTES = `int SystemFunction036(void *bytes, unsigned long length);
__declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long length) { return SystemFunction036(bytes, length); }`;
const library = cached("bcryptprimitives", (cwd) => {
  writeFileSync(join(cwd, "random.c"), RANDOM_BYTES);
  const flags = ["-target", "x86_64-windows-gnu", "-O2", "-s", "-shared", "-ladvapi32"];
  execFileSync(zig(), ["cc", ...flags, "random.c", "-o", "bcryptprimitives.dll"], { cwd, stdio: "inherit" });
});
cpSync(library, join(winePrefix(), "drive_c/windows/system32"), { recursive: true });

const env = {
  NO_COLOR: "1",
  ESBUILD_BINARY_PATH: onDriveZ(join(installed("@esbuild/win32-x64", versionOf("esbuild")), "esbuild.exe")),
  NODE_PATH: onDriveZ(join(installed("@rollup/rollup-win32-x64-msvc", versionOf("rollup")), "../..")),
};
// The runs on three threads cover the same code as those on one, and WebAssembly is the same everywhere.
const chosen =
  process.argv.length > 2
    ? process.argv.slice(2)
    : ["test/engine/", "test/portable/", "-t", "^(?!.*(on (relaxed )?wasm|× 1))"];
const vitest = ["node_modules/vitest/vitest.mjs", "run", "--project", "quick", "--maxWorkers=1"];
const { status, output } = await nodeUnderWine([...vitest, ...chosen], { env });
console.log(output);
process.exitCode = status;
