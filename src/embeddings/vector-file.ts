/// <reference lib="es2024.arraybuffer" />
import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { DataError, type Place } from "../errors.ts";

export interface WordVectors {
  words: string[];
  size: number;
  /** (words, size), in file order. */
  values: Float32Array;
}

interface VectorOptions {
  /** `rank` is the row's place in the file, from 0. Files list their commonest words first. */
  keep: (word: string, rank: number) => boolean;
  signal?: AbortSignal;
  onWarning?: (message: string) => void;
}

const MAX_SIZE = 16_384;
const MAX_ROW_BYTES = 1 << 20;
const BLOCK_VALUES = 1 << 20;
const [TAB, LF, CR, SPACE, MINUS, POINT, ZERO] = Buffer.from("\t\n\r -.0");

const EXPECTED = "Give word vectors as a word2vec (text or binary), GloVe or fastText .vec file, gzipped or not.";
const DOWNLOAD_AGAIN = "Was it cut short? Download or export it again.";

/** Files that are easily taken for vectors, by their first bytes. */
const LOOKALIKES: readonly [magic: RegExp, problem: string][] = [
  [/^ba164f2f/, "this is a fastText model, not a table of vectors. Use the .vec file that comes with it."],
  [/^504b0304/, "this is a zip archive. Unpack it, and use the vectors file inside."],
  [/^800[2-5]/, "this is a Python pickle. If gensim saved it, export it with save_word2vec_format()."],
  [/^(fffe|feff)/, "this file is in UTF-16. Save it as UTF-8."],
];

/** Reads word2vec (text or binary), GloVe or fastText `.vec` vectors. Of a repeated word, the first row stays. */
export async function readVectors(path: string, options: VectorOptions): Promise<WordVectors> {
  const file = createReadStream(path, { highWaterMark: MAX_ROW_BYTES });
  try {
    const input = await openInput(file, options.signal);
    const layout = readLayout(input, path);
    const table = new Table(layout.size, path, options);
    await (layout.binary ? readBinaryRows : readTextRows)(input, table, layout, path);
    if (table.rowsSeen === 0) throw new DataError(`there are no vectors after the header. ${EXPECTED}`, { file: path });
    if (layout.rows !== undefined && layout.rows !== table.rowsSeen) {
      const problem = `the header promises ${layout.rows} words, but the file has ${table.rowsSeen}.`;
      // Text that ends with a whole line was most likely shortened on purpose, with `head`.
      const cutInLine = table.rowsSeen < layout.rows && input.bytes.at(-1) !== LF;
      if (layout.binary || cutInLine) throw new DataError(`${problem} ${DOWNLOAD_AGAIN}`, { file: path });
      options.onWarning?.(`${path}: ${problem} Using those.`);
    }
    return table.finish();
  } catch (error) {
    if (!(error instanceof Error && "errno" in error)) throw error;
    const remedy = "syscall" in error ? "Check the path." : DOWNLOAD_AGAIN;
    throw new DataError(`cannot read the vectors (${error.message}). ${remedy}`, { file: path }, { cause: error });
  } finally {
    file.destroy();
  }
}

/** A window that moves over a stream of bytes. */
class Input {
  bytes: Buffer = Buffer.alloc(0);
  at = 0;
  private ended = false;

  constructor(
    private readonly chunks: AsyncIterator<Buffer>,
    private readonly signal?: AbortSignal,
  ) {}

  /** Whether the longest row allowed might reach past the window. */
  get low(): boolean {
    return !this.ended && this.bytes.length - this.at < MAX_ROW_BYTES;
  }

  async fill(): Promise<void> {
    const parts = [this.bytes.subarray(this.at)];
    let length = parts[0].length;
    while (length < 4 * MAX_ROW_BYTES) {
      this.signal?.throwIfAborted();
      const next = await this.chunks.next();
      this.ended = next.done === true;
      if (this.ended) break;
      parts.push(next.value);
      length += next.value.length;
    }
    this.bytes = Buffer.concat(parts);
    this.at = 0;
  }

  /** Where `byte` next stands, or the end of the window. */
  find(byte: number): number {
    const index = this.bytes.indexOf(byte, this.at);
    return index < 0 ? this.bytes.length : index;
  }

  async *rest(): AsyncGenerator<Buffer> {
    yield this.bytes.subarray(this.at);
    yield* { [Symbol.asyncIterator]: () => this.chunks };
  }
}

