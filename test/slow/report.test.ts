// The viewer and the report, in Chromium. Needs a build.
import { mkdirSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { hardDocuments } from "../../scripts/hard-documents.ts";
import { readCorpus, writeCorpus } from "../../src/index.ts";
import { run } from "../cli/run.ts";
import { drawnIn, eventually, expectNoSideScroll, MARKUP, markup, namesOf, PHONE, usePages } from "./pages.ts";

const { scratch, visit } = usePages();

async function pageOf(args, flag, options) {
  const path = scratch(`${args[0]}.html`);
  const { status, stdout, stderr } = await run([...args, flag, path]);
  expect(status, stderr).toBe(0);
  return { page: await visit(pathToFileURL(path).href, options), stdout };
}

/** Where the browser put each label, and the box of the first line of its underline. */
async function labelBoxes(page) {
  const session = await page.context().newCDPSession(page);
  const boxesOf = async ({ backendNodeId }) =>
    (await session.send("DOM.getContentQuads", { backendNodeId })).quads.map(([left, top, right, , , bottom]) => ({
      left,
      top,
      right,
      bottom,
    }));
  const walk = (node) => [node, ...(node.children ?? []).flatMap(walk)];
  const labelled = walk((await session.send("DOM.getDocument", { depth: -1 })).root).filter((node) =>
    node.attributes?.includes("data-label"),
  );
  const labels = await Promise.all(labelled.map((node) => boxesOf(node.pseudoElements[0])));
  const lines = await page.locator("[data-label]").evaluateAll((all) =>
    all.map((each) => {
      // Where two directions meet, one line may have several pieces.
      const pieces = [...each.getClientRects()].filter(({ top }, _, [first]) => top === first.top);
      const [{ top, bottom }] = pieces;
      return {
        top,
        bottom,
        left: Math.min(...pieces.map(({ left }) => left)),
        right: Math.max(...pieces.map(({ right }) => right)),
      };
    }),
  );
  return labels.map(([label], index) => ({ label, line: lines[index] }));
}

test("at any width, each label sits at an end of its underline, on the page and clear of the others", async () => {
  await writeCorpus(hardDocuments, scratch("hard.jsonl"));
  const { page } = await pageOf(["convert", scratch("hard.jsonl")], "-o");
  expect(await page.locator(".laminer").allTextContents()).toEqual(hardDocuments.map(({ text }) => text));
  for (const width of [300, 345, 390, 440, 560, 700, 1200]) {
    await page.setViewportSize({ width, height: 2400 });
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
    const boxes = await labelBoxes(page);
    expect(boxes).toHaveLength(hardDocuments.flatMap(({ spans }) => spans).length);
    for (const { label, line } of boxes) {
      const fromEnd = Math.min(Math.abs(label.left - line.left), Math.abs(label.right - line.right));
      const isPlaced =
        fromEnd < 1 && label.top > line.top && label.top < line.bottom && label.left >= 0 && label.right <= width;
      expect(isPlaced, JSON.stringify({ width, label, line })).toBe(true);
      const meets = (other) =>
        other.left < label.right && label.left < other.right && other.top < label.bottom && label.top < other.bottom;
      expect(boxes.filter((other) => meets(other.label))).toHaveLength(1);
    }
  }
});

test("markup in a text or a label stays text in `--to html`", async () => {
  const { page: converted } = await pageOf(["convert", MARKUP], "-o");
  expect(await drawnIn(converted)).toEqual(namesOf(markup.text, markup.spans));
  const { page: tagged } = await pageOf(["tag", MARKUP, "--to", "html"], "-o");
  for (const page of [converted, tagged]) {
    expect(await page.locator(".laminer").textContent()).toBe(markup.text);
    expect(await page.locator("script, b, i").count()).toBe(0);
  }
});

test("and in the report, on a phone", async () => {
  // This model's card has enough epochs for a curve.
  const { page } = await pageOf(["eval", MARKUP, "--model", "test/fixtures/version-2/span.laminer"], "--report", PHONE);
  expect(await drawnIn(page.locator(".gold"))).toEqual(namesOf(markup.text, markup.spans));
  expect(await page.locator(".laminer").allTextContents()).toEqual([markup.text, markup.text]);
  expect(await page.locator("i, .laminer b").count()).toBe(0);
  await page.locator("#labels").getByRole("button", { name: "<i>ORG</i>" }).tap();
  expect(await drawnIn(page.locator(".gold"))).toContain("<i>ORG</i> </script><b>R&D</b>");
  await page.locator("#training svg").first().waitFor();
  await expectNoSideScroll(page);
});

test("the report shows errors that were planted, most confident first, and filters them", async () => {
  const gold = await readCorpus("examples/news.jsonl");
  // Every person in the first 100 sentences becomes an organisation, and every place in the last 20 is left out.
  const plant = (span, index) => {
    if (index < 100 && span.label === "PER") return { ...span, label: "ORG", score: 0.3 + index / 200 };
    return index >= 280 && span.label === "LOC" ? [] : { ...span, score: 0.9 };
  };
  await writeCorpus(
    gold.map((each, index) => ({ ...each, spans: each.spans.flatMap((span) => plant(span, index)) })),
    scratch("planted.jsonl"),
  );
  const having = (documents, label) =>
    documents.flatMap(({ text, spans }) =>
      spans.filter((span) => span.label === label).map((span) => ({ ...span, text })),
    );
  const [people, places] = [having(gold.slice(0, 100), "PER"), having(gold.slice(280), "LOC")];
  const sentences = new Set(people.map(({ text }) => text)).size;

  const { page, stdout } = await pageOf(
    ["eval", "examples/news.jsonl", "--pred", scratch("planted.jsonl"), "--json"],
    "--report",
  );
  const { f1, gold: total, correct, predicted } = JSON.parse(stdout);
  expect(await page.locator("#headline strong").first().textContent()).toBe((100 * f1).toFixed(1));
  const gain = (2 * (correct + people.length)) / (total + predicted) - f1;
  expect(await page.locator("#priorities tbody tr").first().locator("td").allTextContents()).toEqual([
    `+${(100 * gain).toFixed(1)}`,
    `${people.length}`,
  ]);
  await page.locator("#thresholds svg").waitFor();
  const status = () => page.getByRole("status").textContent();
  expect(await status()).toMatch(`${people.length + places.length} errors`);
  expect(await page.locator(".gold .laminer").first().textContent()).toBe(people.at(-1).text);

  await page.getByRole("button", { name: `Wrong type, PER → ORG: ${people.length}` }).press("Enter");
  expect(await status()).toBe(`${people.length} errors in ${sentences} sentences`);
  while (await page.getByRole("button", { name: "Show more" }).isVisible())
    await page.getByRole("button", { name: "Show more" }).click();
  const scores = (await page.locator(".score").allTextContents()).map(Number);
  expect(scores).toHaveLength(people.length);
  expect(scores).toEqual(scores.toSorted((a, b) => b - a));

  await page.getByRole("button", { name: "Clear" }).click();
  await page.getByLabel("Kind").selectOption("Missed");
  expect(await page.locator(".gold .chosen").count()).toBe(places.length);
  expect(await page.locator(".predicted .chosen").count()).toBe(0);
  await page.getByLabel("Search").fill("no such name");
  expect(await status()).toBe("No error fits these filters.");
});

test("a report with no errors says so", async () => {
  const { page } = await pageOf(["eval", MARKUP, "--pred", MARKUP], "--report");
  expect(await page.locator("#errors").textContent()).toBe("There are no errors to show.");
});

/** A document in which each `[words](LABEL)` is a span. */
function marked(source) {
  const document = { text: "", spans: [] };
  for (const [, plain, words, label] of source.matchAll(/([^[]+)|\[(.*?)\]\((.*?)\)/g)) {
    const start = document.text.length;
    document.text += plain ?? words;
    if (label) document.spans.push({ start, end: document.text.length, label });
  }
  return document;
}

async function saved(name, documents) {
  await writeCorpus(documents, scratch(name), { force: true });
  return scratch(name);
}

const statusOf = (page) => eventually(() => page.getByRole("status").textContent());

test("an example opens just its own errors, and Back and a reload keep the filters", async () => {
  const gold = [
    ...Array(40).fill("The [Iraqi](MISC) side won."),
    "The [Iraqi Kurds](MISC) met.",
    "An [iraqi](MISC) came.",
  ].map(marked);
  const none = gold.map(({ text }) => ({ text, spans: [] }));
  const { page } = await pageOf(
    ["eval", await saved("g.conll", gold), "--pred", await saved("p.jsonl", none)],
    "--report",
  );
  await page.getByRole("button", { name: "Iraqi ×40" }).click();
  await statusOf(page).toBe("40 errors in 40 sentences");
  await page.getByRole("button", { name: "Show more" }).click();
  await page.reload();
  await statusOf(page).toBe("40 errors in 40 sentences");
  expect(await page.locator("article").count()).toBe(40);

  await page.getByRole("button", { name: "Clear" }).click();
  await page.getByLabel("Search").pressSequentially("met");
  await statusOf(page).toBe("1 error in 1 sentence");
  expect(await page.locator(".place").textContent()).toMatch(/^g\.conll:\d+$/);
  await page.reload();
  await eventually(() => page.getByLabel("Search").inputValue()).toBe("met");
  for (const expected of ["42 errors in 42 sentences", "40 errors in 40 sentences", "42 errors in 42 sentences"]) {
    await page.goBack();
    await statusOf(page).toBe(expected);
  }
});

test("with --against, both systems are scored and drawn, and flat gold data is pointed out", async () => {
  const gold = marked("[Ann](PER) left the [Bank of China](ORG) for [Oslo](LOC).");
  const [ann, bank, oslo] = gold.spans;
  const china = { start: bank.end - 5, end: bank.end, label: "LOC" };
  const args = ["eval", await saved("g.jsonl", [gold])];
  args.push("--pred", await saved("a.jsonl", [{ ...gold, spans: [ann, bank, china] }]));
  args.push("--against", await saved("b.jsonl", [{ ...gold, spans: [bank, oslo] }]));
  const { page } = await pageOf(args, "--report", PHONE);
  expect(await page.locator("#systems .bar").allTextContents()).toEqual(["66.7", "80.0"]);
  expect(await page.locator("#flat").textContent()).toMatch(/1 predicted inner name .* tag --flat .* F1 80\.0/);
  expect(await page.locator("#priorities tbody th").allTextContents()).toEqual(["Missed LOCOslo"]);
  expect(await page.locator("article li b").allTextContents()).toEqual(["A: Missed", "A: Inner name"]);
  await page.getByRole("button", { name: "Of B alone: 1" }).tap();
  expect(await drawnIn(page.locator(".predicted").last())).toEqual(["ORG Bank of China", "LOC Oslo"]);
  expect(await page.locator(".chosen").allTextContents()).toEqual(["Ann", "Ann"]);
  await expectNoSideScroll(page);
});

test("27 files and 80 long labels fit a phone, and each can be reached", async () => {
  mkdirSync(scratch("many"));
  const labelOf = (at) => `organization-government/agency-${at % 80}`;
  const sentence = (at, shift) => marked(`See [Name${at}](${labelOf(at + shift)}) now.`);
  const numbers = (file) => [0, 1, 2].map((at) => 3 * file + at);
  const files = Array.from({ length: 27 }, (_, file) => file);
  const paths = await Promise.all(
    files.map((file) =>
      saved(
        `many/part-${file}.jsonl`,
        numbers(file).map((at) => sentence(at, 0)),
      ),
    ),
  );
  const predicted = await saved(
    "p.jsonl",
    files.flatMap(numbers).map((at) => sentence(at, 1)),
  );
  const { page } = await pageOf(["eval", ...paths, "--pred", predicted], "--report", PHONE);
  expect(await page.locator("h1").textContent()).toMatch(/ on 27 files in .*many.$/);
  for (const [part, count] of [
    ["#labels", 80],
    ["#confusion", 80],
    ["#files", 27],
  ]) {
    await page
      .locator(part)
      .getByRole("button", { name: `Show all ${count}` })
      .tap();
    expect(await page.locator(`${part} table:not(.matrix) tbody tr`).count()).toBe(count);
  }
  const isCut = (chips) => chips.some((chip) => chip.scrollWidth > chip.clientWidth);
  expect(await page.locator("#labels .chip").evaluateAll(isCut)).toBe(false);
  await page.getByRole("button", { name: "part-26.jsonl" }).tap();
  await statusOf(page).toBe("3 errors in 3 sentences");
  await expectNoSideScroll(page);
});

test("the viewer shows a corpus a page at a time, with contents and a link to each document", async () => {
  const documents = Array.from({ length: 200 }, (_, at) => ({ id: `note ${at + 1}`, ...marked("[Ann](PER) left.") }));
  const { page } = await pageOf(["convert", await saved("corpus.jsonl", documents)], "-o");
  const shown = () => eventually(() => page.locator("article:visible h2 bdi").allTextContents());
  const names = (from, to) => documents.slice(from, to).map(({ id }) => id);
  await shown().toEqual(names(0, 50));
  await page.getByRole("link", { name: "Next" }).click();
  await shown().toEqual(names(50, 100));
  await page.getByRole("navigation").getByRole("link", { name: "note 180" }).click();
  await shown().toEqual(names(150, 200));
  expect(page.url()).toMatch(/#id-note%20180$/);
  await eventually(async () => Math.abs((await page.locator("article:target").boundingBox()).y)).toBeLessThan(2);
  await page.goBack();
  await shown().toEqual(names(50, 100));
  await page.getByRole("link", { name: "Show all 4 pages" }).click();
  await eventually(() => page.locator("section:visible").count()).toBe(4);
  await page.setViewportSize({ width: 320, height: 600 });
  await expectNoSideScroll(page);
});
