// Makes a fresh clone ready, so that `npm start`, `npm test` and `npm pack` need nothing run before them.
import { execSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";

/** @param {string} command */
const run = (command) => execSync(command, { stdio: ["ignore", process.stderr, process.stderr] });

const installed = "node_modules/.package-lock.json";
if (!existsSync(installed) || statSync(installed).mtimeMs < statSync("package-lock.json").mtimeMs) {
  run("npm ci --include=dev --ignore-scripts --no-audit --no-fund");
}
run("npm run --silent build");