async function openInput(file: Readable, signal?: AbortSignal): Promise<Input> {
  const raw = new Input(file[Symbol.asyncIterator](), signal);
  await raw.fill();
  if (raw.bytes.toString("hex", 0, 2) !== "1f8b") return raw;
  // A failure reaches the reader through the last stream, so the callback has nothing to do.
  const unzipped = pipeline(Readable.from(raw.rest()), createGunzip({ chunkSize: MAX_ROW_BYTES }), () => {});
  const input = new Input(unzipped[Symbol.asyncIterator](), signal);
  await input.fill();
  return input;
}

interface Layout {
  binary: boolean;
  size: number;
  /** As the header has it. GloVe files have no header. */
  rows?: number;
  firstLine: number;
}

/** Leaves `input` at the first row. */
function readLayout(input: Input, file: string): Layout {
  const magic = input.bytes.toString("hex", 0, 4);
  for (const [pattern, problem] of LOOKALIKES) if (pattern.test(magic)) throw new DataError(problem, { file });
  if (magic.startsWith("efbbbf")) input.at = 3;

  let line = 1;
  const nextFields = (): string[] => {
    for (; isBlank(input.bytes[input.at]); input.at++) if (input.bytes[input.at] === LF) line++;
    return fieldsOf(input.bytes.toString("utf8", input.at, input.find(LF)));
  };
  const first = nextFields();
  const hasHeader = first.length === 2 && first.every((field) => /^\d+$/.test(field));
  const size = hasHeader ? Number(first[1]) : countNumbers(first);
  if (size === 0) throw new DataError(`expected a word and its numbers. ${EXPECTED}`, { file, line });
  if (size > MAX_SIZE) {
    throw new DataError(`vectors of size ${size} are above the limit of ${MAX_SIZE}. ${EXPECTED}`, { file, line });
  }
  if (!hasHeader) return { binary: false, size, firstLine: line };

  input.at = input.find(LF);
  const binary = countNumbers(nextFields()) !== size && !isText(input.bytes.subarray(input.at, input.at + 4096));
  return { binary, size, rows: Number(first[0]), firstLine: line };
}

async function readBinaryRows(input: Input, table: Table, { size }: Layout, file: string): Promise<void> {
  const row = new Float32Array(size);
  const rowBytes = new Uint8Array(row.buffer);
  for (;;) {
    if (input.low) await input.fill();
    if (input.at === input.bytes.length) return;
    // The C tool ends each row with a newline, and gensim does not.
    if (input.bytes[input.at] === LF) {
      input.at++;
      continue;
    }
    const wordEnd = input.find(SPACE);
    const rowEnd = wordEnd + 1 + row.byteLength;
    if (rowEnd > input.bytes.length) {
      const problem = `row ${table.rowsSeen + 1} is not a word and ${size} binary numbers, as the header promises.`;
      throw new DataError(`${problem} ${DOWNLOAD_AGAIN}`, { file });
    }
    const word = table.wanted(input.bytes.subarray(input.at, wordEnd));
    if (word !== undefined) {
      input.bytes.copy(rowBytes, 0, wordEnd + 1, rowEnd);
      table.add(word, row, { file });
    }
    input.at = rowEnd;
  }
}

async function readTextRows(input: Input, table: Table, { size, firstLine }: Layout, file: string): Promise<void> {
  const row = new Float32Array(size);
  const bounds = new Int32Array(2 * size);
  for (let line = firstLine; ; line++) {
    if (input.low) await input.fill();
    if (input.at >= input.bytes.length) return;
    const text = input.bytes.subarray(input.at, input.find(LF));
    input.at += text.length + 1;
    if (text.length >= MAX_ROW_BYTES) throw new DataError(`a line of over 1 MB. ${EXPECTED}`, { file, line });
    if (text.every(isBlank)) continue;

    const wordBytes = splitRow(text, bounds);
    if (!wordBytes) {
      const found = countNumbers(fieldsOf(text.toString()));
      const problem = `expected a word and ${size} numbers, but this line has ${found}.`;
      throw new DataError(`${problem} Correct the line or the header, or download the file again.`, { file, line });
    }
    const word = table.wanted(wordBytes);
    if (word === undefined) continue;
    for (let i = 0; i < size; i++) row[i] = parseNumber(text, bounds[2 * i], bounds[2 * i + 1]);
    table.add(word, row, { file, line });
  }
}

/**
 * Puts each number's start and end in `bounds`, and returns the word, or nothing if the count of numbers is wrong.
 * It works from the right, because some words hold spaces (GloVe 840B has ". . .") and some are only a space.
 */
