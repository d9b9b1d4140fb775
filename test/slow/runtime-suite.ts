// The installed package in runtimes other than Node on this system. packaging.test.ts runs it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { installed } from "../../scripts/installed.ts";
import { hostFolder } from "../../scripts/static-host.ts";
import { nodeUnderWine } from "../../scripts/wine.ts";
import { load } from "../../src/index.ts";
import { launchChromium, openPage } from "../../tools/chromium.ts";
import { scratch } from "../training/tiny.ts";
import { bun, nearly, run, SENTENCE } from "./packaging-steps.ts";

const PHONE = [{ label: "PHONE", text: "+44 20 7946 0018" }];
const MAIN = "node_modules/laminer/dist/cli/main.js";

/** Bundles as Wrangler does, and serves the Worker. Gives a function that sends it a request. */
async function startWorkerd(app: string, conditions: string[]) {
  const { metafile } = await build({
    absWorkingDir: app,
    entryPoints: ["worker.js"],
    outdir: "bundled",
    bundle: true,
    format: "esm",
    conditions,
    alias: { "laminer-english": "./node_modules/laminer/models/english.laminer" },
    loader: { ".wasm": "copy", ".laminer": "copy" },
    metafile: true,
  });
  const kinds = { js: "esModule", wasm: "wasm", laminer: "data" };
  const modules = Object.keys(metafile.outputs)
    .sort((a, b) => Number(b.endsWith(".js")) - Number(a.endsWith(".js")))
    .map((path) => `(name = "${basename(path)}", ${kinds[path.split(".").at(-1)]} = embed "${path}")`);
  writeFileSync(
    join(app, "workerd.capnp"),
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [(name = "main", worker = (compatibilityDate = "2025-09-01", modules = [${modules}]))],
      sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")]);`,
  );
  const program = join(installed("@cloudflare/workerd-linux-64", "1.20261217.1"), "bin/workerd");
  const stdio = ["ignore", "inherit", "inherit", "pipe"] as const;
  const child = spawn(program, ["serve", "workerd.capnp", "--control-fd=3"], { cwd: app, stdio: [...stdio] });
  onTestFinished(() => void child.kill("SIGKILL"));
  const [listening] = await Promise.race([once(child.stdio[3], "data"), once(child, "exit")]);
  const url = `http://127.0.0.1:${JSON.parse(listening).port}`;
  return async (body: object) => (await fetch(url, { method: "POST", body: JSON.stringify(body) })).json();
}

/** `app` gives a project in which pnpm has installed the package, with no links. */
export function runtimeSuite(app: () => string) {
  describe("outside this system's Node", () => {
    let expected;
    beforeAll(async () => {
      cpSync("test/slow/runtimes", app(), { recursive: true });
      expected = nearly(await (await load()).tag(SENTENCE));
      expect(expected).not.toEqual([]);
    });

    async function underWine(args: string[]) {
      const { status, output } = await nodeUnderWine(args, { cwd: app() });
      expect(status, output).toBe(0);
      return output;
    }
    const deno = () => join(installed("@deno/linux-x64-glibc", "2.9.6"), "deno");

    test.each([
      ["Bun", (args) => run(app(), [bun(), ...args])],
      [
        "Deno",
        (args) =>
          run(app(), [deno(), "run", "--allow-read", "--allow-env", "--allow-ffi", ...args], {
            DENO_NO_UPDATE_CHECK: "1",
          }),
      ],
      ["Windows' Node under Wine", underWine],
    ])("%s tags with the addon, also on a worker", async (_, runProgram) => {
      expect(await runProgram([MAIN, "--version"])).toContain("back end: native");
      expect(JSON.parse(await runProgram(["tag.js", SENTENCE]))).toEqual({
        entities: expected,
        inLongText: 3000 * expected.length,
        masked: "Call [PHONE].",
        notices: [],
      });
    });

    test("workerd tags with a model's bytes and the patterns, for several requests at once", async () => {
      const ask = await startWorkerd(app(), ["workerd", "worker", "browser"]);
      expect(await ask({ text: SENTENCE })).toEqual(expected);
      const texts = [1, 2, 3].map((times) => `${SENTENCE}\n\n`.repeat(100 * times));
      const counts = await Promise.all(texts.map(async (text) => (await ask({ text })).length));
      expect(counts).toEqual([100, 200, 300].map((times) => times * expected.length));
      expect(await ask({ source: "patterns", text: "Call +44 20 7946 0018." })).toMatchObject(PHONE);
      expect(await ask({ source: "english", text: SENTENCE })).toMatch(/^UsageError: .*give its bytes to load/);
    });

    test("a Worker that was bundled for a browser is told what it lacks", async () => {
      const ask = await startWorkerd(app(), ["browser"]);
      expect(await ask({ text: SENTENCE })).toMatch(/^LaminerError: .*export condition `workerd`/);
    });

    test("a page, and its Web Worker, load it from another origin with no bundler", async () => {
      const cdn = await hostFolder(join(app(), "node_modules/laminer"), { "access-control-allow-origin": "*" });
      const site = await hostFolder(
        join(scratch("index.html", "<title>Site</title><link rel=icon href=data:,>"), ".."),
      );
      const browser = await launchChromium();
      onTestFinished(async () => void [cdn.close(), site.close(), await browser.close()]);
      const { page, errors } = await openPage(browser);
      await page.goto(site.url);
      const tag = (source: string, text: string) =>
        `import("${cdn.url}dist/browser.min.js").then(async ({ load }) => (await load("${source}")).tag("${text}"))`;
      expect(await page.evaluate(tag("english", SENTENCE))).toEqual(expected);
      expect(await page.evaluate(tag("patterns", "Call +44 20 7946 0018."))).toMatchObject(PHONE);
      const script = JSON.stringify(
        `${tag("english", SENTENCE)}.then(postMessage, (error) => postMessage(String(error)))`,
      );
      const inWorker = `new Promise((resolve) => {
        const url = URL.createObjectURL(new Blob([${script}], { type: "text/javascript" }));
        new Worker(url, { type: "module" }).onmessage = ({ data }) => resolve(data);
      })`;
      expect(await page.evaluate(inWorker)).toEqual(expected);
      expect(errors).toEqual([]);
    });
  });
}
