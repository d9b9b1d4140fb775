// What the readers of each kind of file share.
import { DataError, type Place } from "../../errors.ts";
import type { Report } from "../../formats/common/report.ts";
import { decode, encodingProblem, hasUndecodable } from "../../io/decode.ts";
import { longestRecord } from "../../io/source.ts";
import { grouped } from "../../messages.ts";
import type { Part } from "../fields.ts";

export const KINDS = ["text", "csv", "tsv", "json", "jsonl", "html", "xml", "eml"] as const;
export type Kind = (typeof KINDS)[number];

/** @internal */
export interface Input {
  /** Its name in messages. */
  file: string;
  kind: Kind;
  encoding: string;
  /** Its first bytes. */
  head: Buffer;
  /** Unzipped, and from the start at each call. */
  bytes(): AsyncIterable<Buffer>;
  report: Report;
}

export type Parts = AsyncIterable<Part>;

/** The text, without its byte-order mark. @internal */
export async function* chunksOf(input: Input): AsyncGenerator<string> {
  let line = 1;
  let isFirst = true;
  for await (const chunk of decode(input.bytes(), input.encoding)) {
    const lines = chunk.split("\n");
    if (hasUndecodable(chunk)) {
      throw new DataError(encodingProblem(input.encoding), {
        file: input.file,
        line: line + lines.findIndex(hasUndecodable),
      });
    }
    line += lines.length - 1;
    yield isFirst ? chunk.replace(/^\ufeff/, "") : chunk;
    isFirst = false;
  }
}

export function checkLength(length: number, place: Place): void {
  if (length <= longestRecord) return;
  throw new DataError(`at most ${grouped(longestRecord)} characters can be masked as one piece. Divide it.`, place);
}

/** @internal */
export async function textOf(input: Input): Promise<string> {
  let text = "";
  for await (const chunk of chunksOf(input)) {
    text += chunk;
    checkLength(text.length, input);
  }
  return text;
}
