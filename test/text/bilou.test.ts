import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeTags, encodeTags } from "../../src/text/bilou.ts";
import { distinctSpans } from "../../src/text/spans.ts";

const show = (tags) => tags.map((token) => token.map(({ mark, label }) => `${mark}-${label}`).join("|") || "O");
const parse = (line) =>
  line.split(" ").map((cell) => (cell === "O" ? [] : cell.split("|").map((t) => ({ mark: t[0], label: t.slice(2) }))));
const bare = (spans) => spans.map(({ start, end, label }) => ({ start, end, label }));

const length = 7;
const anySpans = fc.array(
  fc
    .tuple(fc.nat(length - 1), fc.nat(length - 1), fc.constantFrom("A", "B", "__proto__"))
    .map(([a, b, label]) => ({ start: Math.min(a, b), end: Math.max(a, b) + 1, label })),
  { maxLength: 14 },
);

test("encodes the paper's example", () => {
  const spans = [
    { start: 7, end: 9, label: "GPE" },
    { start: 2, end: 3, label: "GPE" },
    { start: 1, end: 9, label: "ORG" },
    { start: 4, end: 5, label: "GPE" },
  ];
  expect(show(encodeTags(spans, 10)).join(" ")).toBe(
    "O B-ORG I-ORG|U-GPE I-ORG I-ORG|U-GPE I-ORG I-ORG I-ORG|B-GPE L-ORG|L-GPE O",
  );
});

test("any set of spans survives: nested, crossing, or two types on one span", () => {
  fc.assert(
    fc.property(anySpans, (spans) => {
      expect(bare(decodeTags(encodeTags(spans, length)))).toEqual(distinctSpans(spans));
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test("slots point at each tag exactly once", () => {
  fc.assert(
    fc.property(anySpans, (spans) => {
      const tags = encodeTags(spans, length);
      const owners = tags.map(() => []);
      for (const { start, slots, label } of decodeTags(tags)) {
        for (const [i, slot] of slots.entries()) owners[start + i][slot] = label;
      }
      expect(owners).toEqual(tags.map((token) => token.map((tag) => tag.label)));
    }),
    { seed: 2 },
  );
});

test.each([
  ["I-A I-A O I-B", "0-2 A, 3-4 B"],
  ["B-A I-B L-B L-B", "0-1 A, 1-3 B, 3-4 B"],
  ["B-A O L-A", "0-1 A, 2-3 A"],
  ["U-A|U-A", "0-1 A, 0-1 A"],
])("reads ill-formed %s without joining tokens that are apart", (line, expected) => {
  expect(
    decodeTags(parse(line))
      .map((s) => `${s.start}-${s.end} ${s.label}`)
      .join(", "),
  ).toBe(expected);
});

test("refuses a span outside its sentence", () => {
  expect(() => encodeTags([{ start: 1, end: 4, label: "A" }], 3)).toThrow(/1–4/);
});
