import { appendFile, closeSync, fsync, openSync } from "node:fs";
import { realpath, stat, writeFile } from "node:fs/promises";
import { promisify } from "node:util";
import { withTemporary } from "./temporary.ts";
import { renameOver } from "./windows.ts";

export type Chunks = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

/** Sees the whole new file just before it takes the target's name. If it gives false, the target stays as it is. */
export type Approve = (temporary: string, target: string) => Promise<boolean>;

/** Where a link leads, so that writing there keeps the link. */
export const followLinks = (path: string): Promise<string> => realpath(path).catch(() => path);

/** Streams into a temporary file and renames it, so that `path` is whole or untouched. A private file stays so. */
export async function writeAtomically(path: string, chunks: Chunks, approve?: Approve): Promise<void> {
  const target = await followLinks(path);
  const replaced = await stat(target).catch(() => undefined);
  // A device or a named pipe must be written to, not replaced.
  if (replaced && !replaced.isFile()) return writeFile(path, chunks);
  await withTemporary(target, async (temporary) => {
    const file = openSync(temporary, "wx", replaced?.mode);
    try {
      for await (const chunk of chunks) await promisify(appendFile)(file, chunk);
      await promisify(fsync)(file);
    } finally {
      closeSync(file);
    }
    if (approve && !(await approve(temporary, target))) return;
    await renameOver(temporary, target);
  });
}
