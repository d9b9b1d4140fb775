// The compiler of the addons: Zig's own build of clang, with the headers of every system, from PyPI.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";

/** Another version gives other bytes. */
const VERSION = "0.15.2";
const IS_WINDOWS = process.platform === "win32";
const FOLDER = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), `ziglang-${VERSION}`);

export const ZIG = join(FOLDER, "ziglang", IS_WINDOWS ? "zig.exe" : "zig");

export function installZig(): void {
  if (existsSync(ZIG)) return;
  console.error(`Installing Zig ${VERSION} into ${FOLDER} with pip.`);
  mkdirSync(dirname(FOLDER), { recursive: true });
  const scratch = mkdtempSync(`${FOLDER}-`);
  try {
    const install = ["install", "--quiet", "--no-compile", "--target", scratch, `ziglang==${VERSION}`];
    execFileSync(IS_WINDOWS ? "python" : "python3", ["-m", "pip", ...install], { stdio: "inherit" });
    rmSync(FOLDER, { recursive: true, force: true });
    renameSync(scratch, FOLDER);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
