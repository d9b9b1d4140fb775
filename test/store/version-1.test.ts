import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { load } from "../../src/index.ts";
import { ARCHITECTURE_NAMES } from "../../src/models/architectures.ts";

const FOLDER = "test/fixtures/version-1";
const { texts, expected } = JSON.parse(readFileSync(`${FOLDER}/expected.json`, "utf8"));

test("a model of each architecture is kept", () => {
  expect(Object.keys(expected)).toEqual(expect.arrayContaining([...ARCHITECTURE_NAMES]));
});

describe.each([undefined, "wasm"])("on the back end %s", (backend) => {
  test.each(Object.keys(expected))("%s, saved in format version 1, gives what it gave then", async (name) => {
    const model = await load(`${FOLDER}/${name}.laminer`, { backend, threads: 1 });
    expect(model.info.card.about).toBe("A tiny model for tests.");
    expect(expected[name].flat().length).toBeGreaterThan(10);
    for (const [at, text] of texts.entries()) {
      const wanted = expected[name][at].map(([start, end, label, score]) => {
        return { start, end, label, score: expect.closeTo(score, 2) };
      });
      expect(await model.tag(text)).toMatchObject(wanted);
    }
  });
});
