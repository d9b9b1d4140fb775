// Builds kernels/ as a Node-API addon for each system, into kernels/build/. The same source gives the same bytes.
//
//   TARGET...      only these, such as linux-arm64; `here` is this machine's
//   --sets A,B     only these instruction sets, for tuning
//   --check        only says whether the committed addons are current
//   --refresh      builds this machine's if it is from other sources and Zig is installed already
import assert from "node:assert";
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs, promisify } from "node:util";
import { KERNELS_FOLDER, sourcesDigest } from "../src/engine/kernel-files.ts";
import { hasZig, zig } from "./zig.ts";

/** Zig's name for the processor of each instruction set. kernels/processor.h detects them. */
const AVX512 = "x86_64_v4-prefer_256_bit";
const PROCESSORS = {
  bf16: `${AVX512}+avx512vnni+avx512bf16`,
  vnni: `${AVX512}+avx512vnni`,
  avx512: AVX512,
  avx2: "x86_64_v3",
  baseline: "x86_64",
  dotprod: "generic+dotprod",
  neon: "generic",
};
type InstructionSet = keyof typeof PROCESSORS;

interface Target {
  triple: string;
  /** Best first. The last runs on every processor of the target. */
  sets: InstructionSet[];
  /** In place of that of its set. */
  processor?: string;
  flags: string[];
}

const X64: InstructionSet[] = ["bf16", "vnni", "avx512", "avx2", "baseline"];
const LINUX = ["-D_GNU_SOURCE"];
/** The linker signs an ARM64 addon ad hoc, without which macOS would not load it. */
const MACOS = ["-Wl,-undefined,dynamic_lookup", "-Wl,-install_name,laminer.node"];

const TARGETS: Record<string, Target> = {
  "linux-x64": { triple: "x86_64-linux-gnu.2.17", sets: X64, flags: LINUX },
  "linux-arm64": { triple: "aarch64-linux-gnu.2.17", sets: ["dotprod", "neon"], flags: LINUX },
  // Few Macs have AVX-512, and macOS hides it from the usual check.
  "darwin-x64": { triple: "x86_64-macos.11.0", sets: ["avx2", "baseline"], flags: MACOS },
  "darwin-arm64": { triple: "aarch64-macos.11.0", sets: ["dotprod"], processor: "apple_m1", flags: MACOS },
  "win32-x64": { triple: "x86_64-windows-gnu", sets: X64, flags: [] },
};
const HERE = `${process.platform}-${process.arch}`;

const FLAGS = [
  ...["-std=gnu11", "-O2", "-ffp-contract=fast", "-fno-math-errno", "-fPIC", "-fvisibility=hidden", "-g0"],
  ...["-fno-stack-protector", "-Wall", "-Wextra", "-Werror"],
  // NEEDED_STACK_BYTES in kernels/pool.h allows for this much.
  "-Wframe-larger-than=1048576",
];

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { sets: { type: "string" }, check: { type: "boolean" }, refresh: { type: "boolean" } },
});
const digest = sourcesDigest() as string;
const pathOf = (name: string): string => join(KERNELS_FOLDER, "build", `${name}.node`);

async function compile({ triple, processor, flags }: Target, set: InstructionSet, args: string[]): Promise<void> {
  const all = ["cc", "-target", triple, `-mcpu=${processor ?? PROCESSORS[set]}`, ...FLAGS, ...flags, ...args];
  await promisify(execFile)(zig(), all, { cwd: KERNELS_FOLDER }).catch(({ stderr, message }) => {
    throw new Error(`${triple}, ${set}:\n${stderr || message}`);
  });
}

async function build(name: string): Promise<Buffer> {
  const target = TARGETS[name];
  assert(target, `There is no target ${name}. There are ${Object.keys(TARGETS).join(", ")}.`);
  const sets = target.sets.filter((set) => options.sets?.split(",").includes(set) ?? true);
  assert(sets.length > 0, `${name} has only ${target.sets.join(", ")}.`);
  const scratch = mkdtempSync(join(tmpdir(), "laminer-"));
  try {
    const objectOf = (set: string): string => join(scratch, `${set}.o`);
    const waiting = sets.values();
    const compileWaiting = async (): Promise<void> => {
      for (const set of waiting) {
        await compile(target, set, [`-DTABLE=${set}_kernels`, "-c", "table.c", "-o", objectOf(set)]);
      }
    };
    await Promise.all(Array.from({ length: availableParallelism() }, compileWaiting));

    const addon = join(scratch, "laminer.node");
    await compile(target, target.sets.at(-1) as InstructionSet, [
      `-DSETS(X)=${sets.map((set) => `X(${set})`).join(" ")}`,
      `-DSOURCES_DIGEST="${digest}"`,
      `-I${createRequire(import.meta.url)("node-api-headers").include_dir}`,
      ...["-shared", "-s", "addon.c", "pool.c", ...sets.map(objectOf), "-o", addon],
    ]);
    return readFileSync(addon);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function chosenTargets(): string[] {
  if (options.refresh) {
    const isCurrent = existsSync(pathOf(HERE)) && readFileSync(pathOf(HERE)).includes(digest);
    return HERE in TARGETS && !isCurrent && hasZig() ? [HERE] : [];
  }
  return positionals.length > 0 ? positionals.map((name) => (name === "here" ? HERE : name)) : Object.keys(TARGETS);
}

for (const name of chosenTargets()) {
  const [built, path] = [await build(name), pathOf(name)];
  if (!options.check) {
    // A process that has the old file loaded would crash if it were written over.
    mkdirSync(join(KERNELS_FOLDER, "build"), { recursive: true });
    writeFileSync(`${path}.new`, built);
    renameSync(`${path}.new`, path);
  } else if (!existsSync(path) || !built.equals(readFileSync(path))) {
    console.error(`${path} differs from its source. Run \`npm run build:addon\` and commit the result.`);
    process.exitCode = 1;
  }
}
