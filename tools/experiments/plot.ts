// F1 against tagging speed, for each model on GUM that has been timed.
import { dot, plot, text } from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { spreadOf } from "../../src/evaluation/statistics.ts";
import { EXPERIMENTS } from "./list.ts";
import { resultsOf } from "./results.ts";

const INK = { span: "#1d5fd1", paper: "#6b7280" };

function timedModels(): { model: string; speed: number; f1: number; ink: string }[] {
  return EXPERIMENTS.filter(({ table }) => table === "gum").flatMap((experiment) => {
    const results = resultsOf(experiment);
    const speed = results.at(-1)?.wordsPerSecond;
    if (speed === undefined) return [];
    const f1 = 100 * spreadOf(results.map((result) => result.f1)).mean;
    const ink = experiment.flags.includes("paper") ? INK.paper : INK.span;
    return [{ model: experiment.model.replaceAll("`", ""), speed, f1, ink }];
  });
}

/** As an SVG file. */
export function accuracyAgainstSpeed(): string {
  const models = timedModels();
  const at = { x: "speed", y: "f1", fill: "ink" };
  const svg = plot({
    document: parseHTML("<html></html>").document,
    ...{ width: 720, height: 400, margin: 44, grid: true },
    x: { type: "log", label: "Words a second, on one core", inset: 90, ticks: 4, tickFormat: "," },
    y: { label: "F1 on GUM", inset: 24 },
    marks: [dot(models, { ...at, r: 5 }), text(models, { ...at, text: "model", dy: -14 })],
  });
  svg.setAttribute("style", "background: #fff; color: #1a1d24; font-size: 13px");
  svg.setAttribute("xmlns", "http://www.w3.org/2000/svg");
  return `${svg.outerHTML}\n`;
}
