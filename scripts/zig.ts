// The compiler of the addons: Zig's own build of clang, with the headers of every system, from PyPI.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { cached, hasCached } from "./installed.ts";

/** Another version gives other bytes. */
const PACKAGE = "ziglang==0.15.2";
const IS_WINDOWS = process.platform === "win32";

export const hasZig = (): boolean => hasCached(PACKAGE);

/** The program's path. The first call installs it. */
export function zig(): string {
  const folder = cached(PACKAGE, (target) => {
    console.error(`Installing ${PACKAGE} with pip.`);
    const install = ["-m", "pip", "install", "--quiet", "--no-compile", "--target", target, PACKAGE];
    execFileSync(IS_WINDOWS ? "python" : "python3", install, { stdio: "inherit" });
  });
  return join(folder, "ziglang", IS_WINDOWS ? "zig.exe" : "zig");
}
