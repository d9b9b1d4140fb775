import fc from "fast-check";
import { expect, test } from "vitest";
import { mapOffsets } from "../../src/text/offsets.ts";

const texts = fc.array(fc.constantFrom("a", "é", "😀", "\r", "\n", "\ud800", "\udc00")).map((parts) => parts.join(""));

test.each([
  ["code-points", (text) => [...text]],
  ["code-points-lf", (text) => text.match(/\r\n|./gsu) ?? []],
  ["utf-16", (text) => text.split("")],
])("%s agrees with counting one by one", (unit, split) => {
  fc.assert(
    fc.property(texts, (text) => {
      const pieces = split(text);
      const map = mapOffsets(text, unit);
      expect(map.length).toBe(pieces.length);
      for (let count = 0; count <= pieces.length; count++) {
        const units = pieces.slice(0, count).join("").length;
        expect([map.toUtf16(count), map.fromUtf16(units)]).toEqual([units, count]);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
