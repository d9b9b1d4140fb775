// What a user does to get the package, in a scratch folder that sees nothing of the checkout's tools.
import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { afterAll, expect } from "vitest";
import { installed } from "../../scripts/installed.ts";

const scratch = mkdtempSync(join(tmpdir(), "laminer-package-"));
// On a slow disk this takes longer than Vitest lets a worker stay silent.
afterAll(() => rm(scratch, { recursive: true, force: true }));

export const SENTENCE = "Maria Lopez left the Bank of China for the University of Texas at Austin.";
export const bun = () => join(installed("@oven/bun-linux-x64", "1.5.0"), "bin/bun");
export const USER_ENV = {
  ...process.env,
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.includes("node_modules"))
    .join(delimiter),
  NODE_ENV: undefined,
  NODE_PATH: undefined,
  LAMINER_BACKEND: undefined,
  npm_config_audit: "false",
  npm_config_fund: "false",
  npm_config_prefer_offline: "true",
};

/** Gives the standard output. A failure shows both outputs. */
export const run = (cwd: string, [command, ...args]: string[], env = {}) =>
  new Promise<string>((resolve, reject) => {
    execFile(command, args, { cwd, env: { ...USER_ENV, ...env } }, (error, stdout) =>
      error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve(stdout),
    );
  });

/** A new repository with the tracked files as they now stand. */
export async function freshClone() {
  const clone = join(scratch, "clone");
  const files = (await run(".", ["git", "ls-files", "-z"])).split("\0").filter(existsSync);
  for (const file of files) cpSync(file, join(clone, file));
  await run(clone, ["git", "init"]);
  await run(clone, ["git", "add", "--force", "."]);
  await run(clone, [
    "git",
    "-c",
    "user.name=test",
    "-c",
    "user.email=",
    "commit",
    "--quiet",
    "--no-gpg-sign",
    "-mCopy",
  ]);
  return clone;
}

/** Gives the archive's path. */
export async function pack(clone: string) {
  const output = await run(clone, ["npm", "pack", "--silent", "--pack-destination", scratch]);
  return join(scratch, output.trim());
}

/** A new project, after `npm install` or another command has run with these arguments. */
export async function installInto(name: string, args: string[], command = ["npm", "install"]) {
  const app = join(scratch, name);
  mkdirSync(app);
  writeFileSync(join(app, "package.json"), '{"private": true, "type": "module"}');
  await run(app, [...command, ...args]);
  return app;
}

/** The same entities, with scores as near as two back ends give. */
export const nearly = (entities) => entities.map((entity) => ({ ...entity, score: expect.closeTo(entity.score, 2) }));
