// Builds kernels/ as a Node-API addon. Without a compiler it says so and succeeds, since WebAssembly takes over;
// with --required it fails instead.
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const kernels = fileURLToPath(new URL("../kernels", import.meta.url));
const addon = join(kernels, "build", `${process.platform}-${process.arch}.node`);
const required = process.argv.includes("--required");

const COMMON_FLAGS = ["-std=gnu11", "-O2", "-ffp-contract=fast", "-fno-math-errno", "-fPIC", "-fvisibility=hidden"];
const WARNING_FLAGS = required ? ["-Wall", "-Wextra", "-Werror"] : [];
const AVX512_FLAGS = ["-mavx512f", "-mavx512bw", "-mfma"];
const INSTRUCTION_SETS =
  process.arch === "x64"
    ? { baseline: [], avx2: ["-mavx2", "-mfma"], avx512: AVX512_FLAGS, vnni: [...AVX512_FLAGS, "-mavx512vnni"] }
    : { baseline: [] };

/** @param {string[]} args */
function compile(args) {
  return promisify(execFile)(process.env.CC ?? "cc", [...COMMON_FLAGS, ...WARNING_FLAGS, ...args], { cwd: kernels });
}

function isFresh() {
  const sources = readdirSync(kernels).filter((name) => /\.[ch]$/.test(name));
  return existsSync(addon) && sources.every((name) => statSync(join(kernels, name)).mtimeMs <= statSync(addon).mtimeMs);
}

async function build() {
  mkdirSync(join(kernels, "build"), { recursive: true });
  const scratch = mkdtempSync(join(kernels, "build", "objects-"));
  try {
    const objects = await Promise.all(
      Object.entries(INSTRUCTION_SETS).map(async ([name, flags]) => {
        const object = join(scratch, `${name}.o`);
        await compile([...flags, `-DTABLE=${name}_kernels`, "-c", "table.c", "-o", object]);
        return object;
      }),
    );
    const headers = createRequire(import.meta.url)("node-api-headers").include_dir;
    const linking = process.platform === "darwin" ? ["-bundle", "-undefined", "dynamic_lookup"] : ["-shared"];
    const built = join(scratch, "addon.node");
    await compile([...linking, "-pthread", "-I", headers, "addon.c", "pool.c", ...objects, "-o", built]);
    renameSync(built, addon);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

try {
  if (required || !isFresh()) await build();
} catch (error) {
  if (required) throw error;
  rmSync(addon, { force: true }); // an addon from older sources would misread its arguments
  console.warn("Laminer could not build its native addon, so it will use WebAssembly. A C compiler makes it faster.");
}
