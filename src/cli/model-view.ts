import type { ModelInfo } from "../index.ts";
import { grouped, percent, plural, printable } from "../messages.ts";
import { isPublishedName } from "../models/published.ts";

const assignments = (settings: object): string =>
  Object.entries(settings)
    .filter(([, value]) => String(value) !== "")
    .map(([key, value]) => `${key}=${value}`)
    .join(" ");

function publishedRows({ architecture, labels, settings, languageModels }: ModelInfo): Record<string, string> {
  const { classes: _, ...others } = settings;
  return {
    Architecture: architecture,
    Labels: labels.join(", ") || "whatever --types names",
    Encoder: languageModels.map(({ name }) => name).join(", and for the types "),
    Settings: assignments(others),
  };
}

function trainedRows({ architecture, labels, settings, languageModels, parameters, card }: ModelInfo) {
  const { data, dev, history } = card;
  return {
    Architecture: `${architecture}, ${grouped(parameters)} trained weights`,
    Labels: labels.join(", "),
    Settings: assignments(settings),
    ...(languageModels.length > 0 && {
      Embeddings: languageModels
        .map(({ kind, name, revision, fineTuned }) => {
          const tuning = fineTuned ? `; fine-tuned with bertLayers=${fineTuned.layers} bertRank=${fineTuned.rank}` : "";
          return `${kind} ${name} (${revision ? `on the hub, at ${revision}` : "inside"}${tuning})`;
        })
        .join(", "),
    }),
    "Trained on": Object.entries(data)
      .map(([noun, count]) => `${grouped(count)} ${noun}`)
      .join(", "),
    Training: `${plural(history.length, "epoch")} run; preset=${card.preset} seed=${card.seed} ${assignments(card.recipe)}`,
    "Dev scores": dev
      ? `precision ${percent(dev.precision)}, recall ${percent(dev.recall)}, F1 ${percent(dev.f1)}`
      : "none",
  };
}

export function describeModel(info: ModelInfo): string {
  const { card } = info;
  const rows = isPublishedName(info.architecture) ? publishedRows(info) : trainedRows(info);
  const table = Object.entries(rows).map(([name, value]) => `${name.padEnd(14)}${printable(value)}\n`);
  const inherited = (card.ancestry ?? []).map((about) => `It started from a model whose card says:\n${about}`);
  const notes = [card.about ?? [], inherited].flat().map((note) => `\n${note.split("\n").map(printable).join("\n")}\n`);
  return [...table, ...notes].join("");
}
