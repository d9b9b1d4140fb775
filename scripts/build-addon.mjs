// Builds kernels/ as a Node-API addon. Without a compiler it says so and succeeds, since WebAssembly takes over;
// with --required it fails instead. To cross-compile, set CC and npm_config_arch.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const kernels = fileURLToPath(new URL("../kernels", import.meta.url));
const arch = process.env.npm_config_arch || process.arch;
const addon = join(kernels, "build", `${process.platform}-${arch}.node`);
const required = process.argv.includes("--required");

const COMMON_FLAGS = ["-std=gnu11", "-O2", "-ffp-contract=fast", "-fno-math-errno", "-fPIC", "-fvisibility=hidden"];
const WARNING_FLAGS = required ? ["-Wall", "-Wextra", "-Werror"] : [];
const AVX512_FLAGS = ["-mavx512f", "-mavx512bw", "-mfma"];
const VNNI_FLAGS = [...AVX512_FLAGS, "-mavx512vnni"];
const NEWER_SETS = { vnni: VNNI_FLAGS, bf16: [...VNNI_FLAGS, "-mavx512bf16"] };
const INSTRUCTION_SETS =
  arch === "x64" ? { baseline: [], avx2: ["-mavx2", "-mfma"], avx512: AVX512_FLAGS, ...NEWER_SETS } : { baseline: [] };

/** @param {string[]} args */
function compile(args) {
  return promisify(execFile)(process.env.CC ?? "cc", [...COMMON_FLAGS, ...WARNING_FLAGS, ...args], { cwd: kernels });
}

// The addon carries a digest of its sources. Dates would not do, since npm sets them as it unpacks.
const sources = readdirSync(kernels).filter((name) => /\.[ch]$/.test(name));
const digest = createHash("sha256")
  .update(Buffer.concat(sources.sort().map((name) => readFileSync(join(kernels, name)))))
  .digest("hex");

/** The package's own addon may need a C library that this system lacks. */
function isUsable() {
  try {
    if (!readFileSync(addon).includes(digest)) return false;
    if (arch === process.arch) process.dlopen({ exports: {} }, addon);
    return true;
  } catch {
    return false;
  }
}

/**
 * Gives the addon's build one argument: the set's object file or, if the compiler is too old for the set, a flag.
 * @param {string} name
 * @param {string[]} flags
 * @param {string} folder
 */
async function compileSet(name, flags, folder) {
  const object = join(folder, `${name}.o`);
  try {
    await compile([...flags, `-DTABLE=${name}_kernels`, "-c", "table.c", "-o", object]);
    return object;
  } catch (error) {
    if (required || !(name in NEWER_SETS)) throw error;
    return `-DWITHOUT_${name.toUpperCase()}`;
  }
}

async function build() {
  mkdirSync(join(kernels, "build"), { recursive: true });
  const scratch = mkdtempSync(join(kernels, "build", "objects-"));
  try {
    const sets = await Promise.all(
      Object.entries(INSTRUCTION_SETS).map(([name, flags]) => compileSet(name, flags, scratch)),
    );
    const headers = createRequire(import.meta.url)("node-api-headers").include_dir;
    const linking = process.platform === "darwin" ? ["-bundle", "-undefined", "dynamic_lookup"] : ["-shared"];
    const built = join(scratch, "addon.node");
    const stamp = join(scratch, "stamp.c");
    writeFileSync(stamp, `__attribute__((used)) const char sources_digest[] = "${digest}";\n`);
    await compile([...linking, "-pthread", "-I", headers, "addon.c", "pool.c", stamp, ...sets, "-o", built]);
    renameSync(built, addon);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

try {
  if (required || !isUsable()) await build();
} catch (error) {
  if (required) throw error;
  rmSync(addon, { force: true }); // an addon from older sources would misread its arguments
  console.warn("Laminer could not build its native addon, so it will use WebAssembly. A C compiler makes it faster.");
}
