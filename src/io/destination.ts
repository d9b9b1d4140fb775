import { mkdirSync, writeFileSync } from "node:fs";
import { readdir, realpath, rmdir, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { pipeline, Readable } from "node:stream";
import { createGzip } from "node:zlib";
import { LaminerError, UsageError } from "../errors.ts";
import { type Approve, writeAtomically } from "./atomic-write.ts";
import { isFileError, whyUnwritable } from "./file-errors.ts";
import { withTemporary } from "./temporary.ts";
import { renameOver } from "./windows.ts";

export interface NamedFile {
  name: string;
  content: string;
}

/** Gzipped if the name ends in `.gz`. It replaces whatever is there, so `checkWritable` comes first. */
export function saveFile(path: string, chunks: AsyncIterable<string | Uint8Array>, approve?: Approve): Promise<void> {
  // A failure in either stream reaches whoever reads the last one.
  const content = /\.gz$/i.test(path) ? pipeline(Readable.from(chunks), createGzip(), () => {}) : chunks;
  return explainingFailure(path, () => writeAtomically(path, content, approve));
}

/** Fills a temporary folder and renames it. A folder with files in it is refused: they may be someone's annotations. */
export function saveFolder(path: string, files: AsyncIterable<NamedFile>): Promise<void> {
  return explainingFailure(path, async () => {
    const existing = await stat(path).catch(() => undefined);
    if (existing && (!existing.isDirectory() || (await readdir(path)).length > 0)) {
      throw new UsageError(`${path} exists already. Name a new or empty folder.`);
    }
    const target = existing ? await realpath(path) : resolve(path);
    await withTemporary(target, async (temporary) => {
      mkdirSync(temporary);
      for await (const { name, content } of files) writeFileSync(join(temporary, name), content, { flag: "wx" });
      if (existing) await rmdir(target);
      await renameOver(temporary, target);
    });
  });
}

export async function explainingFailure<T>(path: string, save: () => Promise<T>): Promise<T> {
  try {
    return await save();
  } catch (error) {
    if (!isFileError(error)) throw error;
    throw new LaminerError(`cannot write ${path}: ${whyUnwritable(error)}.`, { cause: error });
  }
}
