import { expect, test } from "vitest";
import { mistakesIn, passing } from "../../web/report/errors.ts";

test("the report finds a name by its words, wherever its line was broken", () => {
  const texts = ["Bank of\r\n  China", "Bank of China", "Bank of Chile"];
  const missed = (text) => ({ kind: "missed", gold: { start: 0, end: text.length, label: "ORG" } });
  const mistakes = mistakesIn(texts.map((text) => ({ text, source: "", matches: [missed(text)] })));
  expect(mistakes.map(({ words }) => words)).toEqual(["Bank of China", "Bank of China", "Bank of Chile"]);
  expect(passing(mistakes, { words: " of  china" }).map(({ excerpt }) => excerpt.text)).toEqual(texts.slice(0, 2));
});
