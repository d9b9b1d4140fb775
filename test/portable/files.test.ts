import { chmodSync, closeSync, mkdirSync, openSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { expandWildcards } from "../../src/cli/wildcards.ts";
import { writeAtomically } from "../../src/io/atomic-write.ts";
import { digestOfValue } from "../../src/io/digest.ts";
import { fetchFromHub } from "../../src/io/hub.ts";
import { newOwner } from "../../src/io/owner.ts";
import { OutputLock } from "../../src/jobs/lock.ts";
import { startHub } from "../io/loopback-hub.ts";
import { folderOf, read } from "../jobs/folders.ts";
import { scratch } from "../training/tiny.ts";

test("a file is replaced though another reader has it open for a moment, or it is read-only", async () => {
  const folder = folderOf({ "a.txt": "old" });
  const path = join(folder, "a.txt");
  const reader = openSync(path, "r");
  await writeAtomically(path, ["new"], async () => Boolean(setTimeout(() => closeSync(reader), 50)));
  expect(read(path)).toBe("new");
  chmodSync(path, 0o444);
  await writeAtomically(path, ["newer"]);
  expect([read(path), readdirSync(folder)]).toEqual(["newer", ["a.txt"]]);
});

test("a killed job's lock is taken over, though its process id has been given out again", async () => {
  const folder = scratch("locks");
  // As a system that gives no start time writes it. The id is this process's own.
  const file = join(folder, `${newOwner().replace(/-\d+(-\w+)$/, "-0$1")}.job`);
  mkdirSync(`${file}.lock`, { recursive: true });
  writeFileSync(file, digestOfValue("output"));
  const earlier = new Date(Date.now() - 60_000);
  utimesSync(`${file}.lock`, earlier, earlier);
  const lock = new OutputLock(folder);
  await lock.acquire(["output"], async () => {});
  await expect(new OutputLock(folder).acquire(["output"], async () => {})).rejects.toThrow(`Process ${process.pid}`);
  await lock.release(async () => {});
  expect(readdirSync(folder)).toEqual([]);
});

test("the hub's cache serves a download again offline, whatever links the system allows", async () => {
  const commit = "a".repeat(40);
  const hub = await startHub({
    "owner/name": { refs: { main: commit }, commits: { [commit]: { "sub/a.json": "{}" } } },
  });
  onTestFinished(() => void [hub.close(), vi.unstubAllEnvs()]);
  vi.stubEnv("HF_ENDPOINT", hub.url)
    .stubEnv("HF_HUB_CACHE", scratch("hub"))
    .stubEnv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1");
  for (const offline of ["0", "1"]) {
    vi.stubEnv("HF_HUB_OFFLINE", offline);
    const { folder, missing } = await fetchFromHub("owner/name", ["sub/a.json", "b.json"]);
    expect([read(folder, "sub/a.json"), missing]).toEqual(["{}", ["b.json"]]);
  }
  expect(hub.requests.filter(({ method }) => method === "GET")).toHaveLength(1);
});

test.each([
  ["*.txt", ["a (1).txt", "b.TXT"]],
  ["?.*", ["b.TXT", "c.md"]],
  ["a (?).t*", ["a (1).txt"]],
  [".*", [".hidden.txt"]],
  ["*/x.txt", ["[d]/x.txt", "e/x.txt"]],
  ["[d]/*", ["[d]/x.txt"]],
  ["*/?.txt", ["[d]/x.txt", "e/x.txt", "f/y.txt"]],
  ["*.csv", ["*.csv"]],
  ["gone/*", ["gone/*"]],
  ["c.md", ["c.md"]],
])("the wildcards of %s give %j", (pattern, expected) => {
  const names = ["a (1).txt", "b.TXT", "c.md", ".hidden.txt", "[d]/x.txt", "e/x.txt", "f/y.txt"];
  const folder = folderOf(Object.fromEntries(names.map((name) => [name, ""])));
  const paths = expandWildcards(join(folder, pattern));
  expect(paths.map((path) => relative(folder, path).replaceAll(sep, "/"))).toEqual(expected);
});
