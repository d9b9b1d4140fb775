import { createReadStream, type Stats, writeFileSync } from "node:fs";
import { access, constants, stat } from "node:fs/promises";
import { basename } from "node:path";
import { buffer } from "node:stream/consumers";
import { createGunzip, constants as zlib } from "node:zlib";
import { UsageError } from "../errors.ts";
import { followLinks } from "./atomic-write.ts";
import { isFileError, whyUnwritable } from "./file-errors.ts";
import { withTemporary } from "./temporary.ts";
import { IS_WINDOWS, isForbiddenName } from "./windows.ts";

/** What an output is. It may replace only a file of the same kind. */
export interface FileKind {
  /** Such as "a model". */
  noun: string;
  /** Whether a file that begins with `head` is of this kind. */
  matches(head: Buffer): boolean;
}

export interface Forcing {
  /** Replace a file of another kind, or a read-only one. */
  force?: boolean;
}

export const HEAD_BYTES = 1 << 20;

/** Finds out before any work that `path` cannot be written, or holds something that must not be lost. */
export async function checkWritable(path: string, kind: FileKind, { force }: Forcing = {}): Promise<void> {
  try {
    const existing = await stat(path).catch((error) => (error.code === "ENOENT" ? undefined : Promise.reject(error)));
    if (/^-?$|[\\/]$/.test(path) || existing?.isDirectory()) {
      throw new UsageError(`"${path}" is not the name of a file. Name a file to write.`);
    }
    if (existing && !existing.isFile()) return;
    if (IS_WINDOWS && isForbiddenName(basename(path))) {
      throw new UsageError(`Windows allows no file named "${basename(path)}". Choose another name.`);
    }
    if (existing && !force) {
      if (await isReadOnly(path, existing)) throw refusal(path, "is read-only");
      const head = await readHead(path);
      if (/\S/.test(head.toString()) && !kind.matches(head)) throw otherKind(path, kind.noun);
    }
    await withTemporary(await followLinks(path), async (temporary) => writeFileSync(temporary, ""));
  } catch (cause) {
    if (!isFileError(cause)) throw cause;
    throw new UsageError(`cannot write ${path}: ${whyUnwritable(cause)}. Choose another place.`, { cause });
  }
}

export const refusal = (path: string, problem: string): UsageError =>
  new UsageError(`${path} ${problem}. Write to another place, or pass --force to replace it.`);

export const otherKind = (path: string, noun: string): UsageError =>
  refusal(path, `holds something other than ${noun}`);

/** The mode counts too, since root may write to anything. */
export async function isReadOnly(path: string, { mode }: Stats): Promise<boolean> {
  if ((mode & constants.S_IWUSR) === 0) return true;
  return access(path, constants.W_OK).then(
    () => false,
    (error) => error.code !== "EROFS",
  );
}

/** At most `HEAD_BYTES` from a file's start, unzipped. Empty where there is no file, or a device or a pipe. */
export async function readHead(path: string): Promise<Buffer> {
  if (!(await stat(path).catch(() => undefined))?.isFile()) return Buffer.alloc(0);
  const bytes = await buffer(createReadStream(path, { end: HEAD_BYTES - 1 }));
  return firstUnzipped(bytes).catch(() => bytes);
}

async function firstUnzipped(bytes: Buffer): Promise<Buffer> {
  const pieces: Buffer[] = [];
  let length = 0;
  for await (const piece of createGunzip({ finishFlush: zlib.Z_SYNC_FLUSH }).end(bytes)) {
    pieces.push(piece);
    length += piece.length;
    if (length >= HEAD_BYTES) break;
  }
  return Buffer.concat(pieces).subarray(0, HEAD_BYTES);
}
