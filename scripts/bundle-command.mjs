// Joins the command's modules into a few files. Node takes longer to find hundreds of modules than to tag a short text.
import { appendFileSync, chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { relative } from "node:path";
import { build } from "esbuild";
import { asComment, BETWEEN_LICENCES, licencesIn } from "./licences.mjs";

const FOLDER = "dist/cli";
const MAIN = `${FOLDER}/main.js`;
/**
 * Most runs load these, and each has many modules. The library's other dependencies stay imports. Packages that only
 * the command uses are joined too, and so are devDependencies.
 */
const JOINED = ["zod", "entities", "lossless-json"];
/** For the joined CommonJS packages, which require Node's modules. */
const REQUIRE =
  'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);\n';

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

/**
 * A module still finds its workers and files from where it was.
 * @param {import("esbuild").OnLoadArgs} module
 */
function withOwnUrl({ path }) {
  const url = `new URL(${JSON.stringify(relative(FOLDER, path).replaceAll("\\", "/"))}, import.meta.url).href`;
  return { contents: readFileSync(path, "utf8").replaceAll("import.meta.url", url) };
}

const { metafile, outputFiles } = await build({
  entryPoints: [MAIN],
  outdir: FOLDER,
  write: false,
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  external: Object.keys(dependencies).filter((name) => !JOINED.includes(name)),
  // Names stay, so that a stack trace can be read.
  minifyWhitespace: true,
  lineLimit: 200,
  metafile: true,
  logLevel: "error",
  plugins: [{ name: "own-url", setup: ({ onLoad }) => onLoad({ filter: /\.js$/ }, withOwnUrl) }],
});
rmSync(FOLDER, { recursive: true });
mkdirSync(FOLDER);
for (const { path, text } of outputFiles)
  writeFileSync(path, text.includes("Dynamic require of") ? REQUIRE + text : text);
appendFileSync(MAIN, asComment(licencesIn(metafile).join(BETWEEN_LICENCES)));
chmodSync(MAIN, 0o755);
