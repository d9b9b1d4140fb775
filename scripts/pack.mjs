// Runs before and after `npm pack`. A git URL needs the `prepare` script, but in an archive npm would take it for an
// install script, and warn. So it has another name while the archive is made.
import { execSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";

/** @param {string} name */
const renamePrepare = (name) =>
  writeFileSync("package.json", readFileSync("package.json", "utf8").replace(/"prepare(:packing)?":/, `"${name}":`));

if (process.argv[2] === "after") renamePrepare("prepare");
else {
  // What was compiled from files that have since gone must not be taken along.
  rmSync("dist", { recursive: true, force: true });
  execSync("node scripts/set-up.mjs", { stdio: "inherit" });
  renamePrepare("prepare:packing");
}
