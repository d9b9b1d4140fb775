import { expect, test } from "vitest";
import { cuedAccounts } from "../../src/redaction/account-cues.ts";
import { trimmedGuess, withInitials, withoutJoinedNames } from "../../src/redaction/guess.ts";
import { labelledValues } from "../../src/redaction/labelled-values.ts";
import { cuedNames } from "../../src/redaction/name-cues.ts";
import { cellsUnderHeadings } from "../../src/redaction/text-tables.ts";
import { wholeAddresses } from "../../src/redaction/whole-addresses.ts";

test.each([
  ["Ask Mrs. Green or dr okafor, or Prof Anna van der Berg.", ["Green", "okafor", "Anna van der Berg"]],
  ["Her maiden name is Key, and my name is not known.", ["Key"]],
  ["Hi June,\nHi Team,\nDear Customer,\nHello World", ["June"]],
  ["Kind regards,<br><b>Ren&eacute;e</b> J. Long<br>Sales", ["Ren&eacute;e</b> J. Long"]],
  ["Patient: Wanjiru Field\nFrom: Accounts", ["Wanjiru Field"]],
  ["Hope said that we should call Rose. Hope this helps. Will you mark it?", ["Hope", "Rose"]],
  ["April and Summer are out. Prices in April and May are high.", ["April", "Summer"]],
  ["See Okoye_Chidi_cv.pdf and Annual_Report.pdf", ["Okoye_Chidi"]],
  ["Ms Thu met Mr. Sales and Dr Im at 5 Oak Dr. Please knock.", ["Thu", "Sales", "Im"]],
  ["Her mum (Sian) came.\nTue: Lind, Faith\n", ["Sian", "Faith"]],
  ["Go to 5 Oak Dr. The door is red. Sorry, Monday is full.", []],
])("%j has %j", (text, names) => {
  expect(cuedNames(text).map(({ start, end }) => text.slice(start, end))).toEqual(names);
});

test.each([
  ["for Maria Lopez will", "PER", 0.03, ["Maria Lopez"]],
  ["Great Video", "MISC", 0.03, []],
  ["Hej Maria", "PER", 0.9, ["Maria"]],
  ["marcus im", "PER", 0.9, ["marcus"]],
  ["Im Ji-woo", "PER", 0.9, ["Im Ji-woo"]],
  ["mg", "ORG", 0.9, []],
  ["MG", "PER", 0.9, ["MG"]],
  ["DOB", "ORG", 0.9, []],
  ["mark", "PER", 0.2, ["mark"]],
  ["bank of the west", "ORG", 0.9, ["bank of the west"]],
])("the guess %j, as %s at %d, gives %j", (text, label, score, names) => {
  const spans = trimmedGuess(text, { start: 0, end: text.length, label, score });
  expect(spans.map(({ start, end }) => text.slice(start, end))).toEqual(names);
});

test.each([
  ["meet at 31 Protea Laan, Benoni on 3 May", ["Protea Laan", "Benoni"], "31 Protea Laan, Benoni"],
  [
    "to Blk 7 Bedok Road 12, #04-118, Singapore 460007 please",
    ["Bedok Road"],
    "Blk 7 Bedok Road 12, #04-118, Singapore 460007",
  ],
  ["the one at forty-one Station Road, 2 parcels", ["Station Road"], "forty-one Station Road"],
  ["at 2-5-1 Ebisu, Tokyo. Then left", ["Ebisu"], "2-5-1 Ebisu, Tokyo"],
  ["Visit 17 Herzl, Haifa, Israel. Then rest", ["Haifa"], "17 Herzl, Haifa, Israel"],
  [
    "to Flat C, 18/F, 8 Hoi Road, Of. 502, kv. 3\n4602 Kowloon\nThanks for that",
    ["Hoi Road"],
    "Flat C, 18/F, 8 Hoi Road, Of. 502, kv. 3\n4602 Kowloon",
  ],
  ["Sales Director\n7 Mill Lane\nBest Wishes", ["Mill Lane"], "7 Mill Lane"],
  ["She lived at 907 Pecan.", ["Pecan"], "907 Pecan"],
  ["its jl. melati no. 27 rt 03 ok", ["melati"], "jl. melati no. 27 rt 03"],
  ["It ended Peru 2, Chile 1.", ["Peru", "Chile"], undefined],
  ["In 2008 Wall Street fell, and 5 London banks did.", ["Wall Street", "London"], undefined],
])("%j, with the places %j, has the address %j", async (text, places, address) => {
  const spans = places.map((place) => ({ start: text.indexOf(place), end: text.indexOf(place) + place.length }));
  const found = await wholeAddresses(
    text,
    spans.map((span) => ({ ...span, label: "LOC", score: 0.8 })),
  );
  expect(found.map(({ start, end }) => text.slice(start, end))).toEqual(address ? [address] : []);
});

