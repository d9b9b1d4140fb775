import { expect, test } from "vitest";
import { pages } from "../../experiments/tables.ts";

test.each(pages())("the tables of $path are those of the committed results", ({ current, wanted }) => {
  expect(current).toContain("<!-- experiments: ");
  expect(current).toBe(wanted);
});
