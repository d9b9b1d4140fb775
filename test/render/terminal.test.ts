import { stripVTControlCharacters } from "node:util";
import fc from "fast-check";
import stringWidth from "string-width";
import { expect, test } from "vitest";
import { cellsOf } from "../../src/render/cells.ts";
import { drawDocument } from "../../src/render/terminal.ts";

/** Each entity is "LABEL=phrase". */
function draw(text, entities, columns = 80) {
  const spans = entities.map((entity) => {
    const [label, phrase] = entity.split("=");
    return { start: text.indexOf(phrase), end: text.indexOf(phrase) + phrase.length, label };
  });
  return `\n${drawDocument({ text, spans }, { columns, color: false })}`;
}

test("inner entities lie nearest the text", () => {
  expect(draw("She left the Bank of China for Austin.", ["ORG=Bank of China", "LOC=China", "LOC=Austin"])).toBe(`
She left the Bank of China for Austin.
                     └LOC┘     └LOC─┘
             └────ORG────┘
`);
});

test("crossing entities, and two labels on one span, get a row each", () => {
  expect(draw("New York Times Square", ["ORG=New York Times", "LOC=Times Square", "FAC=Times Square"])).toBe(`
New York Times Square
         └───FAC────┘
         └───LOC────┘
└────ORG─────┘
`);
});

test("a wide label stands beside its bracket, clear of the next one, and within the line", () => {
  expect(draw("IL-2 binds IL-4 in T", ["protein=IL-2", "protein=IL-4", "cell=T"], 22)).toBe(`
IL-2 binds IL-4 in T
└──┘protein    cell┴
           └──┘protein
`);
  expect(draw("abc", [`${"long".repeat(9)}=abc`], 10)).toBe("\nabc\n└─┘longlo…\n");
});

test("lines end between entities where they can, and a cut entity is labelled on each line", () => {
  const text = "She left the University of Texas at Austin.";
  expect(draw(text, ["ORG=University of Texas at Austin", "LOC=Austin"], 24)).toBe(`
She left the
University of Texas at
└────────ORG─────────┄
Austin.
└LOC─┘
┄ORG─┘
`);
});

test("wide characters, emoji, accents and tabs keep the brackets in line", () => {
  expect(draw("北京大学 👩‍👩‍👧©\tcafe\u0301 Oslo", ["L=北京", "ORG=北京大学", "X=cafe\u0301", "Y=Oslo"])).toBe(`
北京大学 👩‍👩‍👧© cafe\u0301 Oslo
└L─┘         └X─┘ └Y─┘
└─ORG──┘
`);
});

test("an entity runs over line breaks", () => {
  expect(draw("in South\r\n\r\nAfrica\n", ["LOC=South\r\n\r\nAfrica"])).toBe(
    "\nin South\n   └LOC┄\n\nAfrica\n┄LOC─┘\n",
  );
});

test("empty text draws nothing, and a terminal of unknown width gets whole lines", () => {
  expect(draw("", [])).toBe("\n");
  expect(draw("a line of more than ten columns", [], 0)).toBe("\na line of more than ten columns\n");
});

const unit = fc.constantFrom(..."aaaab   \t\r\n\x1b\x9b\0\u202e\u0301\u200d中😀🇳🇴🏽", "\ud800", "👩‍👩‍👧");

test("graphemes found piece by piece are those of the whole text", () => {
  const property = fc.property(fc.string({ unit, minLength: 400, maxLength: 900 }), (text) => {
    const whole = Array.from(new Intl.Segmenter().segment(text), ({ index }) => index);
    expect(Array.from(cellsOf(text), ({ start }) => start)).toEqual(whole);
  });
  fc.assert(property, { seed: 1 });
});

test("any document fits the width, loses no letter or entity, and lets no control character through", () => {
  const ranges = fc.array(fc.tuple(fc.nat(), fc.nat(30)), { maxLength: 8 });
  const texts = fc.string({ unit, minLength: 1, maxLength: 120, size: "max" });
  const property = fc.property(texts, ranges, fc.integer({ min: 10, max: 40 }), (text, picks, columns) => {
    const spans = picks.map(([at, more], index) => {
      const start = at % text.length;
      return { start, end: Math.min(text.length, start + 1 + more), label: `${index}\x1b[J\n` };
    });
    const plain = drawDocument({ text, spans }, { columns, color: false });
    const colored = drawDocument({ text, spans }, { columns, color: true });
    expect(stripVTControlCharacters(colored)).toBe(plain);
    expect(colored !== plain).toBe(spans.length > 0);
    for (const line of plain.split("\n")) {
      expect(stringWidth(line)).toBeLessThanOrEqual(columns);
      expect(line).not.toMatch(/[\p{Cc}\p{Cs}\u202e]/u);
    }
    expect(plain.match(/[ab中😀]/gu)).toEqual(text.match(/[ab中😀]/gu));
    for (const index of spans.keys()) expect(plain).toContain(`${index}`);
    expect(plain.match(/[└┴]/g) ?? []).toHaveLength(spans.length);
    expect(plain.match(/[┘┴]/g) ?? []).toHaveLength(spans.length);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
