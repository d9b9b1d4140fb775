import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { accuracyAgainstSpeed } from "../../experiments/plot.ts";
import { PLOT, pages } from "../../experiments/tables.ts";

test.each(pages())("the tables of $path are those of the committed results", ({ current, wanted }) => {
  expect(current).toContain("<!-- experiments: ");
  expect(current).toBe(wanted);
});

test("the plot is that of the committed results", () => {
  expect(readFileSync(PLOT, "utf8")).toBe(accuracyAgainstSpeed());
});