const shown = (text, spans) => spans.map(({ start, end, label }) => `${label} ${text.slice(start, end)}`);

test.each([
  ["paid to J. R. OKAFOR", "J. R. OKAFOR"],
  ["paid to A OKAFOR", "A OKAFOR"],
  ["in the U.S. OKAFOR", "OKAFOR"],
  ["WHEN I OKAFOR", "OKAFOR"],
])("in %j, the name is %j", (text, name) => {
  const span = withInitials(text, { start: text.length - 6, end: text.length, label: "PER" });
  expect(text.slice(span.start, span.end)).toBe(name);
});

test.each([
  [
    "patient:\n  surname: black\r\n  dob: 010280\n  address: The Old Forge",
    ["PER black", "DATE 010280", "ADDRESS The Old Forge"],
  ],
  ["- **First name:** sky   Zip: 4000 | last_name = 'wolf'", ["PER sky", "ADDRESS 4000", "PER wolf"]],
  ["ADR;TYPE=HOME:;;Kotitie 12;Espoo;;02100", ["ADDRESS Kotitie 12;Espoo;;02100"]],
  [
    "name: nginx\nproduct name: Lamp\nSurname: not known\nAddress: same as above\nIP address: none\nsurname: string;",
    [],
  ],
  ["Surname:\nNotes", []],
])("the values in %j are %j", (text, values) => {
  expect(shown(text, labelledValues(text))).toEqual(values);
});

test.each([
  ['Here it is:\nSurname,note,dob,\nking,"late, again",010290\nThanks, all', ["PER king", "DATE 010290"]],
  ["| Name | Role |\n|---|---|\n| Page | Chair |", ["PER Page"]],
  ["Send your name, address, and phone\nto us, or to them, today", []],
])("the cells in %j are %j", (text, values) => {
  expect(shown(text, cellsUnderHeadings(text))).toEqual(values);
});

test("a keyword or a package's scope is no user's name", () => {
  const text = '"@type" @Override @font-face @acme/tools, but @green and @type.writer';
  expect(shown(text, cuedAccounts(text))).toEqual(["ID green", "ID type.writer"]);
});

test.each([
  ["Harper and Idris", 0.02, false],
  ["Harper, and Idris of the Acme", 0.02, false],
  ["Harper v. Idris", 0.002, false],
  ["Harper and Idris", 0.3, true],
  ["Harper Idris", 0.02, true],
  ["Harper van Idris", 0.02, true],
  ["Harper and will and Idris", 0.02, true],
  ["Harper and Idris Zorn", 0.02, true],
])("a guess at all of %j that scores %d, around likely names, is kept: %s", (text, score, isKept) => {
  const names = [...text.matchAll(/Harper|Idris|Acme/g)].map(({ 0: name, index }) => {
    return { start: index, end: index + name.length, label: "PER", score: 0.9 };
  });
  const spans = [...names, { start: 0, end: text.length, label: "ORG", score }];
  expect(withoutJoinedNames(text, spans)).toEqual(isKept ? spans : names);
});
