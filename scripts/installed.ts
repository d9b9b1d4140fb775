// Programs that only some checks need, such as Bun or Windows' Node. They are fetched once, and kept outside the clone.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "laminer-tools");

/** The cache's folder of this name. The first time, `fill` makes its content. */
export function cached(name: string, fill: (folder: string) => void): string {
  const folder = join(CACHE, name.replaceAll("/", "+"));
  if (existsSync(folder)) return folder;
  mkdirSync(CACHE, { recursive: true });
  const scratch = mkdtempSync(`${folder}-`);
  try {
    fill(scratch);
    // Another process may have been quicker.
    if (!existsSync(folder)) renameSync(scratch, folder);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return folder;
}

/** The folder of an npm package, which may be one for another system. */
export function installed(name: string, version: string): string {
  const flags = ["--force", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error", "--prefix"];
  const folder = cached(`${name}@${version}`, (prefix) => {
    execFileSync("npm", ["install", ...flags, prefix, `${name}@${version}`], {
      stdio: ["ignore", "ignore", "inherit"],
    });
  });
  return join(folder, "node_modules", name);
}

export const hasCached = (name: string): boolean => existsSync(join(CACHE, name));
