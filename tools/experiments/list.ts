// Every experiment, with the figure that its paper reports.
import type { CorpusName } from "./corpora.ts";

export interface Experiment {
  name: string;
  table: "linearization" | "mgner" | "gum" | "span" | "plain" | "curve" | "elsewhere";
  corpus: CorpusName;
  model: string;
  /** For `laminer train`. One that begins with `weights/` is a path under the weights folder. */
  flags: string[];
  published?: number;
  /** "train": the dev set is trained on too. "score": it is scored in the test set's place, and not seen before.
   * "unused": training holds out a part of its own. */
  dev?: "train" | "score" | "unused";
  /** Train on only the first documents, up to this many sentences. */
  sentences?: number;
  seeds?: number;
}

const vectors = (language: string): string[] => ["--vectors", `weights/${language}-300.bin`];
const set = (...settings: string[]): string[] => settings.flatMap((setting) => ["--set", setting]);
const tuned = (epochs: number): string[] => ["--fine-tune", "--epochs", String(epochs)];
const BERT = ["--bert", "google-bert/bert-base-cased"];
const UNCASED_BERT = ["--bert", "google-bert/bert-base-uncased"];
const MULTILINGUAL_BERT = ["--bert", "google-bert/bert-base-multilingual-cased"];
const ROBERTA = ["--bert", "FacebookAI/roberta-large"];
const XLM_ROBERTA = ["--bert", "FacebookAI/xlm-roberta-large"];
const LARGE_BERT = ["--bert", "google-bert/bert-large-uncased", ...set("bertBits=8")];
const MINILM = ["--bert", "sentence-transformers/all-MiniLM-L6-v2"];
const ELMO = ["--elmo", "weights/elmo"];
const flair = (language: string): string[] =>
  ["forward", "backward"].flatMap((direction) => ["--flair", `weights/flair/${language}-${direction}.pt`]);
const paper = (arch: string): string[] => ["--arch", arch, "--preset", "paper"];

/** A line of Straková et al.'s tables 1 and 2: the figures of `lstm-crf` and of `seq2seq`. */
type Line = [corpus: CorpusName, inputs: string, flags: string[], crf: number | undefined, seq2seq: number];

function linearizing(table: Experiment["table"], lines: Line[]): Experiment[] {
  return lines.flatMap(([corpus, inputs, flags, ...figures]) =>
    ["lstm-crf", "seq2seq"].flatMap((arch, at): Experiment[] => {
      const published = figures[at];
      const name = `${corpus}-${arch}-${inputs.split(" + ").at(-1)}`.toLowerCase().replaceAll(" ", "-");
      const model = `\`${arch}\`, ${inputs}`;
      return published
        ? [{ name, table, corpus, model, flags: [...paper(arch), ...flags], published, dev: "train" }]
        : [];
    }),
  );
}

const CONTEXTS = { attention: "", plain: ", no attention", none: ", no context" };

/** MGNER and its two ablations. */
function ablations(shared: Omit<Experiment, "published">, published: number[] = []): Experiment[] {
  return Object.entries(CONTEXTS).map(([context, remark], at) => ({
    ...shared,
    name: `${shared.name}${remark.replaceAll(/,? /g, "-")}`,
    model: shared.model + remark,
    flags: [...paper("mgner"), ...shared.flags, ...(remark ? ["--set", `context=${context}`] : [])],
    published: published[at],
  }));
}

const NO_POS = ["--set", "pos=false"];
const ENGLISH = vectors("en");
/** As in the papers' presets. The default keeps only a file's first words, so their order would matter. */
const ALL_ENGLISH = [...ENGLISH, "--set", "vectorWords=all"];

const CURVE_INPUTS: [name: string, model: string, flags: string[]][] = [
  ["plain", "Nothing", []],
  ["vectors", "Vectors", ALL_ENGLISH],
  ["minilm", "MiniLM", MINILM],
  ["bert", "bert-base", BERT],
];

