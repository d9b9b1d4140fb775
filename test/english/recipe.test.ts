import { expect, test } from "vitest";
import { fromBrackets, toBrackets, withoutParts } from "../../tools/english/example.ts";
import { expand } from "../../tools/english/made-up.ts";
import { PRIVATE } from "../../tools/english/raw-text.ts";
import { Rng } from "../../tools/english/rng.ts";
import { completed, withSoundInnerNames } from "../../tools/english/student.ts";
import { forTeacher } from "../../tools/english/teacher.ts";

test("brackets give nested spans and back, and other brackets stay text", () => {
  const line = "[PER Ann] left the [ORG Bank of [LOC China]] [1].";
  expect(fromBrackets(line).text).toBe("Ann left the Bank of China [1].");
  expect(toBrackets(fromBrackets(line))).toBe(line);
});

test("a part of a person's or a place's name is no inner name", () => {
  const example = fromBrackets("[PER [PER Ann] Lee], [LOC New [LOC York]], [LOC [LOC York] Station]");
  expect(toBrackets(withoutParts(example))).toBe("[PER Ann Lee], [LOC New York], [LOC [LOC York] Station]");
});

test("a model adds inner and unmarked names to a corpus's, but never moves an edge", () => {
  const gold = fromBrackets("Ann left [ORG Leeds United] fans");
  const added = (found) => completed(gold, fromBrackets(found)).map((example) => toBrackets(example));
  expect(added("[PER Ann] left [LOC [LOC Leeds] United] fans")).toEqual([
    "[PER Ann] left [ORG [LOC Leeds] United] fans",
  ]);
  expect(added("Ann left [ORG Leeds United fans]")).toEqual([]);
});

test("an inner name is no ordinary word, and stands alone elsewhere if it has the outer name's label", () => {
  const lines = ["[LOC York] or [LOC York], in space", "[LOC [LOC York] Station]", "[LOC [PER Ann Lee] Hall]"];
  const unsound = ["[ORG [LOC Space] Agency]", "[LOC [LOC Enderly] Park]"];
  const kept = withSoundInnerNames([...lines, ...unsound].map(fromBrackets)).map((example) => toBrackets(example));
  expect(kept).toEqual([...lines, "[ORG Space Agency]", "[LOC Enderly Park]"]);
});

test("the teacher never reads a name as a text's first word", () => {
  const asRead = (line) => toBrackets(forTeacher(fromBrackets(line)));
  expect(["[PER Ann] left.", "She left."].map(asRead)).toEqual([". [PER Ann] left.", "She left."]);
});

test("the grammar expands rules in any letter case, and names one that is missing", () => {
  const grammar = new Map(Object.entries({ line: ["[LOC {^town}] {_town}"], town: ["Oslo"], broken: ["{lost}"] }));
  expect(expand(grammar, "line", new Rng(1))).toBe("[LOC OSLO] oslo");
  expect(() => expand(grammar, "broken", new Rng(1))).toThrow('no rule "lost"');
});

test.each(["Write to jo@example.org.", "Call (202) 555-0143.", "She lives at 12 Elm Tree Road."])(
  "text that may be private is left out: %s",
  (text) => expect(text).toMatch(PRIVATE),
);
