// `npm run images`: takes the screenshots in docs/images/, of the English model's real results.
// It needs `chromium` on the path. The pages use the font Inter where it is installed (Debian's fonts-inter).
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { BrowserContextOptions, Page } from "playwright-core";
import { load, renderHtml } from "../src/index.ts";
import { launchChromium } from "../tools/chromium.ts";
import { annotateNews } from "./annotate-news.ts";
import { hardDocuments } from "./hard-documents.ts";
import { hostFolder } from "./static-host.ts";

const SENTENCE = "Maria Lopez left the Bank of China for the University of Texas at Austin.";
const WIDE: BrowserContextOptions = { viewport: { width: 1000, height: 600 }, colorScheme: "light" };
const NARROW: BrowserContextOptions = {
  viewport: { width: 390, height: 930 },
  colorScheme: "dark",
  isMobile: true,
  hasTouch: true,
};

const browser = await launchChromium(["--disable-lcd-text"]);
const host = await hostFolder("dist/web");
const scratch = mkdtempSync(join(tmpdir(), "laminer-images-"));
const pathOf = (name: string): string => `docs/images/${name}.png`;

async function drawFragment(name: string, html: string, style: string, deviceScaleFactor: number): Promise<void> {
  const page = await browser.newPage({ viewport: { width: 1200, height: 800 }, deviceScaleFactor });
  const frame = "color: #1a1d24; background: #fff; border: 1px solid #e1e4ea; border-radius: 12px";
  await page.setContent(
    `<!doctype html><main style="${frame}; font-family: Inter, sans-serif; ${style}">${html}</main>`,
  );
  await page.locator("main").screenshot({ path: pathOf(name), omitBackground: true });
}

async function visit(url: string, options: BrowserContextOptions, ready: string): Promise<Page> {
  const page = await browser.newPage(options);
  await page.goto(url);
  await page.waitForSelector(ready);
  return page;
}

try {
  mkdirSync("docs/images", { recursive: true });
  const model = await load();
  const result = renderHtml({ text: SENTENCE, spans: await model.tag(SENTENCE) }, { labels: model.info.labels });
  model.dispose();
  await drawFragment("result", result, "width: max-content; padding: 20px 28px 12px; font-size: 22px", 2);
  const column = "width: 620px; padding: 16px 24px; display: grid; gap: 12px; font-size: 18px";
  await drawFragment("viewer", renderHtml(hardDocuments), column, 1);

  const report = join(scratch, "report.html");
  execFileSync(process.execPath, ["dist/cli/main.js", "eval", "examples/news.jsonl", "--report", report], {
    stdio: "pipe",
  });
  for (const [ending, options] of [
    ["", WIDE],
    ["-narrow", NARROW],
  ] as const) {
    const playground = await visit(host.url, options, ".laminer-span");
    if (options === WIDE) await playground.setViewportSize({ width: 1000, height: 772 });
    await playground.screenshot({ path: pathOf(`playground${ending}`) });

    const page = await visit(pathToFileURL(report).href, options, "#errors article");
    if (options === NARROW) await page.locator("#errors").evaluate((errors) => errors.scrollIntoView());
    const last = options === WIDE && (await page.locator("#errors article").nth(1).boundingBox());
    const whole = last && { fullPage: true, clip: { x: 0, y: 0, width: 1000, height: last.y + last.height + 10 } };
    await page.screenshot({ path: pathOf(`report${ending}`), ...whole });
  }

  const editor = await annotateNews(scratch);
  try {
    for (const [ending, options] of [
      ["", { ...WIDE, viewport: { width: 1160, height: 640 } }],
      ["-narrow", { ...NARROW, viewport: { width: 390, height: 780 } }],
    ] as const) {
      const page = await visit(editor.url, options, ".laminer-span");
      await page.keyboard.press("/");
      await page.keyboard.type("University of\n");
      await page.locator("#desk[aria-busy=false] .editor-shade > div").waitFor();
      await page.getByRole("button", { name: "Stop", exact: true }).click();
      for (const key of ["Home", "n", "Space", "n", "Space", "n"]) await page.keyboard.press(key);
      await page.mouse.move(0, 0);
      await page.screenshot({ path: pathOf(`annotate${ending}`) });
      await page.close();
    }
  } finally {
    await editor.stop();
  }
} finally {
  await browser.close();
  host.close();
  rmSync(scratch, { recursive: true });
}
