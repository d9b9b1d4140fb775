import { rmSync } from "node:fs";
import { lstat, readdir, utimes } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { cleanUpOnExit } from "./on-exit.ts";
import { ABANDONED_AFTER_MS, newOwner, OWNER_PATTERN, processOf } from "./owner.ts";

/** Release 0.1.0 wrote eight hexadecimal digits and no owner. Without a letter, they may be a user's date. */
const TEMPORARY = new RegExp(`^(.*)\\.(?:laminer-(${OWNER_PATTERN})|(?!\\d{8})[0-9a-f]{8})\\.tmp$`, "s");
/** How much of the file's own name is used. With the rest, it fits 255 bytes in any script. */
const NAME_LENGTH = 60;
const TOUCH_INTERVAL_MS = 60_000;
/** A folder with more files is listed only once, or writing n files into it would take n² steps. */
const SMALL_FOLDER = 100;
const clearedFolders = new Set<string>();

const ignore = (): void => {};

/**
 * Lends an unused name beside `path`. What is left under it is removed when `use` ends, or Ctrl-C ends the process.
 * After a kill, the next write to the folder removes it. `use` must create files synchronously: one that is on its way
 * at Ctrl-C would appear after the removal.
 */
export async function withTemporary(path: string, use: (temporary: string) => Promise<void>): Promise<void> {
  await clearAbandoned(path);
  const temporary = `${path.slice(0, path.length - basename(path).length + NAME_LENGTH)}.laminer-${newOwner()}.tmp`;
  // A write that passes `ulimit -f` only fails in Node, but signal-exit ends the process if it alone is listening.
  if (!process.listeners("SIGXFSZ").includes(ignore)) process.on("SIGXFSZ", ignore);
  const stopWatching = cleanUpOnExit(() => remove(temporary));
  const touching = setInterval(
    () => utimes(temporary, new Date(), new Date()).catch(ignore),
    TOUCH_INTERVAL_MS,
  ).unref();
  try {
    await use(temporary);
  } finally {
    clearInterval(touching);
    remove(temporary);
    stopWatching();
  }
}

/** Removes the temporary files of `paths`, whoever made them. The caller must hold the paths' locks. */
export async function clearTemporaries(paths: ReadonlySet<string>): Promise<void> {
  for (const folder of new Set([...paths].map(dirname))) {
    for (const name of await readdir(folder)) {
      const file = TEMPORARY.exec(name)?.[1];
      if (file !== undefined && paths.has(join(folder, file))) remove(join(folder, name));
    }
  }
}

async function clearAbandoned(path: string): Promise<void> {
  const folder = resolve(dirname(path));
  if (clearedFolders.has(folder)) return;
  const names = await readdir(folder).catch(() => []);
  if (names.length > SMALL_FOLDER) clearedFolders.add(folder);
  for (const name of names) {
    const [, file, owner] = TEMPORARY.exec(name) ?? [];
    if (owner === undefined && file !== basename(path)) continue;
    const state = owner === undefined ? "elsewhere" : processOf(owner).state;
    const found = join(folder, name);
    if (state === "ended" || (state !== "running" && (await isAbandoned(found)))) remove(found);
  }
}

async function isAbandoned(path: string): Promise<boolean> {
  const status = await lstat(path).catch(ignore);
  return status !== undefined && Date.now() - status.mtimeMs > ABANDONED_AFTER_MS;
}

function remove(temporary: string): void {
  try {
    rmSync(temporary, { recursive: true, force: true });
  } catch {
    // What stopped the write may stop this too, and is the failure to report.
  }
}