function splitRow(text: Buffer, bounds: Int32Array): Buffer | undefined {
  let at = text.length;
  for (let field = bounds.length - 2; field >= 0; field -= 2) {
    while (at > 0 && isBlank(text[at - 1])) at--;
    bounds[field + 1] = at;
    while (at > 0 && !isBlank(text[at - 1])) at--;
    bounds[field] = at;
  }
  if (at === 0) return undefined;
  while (at > 0 && isBlank(text[at - 1])) at--;
  let start = 0;
  while (start < at && isBlank(text[start])) start++;
  const word = text.subarray(start, at);
  return word.some(isBlank) && countNumbers(fieldsOf(word.toString())) > 0 ? undefined : word;
}

const POWERS_OF_TEN = Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));

/** `Number` of the bytes. Plain decimals of up to 15 digits, which are exact in a double, never become strings. */
function parseNumber(text: Buffer, start: number, end: number): number {
  const negative = text[start] === MINUS;
  const first = negative ? start + 1 : start;
  let digits = 0;
  let point = -1;
  let plain = end - first >= 2 && end - first <= 15;
  for (let at = first; plain && at < end; at++) {
    const digit = text[at] - ZERO;
    if (digit >= 0 && digit <= 9) digits = 10 * digits + digit;
    else if (text[at] === POINT && point < 0) point = at;
    else plain = false;
  }
  if (!plain) return Number(text.toString("latin1", start, end));
  return (negative ? -digits : digits) / POWERS_OF_TEN[point < 0 ? 0 : end - point - 1];
}

function isBlank(byte: number): boolean {
  return byte <= SPACE && (byte === SPACE || byte === TAB || byte === CR || byte === LF);
}

function isText(bytes: Buffer): boolean {
  const decoded = new TextDecoder().decode(bytes, { stream: true });
  return !decoded.includes("\uFFFD") && bytes.every((byte) => byte > SPACE || isBlank(byte));
}

function fieldsOf(line: string): string[] {
  return line.match(/[^ \t\r]+/g) ?? [];
}

/** How many fields at the end are numbers. The first field is the word, whatever it looks like. */
function countNumbers(fields: readonly string[]): number {
  const isNumber = (field: string): boolean => /^[-+]?(nan|inf)$/i.test(field) || !Number.isNaN(Number(field));
  return fields.length - 1 - fields.findLastIndex((field, index) => index === 0 || !isNumber(field));
}

/** The rows kept so far. They lie in blocks, since their number is not known until the file ends. */
class Table {
  rowsSeen = 0;
  private readonly words = new Set<string>();
  private readonly blocks: Float32Array<ArrayBuffer>[] = [];
  private readonly rowsPerBlock: number;
  private undecodable = 0;

  constructor(
    private readonly size: number,
    private readonly file: string,
    private readonly options: VectorOptions,
  ) {
    this.rowsPerBlock = Math.floor(BLOCK_VALUES / size);
  }

  /** Counts a row, and returns its word if the row is to be added. */
  wanted(bytes: Buffer): string | undefined {
    const rank = this.rowsSeen++;
    // word2vec cuts long words after a number of bytes, even inside a character.
    if (!isUtf8(bytes)) {
      this.undecodable++;
      return undefined;
    }
    const word = bytes.toString();
    return word !== "" && !this.words.has(word) && this.options.keep(word, rank) ? word : undefined;
  }

  add(word: string, row: Float32Array, place: Place): void {
    for (let i = 0; i < row.length; i++) {
      if (Number.isFinite(row[i])) continue;
      const problem = `value ${i + 1} of ${JSON.stringify(word.slice(0, 40))} is not a finite number.`;
      throw new DataError(`${problem} Remove that row, or export the vectors again.`, place);
    }
    const slot = this.words.size % this.rowsPerBlock;
    if (slot === 0) {
      const bytes = this.rowsPerBlock * row.byteLength;
      this.blocks.push(new Float32Array(new ArrayBuffer(bytes, { maxByteLength: bytes })));
    }
    this.blocks[this.blocks.length - 1].set(row, slot * this.size);
    this.words.add(word);
  }

  finish(): WordVectors {
    if (this.undecodable > 0) {
      const problem = `left out ${this.undecodable} of ${this.rowsSeen} words, which are not valid UTF-8.`;
      this.options.onWarning?.(`${this.file}: ${problem} If the file has another encoding, convert it.`);
    }
    const values = new Float32Array(this.words.size * this.size);
    for (const [index, block] of this.blocks.entries()) {
      const offset = index * block.length;
      values.set(block.subarray(0, values.length - offset), offset);
      // Shrinking frees the block at once, so the table is never in memory twice.
      block.buffer.resize(0);
    }
    return { words: [...this.words], size: this.size, values };
  }
}