const GUM_SPAN_INPUTS: [name: string, inputs: string, flags: string[]][] = [
  ["gum-span-plain", "no options", []],
  ["gum-span", "vectors", ALL_ENGLISH],
  ["gum-span-minilm", "frozen MiniLM", MINILM],
  ["gum-span-bert", "frozen BERT", BERT],
  ["gum-span-tuned", "fine-tuned BERT", [...BERT, "--fine-tune"]],
  ["gum-span-large", "frozen roberta-large", ROBERTA],
  [
    "gum-span-large-tuned",
    "fine-tuned roberta-large",
    [...ROBERTA, ...tuned(4), ...set("dropout=0.25", "bertRate=0.0001", "bertContext=350")],
  ],
];

export const EXPERIMENTS: Experiment[] = [
  ...linearizing("linearization", [
    ["genia", "vectors", ENGLISH, 76.23, 76.44],
    ["genia", "vectors + BERT", [...ENGLISH, ...BERT], 77.8, 78.2],
    ["genia", "vectors + large BERT", [...ENGLISH, ...LARGE_BERT], undefined, 78.2],
    ["conll", "vectors", ENGLISH, 90.72, 90.77],
    ["conll", "vectors + BERT", [...ENGLISH, ...BERT], 92.94, 92.98],
    ["spanish", "multilingual BERT", MULTILINGUAL_BERT, 88.77, 88.81],
    ["cnec2", "multilingual BERT", MULTILINGUAL_BERT, undefined, 83.44],
  ]),
  {
    name: "conll-mgner-vectors",
    table: "mgner",
    corpus: "conll",
    model: "`mgner`, vectors",
    flags: [...paper("mgner"), ...ENGLISH, ...NO_POS],
  },
  ...ablations(
    {
      name: "conll-mgner-bert",
      table: "mgner",
      corpus: "conll",
      model: "`mgner`, vectors + BERT",
      flags: [...ENGLISH, ...BERT, ...NO_POS],
    },
    [92.28, 92.26, 92.23],
  ),
  ...GUM_SPAN_INPUTS.map(
    ([name, inputs, flags]): Experiment => ({ name, table: "gum", corpus: "gum", model: `\`span\`, ${inputs}`, flags }),
  ),
  ...["lstm-crf", "seq2seq"].map(
    (arch): Experiment => ({
      name: `gum-${arch}`,
      table: "gum",
      corpus: "gum",
      model: `\`${arch}\`, vectors`,
      flags: [...paper(arch), ...ENGLISH],
    }),
  ),
  ...ablations({ name: "gum-mgner", table: "gum", corpus: "gum", model: "`mgner`, vectors", flags: ENGLISH, seeds: 3 }),
  { name: "conll-span-bert", table: "span", corpus: "conll", model: "`span`, frozen BERT", flags: BERT },
  {
    name: "conll-span-tuned",
    table: "span",
    corpus: "conll",
    model: "`span`, fine-tuned BERT",
    flags: [...BERT, "--fine-tune"],
    published: 93.38,
  },
  {
    name: "genia-span-tuned",
    table: "span",
    corpus: "genia",
    model: "`span`, fine-tuned uncased BERT",
    flags: [...UNCASED_BERT, "--fine-tune"],
    published: 78.31,
    dev: "train",
  },
  {
    name: "conll-span-large",
    table: "span",
    corpus: "conll",
    model: "`span`, frozen roberta-large",
    flags: [...ROBERTA, "--set", "bertContext=400"],
    published: 93.38,
    dev: "train",
  },
  {
    name: "conll-span-large-tuned",
    table: "span",
    corpus: "conll",
    model: "`span`, fine-tuned roberta-large",
    flags: [...ROBERTA, ...tuned(2), ...set("dropout=0.3", "bertContext=300", "bertLayers=12")],
    published: 93.38,
    dev: "train",
  },
  {
    name: "genia-span-large",
    table: "span",
    corpus: "genia",
    model: "`span`, frozen roberta-large",
    flags: ROBERTA,
    published: 78.31,
    dev: "train",
  },
  {
    name: "genia-span-large-tuned",
    table: "span",
    corpus: "genia",
    model: "`span`, fine-tuned roberta-large",
    flags: [...ROBERTA, ...tuned(3), ...set("dropout=0.3", "threshold=0.4")],
    published: 78.31,
    dev: "train",
  },
  {
    name: "cnec2-span-large",
    table: "span",
    corpus: "cnec2",
    model: "`span`, frozen xlm-roberta-large",
    flags: XLM_ROBERTA,
  },
  {
    name: "cnec2-span-large-all",
    table: "span",
    corpus: "cnec2",
    model: "The same, on train and dev",
    flags: [...XLM_ROBERTA, "--set", "threshold=0.45"],
    dev: "train",
  },
  {
    name: "cnec2-span-large-tuned",
    table: "span",
    corpus: "cnec2",
    model: "`span`, fine-tuned xlm-roberta-large",
    flags: [...XLM_ROBERTA, ...tuned(4), ...set("dropout=0.3")],
  },
  { name: "genia-span-plain", table: "plain", corpus: "genia", model: "`span`, no options", flags: [], dev: "unused" },
  {
    name: "genia-span-plain-all",
    table: "plain",
    corpus: "genia",
    model: "The same, on train and dev",
    flags: [],
    dev: "train",
  },
  ...[100, 300, 1000].flatMap((sentences) =>
    CURVE_INPUTS.map(
      ([name, model, flags]): Experiment => ({
        name: `curve-${sentences}-${name}`,
        table: "curve",
        corpus: "scierc",
        model,
        flags,
        sentences,
        dev: "score",
      }),
    ),
  ),
  ...linearizing("elsewhere", [
    ["ace2004", "vectors", ENGLISH, 72.26, 77.08],
    ["ace2004", "vectors + BERT", [...ENGLISH, ...BERT], 81.48, 84.33],
    ["ace2005", "vectors", ENGLISH, 71.62, 75.36],
    ["ace2005", "vectors + BERT", [...ENGLISH, ...BERT], 79.95, 83.42],
    ["cnec1", "vectors", vectors("cs"), 80.28, 82.96],
    ["cnec1", "vectors + multilingual BERT", [...vectors("cs"), ...MULTILINGUAL_BERT], 85.67, 86.73],
    ["german", "vectors", vectors("de"), 79.89, 79.09],
    ["german", "vectors + multilingual BERT", [...vectors("de"), ...MULTILINGUAL_BERT], 84.53, 84.19],
    ["dutch", "vectors", vectors("nl"), 87.42, 87.59],
    ["dutch", "vectors + multilingual BERT", [...vectors("nl"), ...MULTILINGUAL_BERT], 92.48, 92.46],
    ["spanish", "vectors", vectors("es"), 86.34, 86.04],
    ["genia", "vectors + ELMo", [...ENGLISH, ...ELMO], 75.94, 77.33],
    ["genia", "vectors + BERT + Flair", [...ENGLISH, ...BERT, ...flair("en")], 77.91, 78.31],
    ["conll", "vectors + ELMo", [...ENGLISH, ...ELMO], 92.58, 92.43],
    ["conll", "vectors + ELMo + BERT + Flair", [...ENGLISH, ...ELMO, ...BERT, ...flair("en")], 93.38, 93.07],
  ]),
  ...(
    [
      ["ace2004", 79.5, []],
      ["ace2005", 78.2, []],
      ["conll", 92.28, NO_POS],
    ] as const
  ).map(
    ([corpus, published, flags]): Experiment => ({
      name: `${corpus}-mgner-elmo`,
      table: "elsewhere",
      corpus,
      model: "`mgner`, vectors + ELMo",
      flags: [...paper("mgner"), ...ENGLISH, ...ELMO, ...flags],
      published,
    }),
  ),
];
