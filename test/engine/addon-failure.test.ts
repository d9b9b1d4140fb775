// Whatever is wrong with the addon, WebAssembly takes over and the reason is given.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { ADDON_PATH } from "../../src/engine/kernel-files.ts";
import { HAS_ADDON } from "./backends.ts";

const FILES = "../../src/engine/kernel-files.ts";
let folder: string;
let copy: string;

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "laminer-"));
  copy = join(folder, "copy.node");
  vi.resetModules().stubEnv("LAMINER_BACKEND", "").stubEnv("LAMINER_ISA", "");
});
afterEach(() => {
  vi.doUnmock(FILES);
  vi.restoreAllMocks();
  rmSync(folder, { recursive: true });
});

async function expectReason(reason: RegExp, files = {}, warnings = 1) {
  vi.doMock(FILES, async (original) => ({ ...(await original<object>()), ...files }));
  const { openBackend } = await import("../../src/engine/open-backend.ts");
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  expect((await openBackend()).description).toMatch(new RegExp(`^wasm.*, since .*${reason.source}`));
  await expect(openBackend({ backend: "native" })).rejects.toThrow(reason);
  expect((await openBackend({ backend: "wasm" })).description).not.toContain("since");
  expect(warn.mock.calls).toEqual(Array(warnings).fill([expect.stringMatching(reason)]));
}

test("a system with no addon is named, with no warning", () =>
  expectReason(new RegExp(`no native addon for ${process.platform}-${process.arch}`), { ADDON_PATH: copy }, 0));

describe.runIf(HAS_ADDON)("the reason is given once, and wherever the back end is named, for an addon", () => {
  test("that the system refuses", async () => {
    vi.spyOn(process, "dlopen").mockImplementation(() => {
      throw new Error("GLIBC_2.99 not found");
    });
    await expectReason(/did not load: GLIBC_2.99 not found/);
  });

  test("from other sources, which is not even loaded", async () => {
    cpSync(ADDON_PATH, copy);
    const dlopen = vi.spyOn(process, "dlopen");
    await expectReason(/does not match its sources/, {
      ADDON_PATH: copy,
      sourcesDigest: () => "0123456789abcdef".repeat(4),
    });
    expect(dlopen).not.toHaveBeenCalled();
  });

  test.each([0, 20, 100_000])("of which only %i bytes are left", async (length) => {
    writeFileSync(copy, readFileSync(ADDON_PATH).subarray(0, length));
    await expectReason(/copy\.node/, { ADDON_PATH: copy });
  });

  test("that computes wrongly", async () => {
    const { dlopen } = process;
    vi.spyOn(process, "dlopen").mockImplementation((addon: { exports }, path) => {
      dlopen(addon, path);
      addon.exports = { ...addon.exports, runners: { idle: () => {} } };
    });
    await expectReason(/failed its check: 32-bit products are wrong/);
  });
});

test.runIf(HAS_ADDON)("the addon refuses a thread whose stack its kernels would overflow", async () => {
  const program = `const { parentPort, workerData } = require("node:worker_threads");
    try { process.dlopen({ exports: {} }, workerData), parentPort.postMessage("loaded") }
    catch (error) { parentPort.postMessage(error.message) }`;
  const loadWith = (stackSizeMb?: number) =>
    new Promise((resolve) => {
      const resourceLimits = stackSizeMb ? { stackSizeMb } : {};
      new Worker(program, { eval: true, execArgv: [], workerData: ADDON_PATH, resourceLimits }).on("message", resolve);
    });
  expect(await loadWith()).toBe("loaded");
  // Windows gives a thread at least the stack that node.exe names.
  expect(await loadWith(0.5)).toMatch(process.platform === "win32" ? "loaded" : "less than 1.5 MB of stack");
});
