import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { evaluate, load, train } from "../../src/index.ts";
import { ARCHITECTURE_NAMES } from "../../src/models/architectures.ts";
import { HAS_ADDON } from "../engine/backends.ts";
import { OF_LARGE_CORPORA } from "../training/tiny.ts";

const VARIANTS = [...ARCHITECTURE_NAMES.map((arch) => [arch, {}]), ["span", { ...OF_LARGE_CORPORA, layers: 2 }]];

async function spansOf(model, documents) {
  const found = [];
  for await (const { spans } of model.tagAll(documents)) found.push(spans);
  return found;
}

/** What every architecture must do: learn a small corpus by heart, and then give the same spans however it is run. */
export function describeArchitectures(readDocuments, options) {
  describe.each(VARIANTS)("%s %j", (arch, settings) => {
    let documents;
    let model;
    let found;
    beforeAll(async () => {
      documents = await readDocuments();
      model = await train(documents, { ...options, arch, settings: { ...options.settings, ...settings } });
      found = await spansOf(model, documents);
    }, 300_000);

    async function reloaded(loadOptions) {
      const folder = await mkdtemp(join(tmpdir(), "laminer-"));
      try {
        await model.save(join(folder, "m.laminer"));
        return await load(join(folder, "m.laminer"), loadOptions);
      } finally {
        await rm(folder, { recursive: true });
      }
    }

    test("learns its corpus, nested spans included", async () => {
      expect((await evaluate(model, documents)).f1).toBeGreaterThanOrEqual(0.85);
      expect(found.some((spans) => spans.some((span, i) => i > 0 && span.end <= spans[i - 1].end))).toBe(true);
      expect(found.flat().every(({ score }) => score > 0 && score <= 1)).toBe(true);
    });

    test("gives the same spans and scores after saving and loading", async () => {
      expect(await spansOf(await reloaded(), documents)).toEqual(found);
    });

    test("gives the same spans and scores alone or in any batch", async () => {
      for (const [index, document] of documents.entries()) expect(await model.tag(document)).toEqual(found[index]);
      const odd = (_, index) => index % 2 === 1;
      expect(await spansOf(model, documents.filter(odd).reverse())).toEqual(found.filter(odd).reverse());
    });

    test.runIf(HAS_ADDON)("gives the same spans under WebAssembly", async () => {
      const close = found.map((spans) => spans.map((span) => ({ ...span, score: expect.closeTo(span.score, 3) })));
      expect(await spansOf(await reloaded({ backend: "wasm" }), documents)).toEqual(close);
    });

    test("gives spans that do not overlap when asked", async () => {
      const flat = await Promise.all(documents.map((document) => model.tag(document, { flat: true })));
      expect(flat.every((spans) => spans.every((span, i) => i === 0 || span.start >= spans[i - 1].end))).toBe(true);
      expect(flat.map((spans) => spans.length > 0)).toEqual(found.map((spans) => spans.length > 0));
    });
  });
}
