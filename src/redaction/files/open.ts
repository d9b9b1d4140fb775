// A file's bytes on their way in, and the masked text on its way out.
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { pipeline, Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { createGunzip } from "node:zlib";
import { DataError } from "../../errors.ts";
import type { Report } from "../../formats/common/report.ts";
import { getBOMEncoding } from "../../io/encodings.ts";
import { causeOf, isFileError } from "../../io/file-errors.ts";
import type { Input, Kind } from "./input.ts";
import { encodingOf, kindOf } from "./kinds.ts";

const HEAD_BYTES = 1 << 16;

export interface OpenOptions {
  from?: Kind;
  encoding?: string;
}

/** Undefined for a file that is not text. `-` is standard input, and `name` shows the kind. */
export async function openInput(
  path: string,
  { from, encoding: named }: OpenOptions,
  report: Report,
  name = path,
): Promise<Input | undefined> {
  const file = path === "-" ? "standard input" : path;
  const explain = (error: unknown): never => {
    throw isFileError(error) ? new DataError(`cannot be read: ${causeOf(error)}.`, { file }) : error;
  };
  // A pipe can be read only once, and no temporary file may hold its text. A growing log is read up to one length.
  const status = path === "-" ? undefined : await stat(path).catch(explain);
  const held =
    status?.isFile() && status.size > HEAD_BYTES
      ? undefined
      : await buffer(path === "-" ? process.stdin : createReadStream(path)).catch(explain);
  const isZipped = held ? held.toString("hex", 0, 2) === "1f8b" : /\.gz$/i.test(path);
  async function* bytes(): AsyncGenerator<Buffer> {
    const raw = held ? Readable.from(slicesOf(held)) : createReadStream(path, { end: (status?.size ?? 0) - 1 });
    try {
      yield* isZipped ? pipeline(raw, createGunzip(), () => {}) : raw;
    } catch (error) {
      explain(error);
    }
  }
  let head = Buffer.alloc(0);
  for await (const chunk of bytes()) {
    head = Buffer.concat([head, chunk]);
    if (head.length >= HEAD_BYTES) break;
  }
  const encoding = encodingOf(head, named);
  const kind = kindOf(name, head, encoding, from);
  return kind && { file, kind, encoding, head, bytes, report };
}

function* slicesOf(bytes: Buffer): Generator<Buffer> {
  for (let start = 0; start < bytes.length; start += HEAD_BYTES) yield bytes.subarray(start, start + HEAD_BYTES);
}

/** In the input's encoding, with its byte-order mark. A message declares its own, and is always UTF-8. */
export async function* encodedLike(input: Input, chunks: AsyncIterable<string>): AsyncGenerator<string | Uint8Array> {
  if (input.kind === "eml") return yield* chunks;
  const iconv = input.encoding === "utf-8" ? undefined : (await import("iconv-lite")).default;
  if (iconv?.encodingExists(input.encoding) === false) {
    throw new DataError(`${input.encoding} cannot be written. Convert the file to UTF-8.`, { file: input.file });
  }
  const encode = (text: string): string | Uint8Array => iconv?.encode(text, input.encoding) ?? text;
  if (getBOMEncoding(input.head)) yield encode("\ufeff");
  for await (const chunk of chunks) yield encode(chunk);
}
