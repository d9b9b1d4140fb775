import { UsageError } from "../errors.ts";
import { getBOMEncoding, normalizeEncoding, TextDecoder } from "./encodings.ts";

/** Each byte of an undecodable line is added to this. The sum is a lone surrogate, which no decoder gives. */
const firstStandIn = 0xdc00;
/** Stands for the bytes of a character that the input's end cuts short. */
const cutShort = "\udfff";
const newline = 0x0a;

export function hasUndecodable(text: string): boolean {
  return /\p{Surrogate}/u.test(text);
}

/** Makes the ASCII of an undecodable line readable again. Its other bytes stay as Python's `surrogateescape` has them. */
export function restoreAscii(text: string): string {
  return text.replace(/[\udc00-\udc7f]/gu, (standIn) => String.fromCharCode(standIn.charCodeAt(0) - firstStandIn));
}

export function encodingProblem(encoding = "UTF-8", flag = "--encoding"): string {
  return `this is not valid ${encoding}. Name the file's encoding with ${flag}, such as latin1 or utf-16le.`;
}

export function decoderFor(encoding = "utf-8", flag = "--encoding"): InstanceType<typeof TextDecoder> {
  try {
    // The only fault that UTF-16 can have is half of a surrogate pair. It becomes U+FFFD, which moves no offset.
    return new TextDecoder(encoding, { fatal: !normalizeEncoding(encoding)?.startsWith("utf-16"), ignoreBOM: true });
  } catch {
    throw new UsageError(`${flag} ${encoding} is not known. Try utf-8, latin1, windows-1250, utf-16le or gbk.`);
  }
}

/**
 * A byte-order mark overrides `named`, and stays in the text. The decoder gets a line at a time, because on its own it
 * either stops at a bad byte, and names no line, or writes a U+FFFD that valid text may have too.
 */
export async function* decode(bytes: AsyncIterable<Buffer>, named: string | undefined): AsyncGenerator<string> {
  let decoder = decoderFor(named);
  let opening: Buffer = Buffer.alloc(0);
  const decodeLine = (line?: Buffer): string => {
    try {
      return decoder.decode(line, { stream: line !== undefined });
    } catch {
      decoder = decoderFor(decoder.encoding);
      if (line === undefined) return cutShort;
      return Array.from(line, (byte) => String.fromCharCode(byte === newline ? byte : firstStandIn + byte)).join("");
    }
  };
  for await (let chunk of bytes) {
    if (opening.length === 0 || isPartOfMark(opening)) {
      chunk = opening = Buffer.concat([opening, chunk]);
      if (isPartOfMark(opening)) continue;
      const marked = getBOMEncoding(opening);
      if (marked) {
        decoder = decoderFor(marked);
        chunk = chunk.subarray(marked === "utf-8" ? 3 : 2);
        yield "\ufeff";
      }
    }
    const lines: string[] = [];
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf(newline, start) + 1 || chunk.length;
      lines.push(decodeLine(chunk.subarray(start, end)));
      start = end;
    }
    yield lines.join("");
  }
  if (isPartOfMark(opening)) yield decodeLine(opening);
  if (decodeLine() !== "") yield cutShort;
}

/** A pipe may cut a byte-order mark in two. */
const isPartOfMark = (bytes: Buffer): boolean => bytes.length < 3 && /^(ef|efbb|fe|ff)$/.test(bytes.toString("hex"));
