// Whether two paths lead to one file. Their spelling does not tell: there are links, and disks that ignore letter case.
import { type BigIntStats, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

/** It blocks, which for 100,000 files is several times quicker. */
export function statusOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true, throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The same under all of a file's names. Undefined if there is no such file. */
export function identityOf(path: string): string | undefined {
  const status = statusOf(path);
  // Some of Windows' network and cloud drives give every file the number 0.
  return status && (status.ino === 0n ? foldedName(realpathSync(path)) : `${status.dev}:${status.ino}`);
}

export function isSameFile(a: string, b: string): boolean {
  const identity = identityOf(a);
  return identity !== undefined && identity === identityOf(b);
}

/** The same for all the spellings that a disk of Windows or macOS may take for one name. */
export const foldedName = (name: string): string => name.normalize("NFC").toLowerCase();

/** Asks the nearest part of `path` that exists and has a letter. */
function ignoresCase(path: string): boolean {
  for (let at = resolve(path); at !== dirname(at); at = dirname(at)) {
    const name = basename(at);
    const other = name === name.toLowerCase() ? name.toUpperCase() : name.toLowerCase();
    if (other !== name && statusOf(at)) return isSameFile(at, join(dirname(at), other));
  }
  return process.platform === "win32" || process.platform === "darwin";
}

/** Whether writing to both would write to one file. It need not exist yet. */
export function isSamePlace(a: string, b: string): boolean {
  if (resolve(a) === resolve(b) || isSameFile(a, b)) return true;
  return foldedName(resolve(a)) === foldedName(resolve(b)) && ignoresCase(dirname(a));
}
