import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { posix } from "node:path";
import { expect, test } from "vitest";

/** From the top down. A file may import from its own row and from those below. */
const LAYERS = [
  ["cli", "server"],
  ["index.ts", "browser.ts", "browser-assets.ts", "workerd.ts", "api"],
  ["jobs", "annotation"],
  ["tagging"],
  ["rules", "redaction"],
  ["training"],
  ["evaluation", "render"],
  ["models"],
  ["pretrained"],
  ["embeddings", "layers"],
  ["formats"],
  ["weights"],
  ["text"],
  ["io"],
  ["engine"],
  ["errors.ts", "messages.ts", "options.ts"],
];

const IMPORT = /^(?:import|export) (type )?(?:[^;"]* from )?"([^"]+)"|\bimport\("([^"]+)"\)/gm;
const source = new URL("../src/", import.meta.url);
const files = readdirSync(source, { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".ts"))
  .map((file) => file.replaceAll("\\", "/"));

/** A target is a path under src/, or a package's name. */
function importsOf(file) {
  return [...readFileSync(new URL(file, source), "utf8").matchAll(IMPORT)].map(([, type, fixed, dynamic]) => {
    const name = fixed ?? dynamic;
    const local = name.startsWith(".") && name.endsWith(".ts");
    return { local, target: local ? posix.join(posix.dirname(file), name) : name, runs: type === undefined };
  });
}

const layerOf = (file) => LAYERS.findIndex((names) => names.includes(file.split("/")[0]));

/** The files and packages that running `entry` can load. */
function reachedFrom(entry) {
  const reached = new Set([entry]);
  for (const file of reached) {
    if (!files.includes(file)) continue;
    for (const { target, runs } of importsOf(file)) if (runs) reached.add(target);
  }
  return [...reached];
}

test("every file has a layer", () => {
  expect(files.filter((file) => layerOf(file) < 0)).toEqual([]);
});

test("imports point down", () => {
  const edges = files.flatMap((file) =>
    importsOf(file).flatMap(({ local, target }) => (local ? [[file, target]] : [])),
  );
  expect(edges).toContainEqual(["cli/open-model.ts", "api/load.ts"]);
  expect(edges.filter(([file, target]) => layerOf(target) < layerOf(file))).toEqual([]);
});

/** The first chain of imports, types included, that leads back to where it began. */
function findCycle(importsByFile) {
  const cleared = new Set();
  function visit(file, chain) {
    if (chain.includes(file)) return [...chain.slice(chain.indexOf(file)), file];
    if (cleared.has(file)) return undefined;
    for (const target of importsByFile.get(file) ?? []) {
      const cycle = visit(target, [...chain, file]);
      if (cycle) return cycle;
    }
    cleared.add(file);
    return undefined;
  }
  return [...importsByFile.keys()].map((file) => visit(file, [])).find(Boolean);
}

test("no files import each other, even for types", () => {
  const imports = new Map(files.map((file) => [file, importsOf(file).map(({ target }) => target)]));
  expect(findCycle(imports)).toBeUndefined();
  imports.get("errors.ts").push("index.ts");
  expect(findCycle(imports)).toContain("errors.ts");
});

test("tagging needs nothing of Node's", () => {
  const tagging = reachedFrom("browser.ts");
  expect(tagging).toContain("engine/kernels/matmul.ts");
  expect(tagging.filter(isBuiltin)).toEqual([]);
  expect(reachedFrom("api/load.ts").filter(isBuiltin)).toContain("node:fs");
});
