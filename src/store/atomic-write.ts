import { randomUUID } from "node:crypto";
import { open, rename, rm, writeFile } from "node:fs/promises";

type Chunk = string | Uint8Array;

/** Streams into a temporary file beside `path` and renames it, so that `path` is whole or untouched. */
export async function writeAtomically(path: string, chunks: Iterable<Chunk> | AsyncIterable<Chunk>): Promise<void> {
  const temporary = `${path}.${randomUUID().slice(0, 8)}.tmp`;
  const file = await open(temporary, "wx");
  try {
    try {
      await writeFile(file, chunks);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
}
