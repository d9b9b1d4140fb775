// Rewrites the plot, and each table of the docs that stands between <!-- experiments: NAME --> and <!-- end -->.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { spreadOf } from "../../src/evaluation/statistics.ts";
import { writeAtomically } from "../../src/io/atomic-write.ts";
import { percent, plural } from "../../src/messages.ts";
import { CORPORA } from "./corpora.ts";
import { EXPERIMENTS, type Experiment } from "./list.ts";
import { accuracyAgainstSpeed } from "./plot.ts";
import { type Result, resultsOf } from "./results.ts";

const inDocs = (name: string): string => fileURLToPath(new URL(`../../docs/${name}`, import.meta.url));
const PAGES = ["accuracy.md", "embeddings.md"].map(inDocs);
export const PLOT = inDocs("images/accuracy-speed.svg");

type Column = (experiment: Experiment, results: Result[]) => string;

/** With several seeds, their mean and standard deviation. */
function score(read: (result: Result) => number | undefined): Column {
  return (_, results) => {
    const values = results.flatMap((result) => read(result) ?? []);
    if (values.length === 0) return "";
    const { mean, sd } = spreadOf(values);
    return sd === undefined ? percent(mean) : `${percent(mean)} ± ${percent(sd)}`;
  };
}

const COLUMNS = {
  Corpus: ({ corpus }) => CORPORA[corpus].title,
  Model: ({ model }) => model,
  Paper: ({ published }) => published?.toFixed(2) ?? "",
  F1: score((result) => result.f1),
  "95% interval": (_, [first, second]) =>
    first && !second ? `${percent(first.interval.low)}–${percent(first.interval.high)}` : "",
  Precision: score((result) => result.precision),
  Recall: score((result) => result.recall),
  Inner: score(({ nesting }) => (nesting?.inner.gold ? nesting.inner.f1 : undefined)),
  "Dev F1": score((result) => result.devF1),
  Detector: score((result) => result.detector?.f1),
  "With overlap": score((result) => result.sentences.withOverlap.f1),
  Without: score((result) => result.sentences.withoutOverlap.f1),
  Minutes: (_, [first]) => (first ? (first.cpuSeconds / 60).toFixed(0) : ""),
  Experiment: ({ name }) => `\`${name}\``,
} satisfies Record<string, Column>;

type Heading = keyof typeof COLUMNS;
const SCORES: Heading[] = ["F1", "95% interval", "Precision", "Recall"];
const HEADINGS: Record<Exclude<Experiment["table"], "curve">, Heading[]> = {
  linearization: ["Corpus", "Model", "Paper", ...SCORES, "Minutes", "Experiment"],
  mgner: ["Model", "Paper", ...SCORES, "Dev F1", "Detector", "Minutes", "Experiment"],
  gum: ["Model", ...SCORES, "Inner", "With overlap", "Without", "Detector", "Minutes", "Experiment"],
  span: ["Corpus", "Model", "Paper", "F1", "95% interval", "Inner", "Dev F1", "Minutes", "Experiment"],
  plain: ["Corpus", "Model", ...SCORES, "Inner", "Minutes", "Experiment"],
  elsewhere: ["Corpus", "Model", "Paper", "F1", "Experiment"],
};

function curveRows(experiments: Experiment[]): string[][] {
  const sizes = [...new Set(experiments.map(({ sentences }) => sentences))];
  const cellsOf = (model: string): string[] =>
    experiments.filter((each) => each.model === model).map((each) => COLUMNS.F1(each, resultsOf(each)));
  return [
    ["Pretrained input", ...sizes.map((size) => `${size?.toLocaleString("en-US")} sentences`)],
    ...[...new Set(experiments.map(({ model }) => model))].map((model) => [model, ...cellsOf(model)]),
  ];
}

function tableOf(table: Experiment["table"], experiments: Experiment[]): string {
  const rowOf = (headings: Heading[], each: Experiment): string[] =>
    headings.map((heading) => (COLUMNS[heading] as Column)(each, resultsOf(each)));
  const [head, ...rows] =
    table === "curve"
      ? curveRows(experiments)
      : [HEADINGS[table], ...experiments.map((each) => rowOf(HEADINGS[table], each))];
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |\n`;
  return `${line(head)}|${"---|".repeat(head.length)}\n${rows.map(line).join("")}`;
}

/** A row for each experiment that has a result, and one sentence for the rest. */
function markdownOf(table: Experiment["table"]): string {
  const experiments = EXPERIMENTS.filter((each) => each.table === table);
  const finished = experiments.filter((each) => resultsOf(each).length > 0);
  const left = experiments.length - finished.length;
  const parts = [
    // The curve is a grid, so it keeps an empty cell for each that is left.
    finished.length > 0 && tableOf(table, table === "curve" ? experiments : finished),
    left > 0 &&
      `There is no result yet for ${plural(left, "experiment")}, which \`npm run experiments -- ${table}\` runs.\n`,
  ];
  return parts.filter(Boolean).join("\n");
}

/** Each page as it is, and as the results say that it should be. */
export function pages(): { path: string; current: string; wanted: string }[] {
  return PAGES.map((path) => {
    const current = readFileSync(path, "utf8");
    const wanted = current.replace(
      /(<!-- experiments: (\w+) -->\n).*?(?=<!-- end -->)/gs,
      (_, opening, table) => opening + markdownOf(table),
    );
    return { path, current, wanted };
  });
}

export async function writeTables(): Promise<void> {
  for (const { path, current, wanted } of pages()) if (wanted !== current) await writeAtomically(path, [wanted]);
  await writeAtomically(PLOT, [accuracyAgainstSpeed()]);
}
