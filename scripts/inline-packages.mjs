// Builds a package into the file that uses it. Most of these take megabytes to install, for a small part that is used.
// @exodus/bytes would make package managers refuse Node before 20.19.
import { appendFileSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "esbuild";
import { asComment, BETWEEN_LICENCES, licencesIn } from "./licences.mjs";

/** @type {[name: string, file: string, platform?: import("esbuild").Platform][]} */
const USERS = [
  ["jsfive", "dist/pretrained/elmo/hdf5.js"],
  ["hash-wasm", "dist/pretrained/bert/browser-files.js"],
  ["htmlparser2", "dist/redaction/files/markup.js"],
  ["@exodus/bytes/encoding.js", "dist/io/encodings.js", "node"],
  ["@exodus/bytes/base64.js", "dist/io/base64.js", "neutral"],
];

for (const [name, file, platform] of USERS) {
  /** @param {import("esbuild").OnResolveArgs} imported */
  const keepImport = ({ path, kind, importer }) => ({
    external: kind !== "entry-point" && path !== name && importer === resolve(file) ? true : undefined,
  });
  const { metafile } = await build({
    entryPoints: [file],
    outfile: file,
    allowOverwrite: true,
    bundle: true,
    format: "esm",
    platform,
    metafile: true,
    plugins: [{ name: "keep-imports", setup: ({ onResolve }) => onResolve({ filter: /./ }, keepImport) }],
  });
  appendFileSync(file, asComment(licencesIn(metafile).join(BETWEEN_LICENCES)));
}
