import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { readVectors } from "../../src/embeddings/vector-file.ts";
import { DataError } from "../../src/errors.ts";

const folder = mkdtempSync(join(tmpdir(), "laminer-vectors-"));
afterAll(() => rmSync(folder, { recursive: true }));

async function read(content, options = {}) {
  const path = join(folder, "vectors");
  writeFileSync(path, content);
  const warnings = [];
  const vectors = await readVectors(path, { keep: () => true, onWarning: (text) => warnings.push(text), ...options });
  return { ...vectors, warnings };
}

const header = (rows) => `${rows.length} ${rows[0][1].length}\n`;
const glove = (rows) => rows.map(([word, values]) => `${word} ${values.join(" ")}\n`).join("");
const binary = (rows, rowEnd = "\n", top = header(rows)) =>
  Buffer.concat(
    [top, ...rows.flatMap(([word, values]) => [word, " ", new Float32Array(values).buffer, rowEnd])].map((part) =>
      Buffer.from(part),
    ),
  );

const writers = {
  GloVe: glove,
  "word2vec text": (rows) => header(rows) + glove(rows),
  "fastText, with its trailing blanks": (rows) => header(rows) + glove(rows).replaceAll("\n", " \n"),
  "CRLF and a byte-order mark": (rows) => `\uFEFF${header(rows)}${glove(rows)}`.replaceAll("\n", "\r\n"),
  "tabs and empty lines": (rows) => `\n${header(rows)}\n${glove(rows)}\n`.replaceAll(" ", "\t"),
  "no last newline": (rows) => (header(rows) + glove(rows)).slice(0, -1),
  binary,
  "binary with no newlines": (rows) => binary(rows, ""),
  "gzipped text": (rows) => gzipSync(glove(rows)),
  "gzipped binary": (rows) => gzipSync(binary(rows)),
};

const value = fc.oneof(
  fc.float({ noNaN: true, noDefaultInfinity: true }).map((x) => x + 0),
  fc.integer({ min: -9_999_999, max: 9_999_999 }).map((x) => x / 1e6),
  fc.integer({ min: -200, max: 200 }),
);
const word = fc.string({ unit: fc.constantFrom(..."aZ7.-é中😀\u00a0\u0085\u2028"), minLength: 1 });
const tables = fc.integer({ min: 2, max: 6 }).chain((size) =>
  fc.uniqueArray(fc.tuple(word, fc.array(value, { minLength: size, maxLength: size })), {
    minLength: 1,
    selector: ([first]) => first,
  }),
);

