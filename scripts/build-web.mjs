// Bundles the playground into dist/web/, for any static host, the page of `laminer annotate` into dist/annotate/, and
// the report's script and style into dist/report/.
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { asComment, BETWEEN_LICENCES, licencesIn } from "./licences.mjs";

const ENGLISH = "models/english.laminer";
/** @type {import("esbuild").BuildOptions} */
const MINIFIED = { bundle: true, minify: true, target: "es2022", logLevel: "warning" };

/** @param {import("esbuild").Metafile} metafile */
const allLicences = (metafile) =>
  [`laminer\n\n${readFileSync("LICENSE", "utf8")}`, ...licencesIn(metafile)].join(BETWEEN_LICENCES);

/**
 * Builds, and gives the licences of the packages that went in.
 * @param {import("esbuild").BuildOptions & { outdir: string }} options
 */
async function bundle(options) {
  const { metafile } = await build({ ...MINIFIED, ...options, metafile: true });
  // Names have hashes in them, so older builds' files would pile up.
  for (const name of readdirSync(options.outdir)) {
    if (!(`${options.outdir}/${name}` in metafile.outputs)) rmSync(`${options.outdir}/${name}`, { force: true });
  }
  return allLicences(metafile);
}

/**
 * @param {string} page
 * @param {string} folder
 */
function copyPage(page, folder) {
  copyFileSync(`web/${page}/index.html`, `${folder}/index.html`);
  copyFileSync("web/common/icon.svg", `${folder}/icon.svg`);
}

async function buildPlayground() {
  const licences = await bundle({
    entryPoints: ["main.ts", "worker.ts", "main.css"].map((name) => `web/playground/${name}`),
    // The worker looks for ../kernels/*.wasm, as src/browser-assets.ts does.
    outdir: "dist/web/app",
    format: "esm",
    splitting: true,
    alias: { "csv-stringify/sync": "csv-stringify/browser/esm/sync" },
  });
  writeFileSync("dist/web/licences.txt", licences);
  mkdirSync("dist/web/kernels", { recursive: true });
  for (const name of ["kernels.wasm", "relaxed.wasm"]) copyFileSync(`kernels/${name}`, `dist/web/kernels/${name}`);
  copyPage("playground", "dist/web");
  writeFileSync(
    "dist/web/playground.json",
    `${JSON.stringify({ models: [{ name: "english", url: "english.laminer" }] })}\n`,
  );
  // `npm run english` makes the model, and needs a build first.
  if (existsSync(ENGLISH)) copyFileSync(ENGLISH, "dist/web/english.laminer");
  else console.error(`There is no ${ENGLISH}, so the playground in dist/web/ has no model of its own.`);
}

async function buildAnnotate() {
  const outdir = "dist/annotate";
  const licences = await bundle({
    entryPoints: ["web/annotate/main.ts", "web/annotate/main.css"],
    outdir,
    format: "esm",
  });
  writeFileSync(`${outdir}/main.js`, asComment(licences), { flag: "a" });
  copyPage("annotate", outdir);
}

async function buildReport() {
  const licences = await bundle({ entryPoints: ["web/report/main.ts", "web/report/main.css"], outdir: "dist/report" });
  // A report is one file, so its script carries them.
  writeFileSync("dist/report/main.js", asComment(licences), { flag: "a" });
}

/** src/browser-assets.ts loads the patterns from ../dist/patterns.js, in the package and in the playground alike. */
async function buildPatterns() {
  const outdir = "dist/web/dist";
  const licences = await bundle({ entryPoints: { patterns: "src/rules/patterns/find.ts" }, outdir, format: "esm" });
  writeFileSync(`${outdir}/patterns.js`, asComment(licences), { flag: "a" });
  copyFileSync(`${outdir}/patterns.js`, "dist/patterns.js");
}

/** The browser's entry as one file, for a page that loads it from a CDN with no bundler. */
async function buildForCdn() {
  const outfile = "dist/browser.min.js";
  const { metafile } = await build({
    ...MINIFIED,
    entryPoints: ["src/browser.ts"],
    outfile,
    format: "esm",
    metafile: true,
  });
  writeFileSync(outfile, asComment(allLicences(metafile)), { flag: "a" });
}

await Promise.all([buildPlayground(), buildAnnotate(), buildReport(), buildPatterns(), buildForCdn()]);
