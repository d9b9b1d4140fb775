import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";

export const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

/** Starts the built command. `ended` gives its status, or the signal that ended it, and all that it wrote. */
export function start(args, nodeFlags = []) {
  const child = spawn(process.execPath, [...nodeFlags, MAIN, ...args]);
  onTestFinished(() => void child.kill("SIGKILL"));
  const output = { stdout: "", stderr: "" };
  child.stdin.on("error", () => {});
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  const ended = once(child, "close").then(([status, signal]) => ({ status: status ?? signal, ...output }));
  const until = async (name, pattern) => {
    while (!pattern.test(output[name])) {
      if (!Array.isArray(await Promise.race([once(child[name], "data"), ended]))) expect(output[name]).toMatch(pattern);
    }
  };
  return { child, ended, until };
}

export function run(args, input = "") {
  const { child, ended } = start(args);
  child.stdin.end(input);
  return ended;
}

export async function expectRefusal(args, status, message) {
  const result = await run(args);
  expect(result).toMatchObject({ status, stdout: "", stderr: expect.stringMatching(message) });
  expect(result.stderr).toMatch(/^error: /m);
  expect(result.stderr).not.toMatch(/^\s+at |epoch \d/m);
}

export const recordsOf = (stdout) =>
  stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