test.each(Object.entries(writers))("reads %s", async (_, write) => {
  const property = fc.asyncProperty(tables, async (rows) => {
    expect(await read(write(rows))).toEqual({
      words: rows.map(([first]) => first),
      size: rows[0][1].length,
      values: new Float32Array(rows.flatMap(([, values]) => values)),
      warnings: [],
    });
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

test.each(["GloVe", "binary", "gzipped binary"])("keeps the chosen rows of many megabytes of %s", async (name) => {
  const rows = Array.from({ length: 6000 }, (_, r) => [`w${r}`, Array.from({ length: 300 }, (_, c) => r + c)]);
  const { words, values } = await read(writers[name](rows), { keep: (w, rank) => rank % 4 !== 0 || w === "w8" });
  const kept = rows.filter((_, rank) => rank % 4 !== 0 || rank === 8);
  expect(words).toEqual(kept.map(([first]) => first));
  expect(Buffer.from(values.buffer).equals(Buffer.from(new Float32Array(kept.flatMap(([, v]) => v)).buffer))).toBe(
    true,
  );
});

test("words may hold spaces, be a space or be repeated", async () => {
  const { words, values, warnings } = await read("5 2\n. . . 1 2\nat a@b.com 3 4\n  0 0\n1990 .5 +6E1\n1990 7 8\n");
  expect(words).toEqual([". . .", "at a@b.com", "1990"]);
  expect([...values]).toEqual([1, 2, 3, 4, 0.5, 60]);
  expect(warnings).toEqual([]);
});

const pair = [
  ["a", [0.1, 0.2]],
  ["b", [0.3, 0.4]],
];

test("a word cut inside a character is left out aloud", async () => {
  const { words, warnings } = await read(binary([[Buffer.from("жж").subarray(0, 3), [1, 2]], ...pair]));
  expect(words).toEqual(["a", "b"]);
  expect(warnings).toEqual([expect.stringContaining("left out 1 of 3 words")]);
});

test.each([1, 2_000_000, 1e15])("whole lines under a header of %d words are used, with a warning", async (count) => {
  const { words, warnings } = await read(`${count} 2\n${glove(pair)}`);
  expect(words).toEqual(["a", "b"]);
  expect(warnings).toEqual([expect.stringContaining(`promises ${count} words, but the file has 2`)]);
});

test.each([
  ["an empty file", "", /expected a word and its numbers/],
  ["prose", "Hello there\n", /vectors:1: expected a word and its numbers/],
  ["a header alone", "5 3\n", /no vectors/],
  ["a short row", "a 1 2 3\n\nb 1 2\n", /vectors:3: expected a word and 3 numbers, but this line has 2/],
  ["a long row", "a 1 2\nb 1 2 3\n", /vectors:2: expected a word and 2 numbers, but this line has 3/],
  ["a wrong size in the header", "2 300\né 1 2\nü 3 4\n", /vectors:2: expected a word and 300 numbers/],
  ["an absurd size", "1 99999999999\na 1\n", /above the limit/],
  ["nan", "a nan 2\n", /vectors:1: value 1 of "a" is not a finite number/],
  ["a value beyond float32", "a 1 2\nb 1 1e39\n", /vectors:2: value 2 of "b"/],
  ["a value that is no number", "a 1 2\nb 1.2.3 -.\n", /vectors:2: value 1 of "b"/],
  ["binary NaN", binary([["a", [1, Number.NaN]]]), /value 2 of "a"/],
  ["text cut in a number", "3 2\na 1 2\nb 3 0.", /promises 3 words.*cut short/],
  ["binary cut in a row", binary(pair).subarray(0, -3), /row 2 .*cut short/],
  ["binary cut between rows", binary(pair, "\n", "3 2\n"), /promises 3 words/],
  ["cut gzip", gzipSync(glove(pair)).subarray(0, -9), /cut short/],
  ["an endless line", `a 1 2\n${"x".repeat(6e6)}`, /vectors:2: a line of over 1 MB/],
  ["a fastText model", Buffer.from("ba164f2f0c000000", "hex"), /fastText model.*\.vec/],
  ["a zip archive", "PK\x03\x04", /Unpack/],
  ["UTF-16", Buffer.from("\uFEFFa 1 2\n", "utf16le"), /UTF-16/],
])("refuses %s", async (_, content, message) => {
  const error = await read(content).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(DataError);
  expect(error.message).toMatch(message);
});

test("a missing file or a folder is a data error", async () => {
  for (const path of [join(folder, "missing"), folder]) {
    await expect(readVectors(path, { keep: () => true })).rejects.toThrow(DataError);
  }
});

test("stops when aborted in the middle of a file", async () => {
  const controller = new AbortController();
  const keep = () => controller.abort(new Error("stop"));
  await expect(read(`a ${"1 ".repeat(999)}\n`.repeat(4000), { keep, signal: controller.signal })).rejects.toThrow(
    "stop",
  );
});

test("a damaged file gives finite vectors or a data error", async () => {
  const files = fc.constantFrom(...Object.values(writers)).map((write) => Buffer.from(write(pair)));
  const property = fc.asyncProperty(files, fc.nat(), fc.nat(255), fc.nat(6), async (bytes, at, byte, cut) => {
    bytes[at % bytes.length] = byte;
    const result = await read(bytes.subarray(0, bytes.length - cut)).catch((thrown) => thrown);
    if (result instanceof DataError) return;
    expect(result.values).toHaveLength(result.words.length * result.size);
    expect(result.values.every(Number.isFinite)).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
