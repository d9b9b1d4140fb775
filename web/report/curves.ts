import { dot, line, type PlotOptions, plot, pointer, pointerX, text, tip } from "@observablehq/plot";
import type { ReportData } from "../../src/render/report.ts";
import { h } from "../common/dom.ts";
import { points } from "../common/words.ts";
import { card } from "./parts.ts";

const INK = "var(--accent)";

/** Drawn again when its width changes, so that its lettering keeps its size. */
function chart(description: string, height: number, options: () => PlotOptions): HTMLElement {
  const holder = h("div", { className: "chart", role: "img", ariaLabel: description, style: `height:${height}px` });
  new ResizeObserver(() => {
    const frame = { width: holder.clientWidth, height, marginTop: 26, marginBottom: 36, grid: true, inset: 8 };
    holder.replaceChildren(plot({ ...frame, ...options() }));
  }).observe(holder);
  return holder;
}

export function thresholdCurve(all: ReportData["thresholds"]): HTMLElement {
  const title = "Precision against recall";
  if (all.length === 0) return card("thresholds", title, "This needs predictions that all have scores from 0 to 1.");
  // Of thresholds that let the same spans through, the lowest stands for all.
  const steps = all.filter(({ predicted }, index) => predicted !== all[index - 1]?.predicted);
  const best = steps.reduce((most, step) => (step.f1 > most.f1 ? step : most));
  // The precision of the last few spans is noise, and would set the scale.
  const steady = steps.filter(({ predicted }) => predicted >= Math.min(best.predicted, all[0].predicted / 50));
  const named = [0.5, 0.7, 0.9]
    .flatMap((value) => all.filter(({ threshold }) => threshold === value))
    .filter(({ predicted }) => predicted >= steady[steady.length - 1].predicted)
    .filter((step, index, list) => {
      const spread = all[0].recall - all[all.length - 1].recall;
      return [best, list[index + 1]].every((other) => !other || Math.abs(other.recall - step.recall) > spread / 12);
    });
  const at = { x: "recall", y: "precision" };
  const describe = ({ threshold, precision, recall, f1 }: typeof best): string =>
    `Lowest score ${threshold.toFixed(2)}\nPrecision ${points(precision)}\nRecall ${points(recall)}\nF1 ${points(f1)}`;
  const note =
    points(best.f1) === points(all[0].f1)
      ? "As --min-score rises. No value of it improves F1 here."
      : `As --min-score rises. F1 is best here at ${best.threshold.toFixed(2)}, with ${points(best.f1)}.`;
  const drawn = chart(`${title}. ${note}`, 290, () => ({
    insetTop: 18,
    insetRight: 24,
    x: { label: "Recall", percent: true, ticks: 5 },
    y: { label: "Precision", percent: true, ticks: 5 },
    marks: [
      line(steady, { ...at, stroke: INK, strokeWidth: 2 }),
      dot(named, { ...at, stroke: INK, fill: "var(--card)", r: 3.5 }),
      text(named, { ...at, text: ({ threshold }) => threshold.toFixed(1), dx: 10, dy: -11 }),
      dot([best], { ...at, fill: INK, r: 5 }),
      text([best], { ...at, text: () => "best F1", dx: -10, dy: 4, textAnchor: "end", fontWeight: 650 }),
      tip(steady, pointer({ ...at, title: describe, lineHeight: 1.3 })),
    ],
  }));
  return card("thresholds", title, note, drawn);
}

export function trainingCurve(history: ReportData["history"]): HTMLElement {
  if (!history?.length) {
    const why = history
      ? "This model's card lists no epochs."
      : "The curve is in the model's file. Use --model to see it.";
    return card("training", "Training", why);
  }
  const epochs = history.map((record, index) => ({ ...record, number: index + 1, f1: record.dev?.f1 }));
  const stages = [...new Set(history.map(({ stage }) => stage))];
  const scored = epochs.filter(({ f1 }) => f1 !== undefined);
  const describe = ({ stage, epoch, loss, f1 }: (typeof epochs)[number]): string =>
    `${stage}, epoch ${epoch}\nLoss ${loss.toPrecision(3)}${f1 === undefined ? "" : `\nDev F1 ${points(f1)}`}`;
  const stride = Math.ceil(epochs.length / 10);
  const curve = (label: string, y: "loss" | "f1", data: typeof epochs): HTMLElement =>
    chart(`${label} by epoch, ending with ${describe(data[data.length - 1])}`, scored.length > 0 ? 145 : 290, () => ({
      x: {
        label: "Epoch",
        domain: [1, epochs.length],
        ticks: epochs.map(({ number }) => number).filter((number) => number % stride === 0),
        tickFormat: "d",
      },
      y: { label, percent: y === "f1", ticks: 3, nice: true },
      marks: [
        line(data, { x: "number", y, z: "stage", stroke: INK, strokeWidth: 2 }),
        dot(data, { x: "number", y, fill: INK, r: data.length > 40 ? 1 : 2.5 }),
        tip(data, pointerX({ x: "number", y, title: describe, lineHeight: 1.3 })),
      ],
    }));
  const order = stages.length > 1 ? ` A line for each stage: ${stages.join(", then ")}.` : "";
  const note = `From the model's card.${order}${scored.length > 0 ? "" : " It had no dev set."}`;
  return card(
    "training",
    "Training",
    note,
    scored.length > 0 && curve("Dev F1", "f1", scored),
    curve("Loss", "loss", epochs),
  );
}
