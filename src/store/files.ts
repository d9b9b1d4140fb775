import { constants, createReadStream } from "node:fs";
import { access, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { buffer } from "node:stream/consumers";
import { getSystemErrorMap } from "node:util";
import { LaminerError, ModelFileError, UsageError } from "../errors.ts";
import { writeAtomically } from "./atomic-write.ts";
import { type Archive, type ArchiveKind, encodeArchive } from "./safetensors.ts";

/** The longest array that Node 20 can make. */
export const MAX_ARCHIVE_BYTES = 2 ** 32 - 1;

/** Such as "no such file or directory". */
export function reasonOf(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

/** A safetensors file begins with a small 64-bit length and a brace, as no text file does. */
export async function isArchive(path: string): Promise<boolean> {
  if (!(await stat(path).catch(() => undefined))?.isFile()) return false;
  return (await buffer(createReadStream(path, { start: 4, end: 8 }))).equals(Buffer.from("\0\0\0\0{"));
}

/** A whole file in one array; `readFile` stops at 2 GB. */
export async function readArchiveBytes(path: string, kind: ArchiveKind): Promise<Uint8Array> {
  try {
    const { size } = await stat(path);
    if (size > MAX_ARCHIVE_BYTES) throw new RangeError("it is larger than 4 GB");
    const bytes = new Uint8Array(size);
    let filled = 0;
    for await (const piece of createReadStream(path, { highWaterMark: 1 << 20 })) {
      bytes.set(piece, filled);
      filled += piece.length;
    }
    return bytes;
  } catch (cause) {
    throw new ModelFileError(`${path}: cannot read the ${kind.noun}: ${reasonOf(cause)}. Check the path.`, { cause });
  }
}

export async function writeArchive(path: string, archive: Archive, kind: ArchiveKind): Promise<void> {
  try {
    await writeAtomically(path, encodeArchive(archive, kind));
  } catch (cause) {
    throw new LaminerError(`${path}: cannot write the ${kind.noun}: ${reasonOf(cause)}.`, { cause });
  }
}

/** Finds out now, not after hours of training, that `path` cannot be written. */
export async function checkWritable(path: string): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  if (path === "" || /[\\/]$/.test(path) || (existing && !existing.isFile())) {
    throw new UsageError(`${path}: this is not the name of a file. Give one, such as model.laminer.`);
  }
  await access(`${dirname(path)}/.`, constants.W_OK).catch((cause: unknown) => {
    throw new UsageError(`${path}: cannot write in its folder: ${reasonOf(cause)}. Create it, or choose another.`, {
      cause,
    });
  });
}
