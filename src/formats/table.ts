import type { FolderWriter, Reader, Writer } from "./common/format.ts";
import type { ReadFormat, WriteFormat } from "./options.ts";

/** Each format loads when it is first used. */
export const readers: Record<ReadFormat, () => Promise<Reader>> = {
  jsonl: async () => (await import("./json/read.ts")).jsonReader(),
  doccano: async () => (await import("./json/read.ts")).jsonReader("standoff"),
  "label-studio": async () => (await import("./json/read.ts")).jsonReader("label-studio"),
  spert: async () => (await import("./json/read.ts")).jsonReader("spert"),
  dygie: async () => (await import("./json/read.ts")).jsonReader("dygie"),
  conll: async () => (await import("./conll/read.ts")).readConll,
  conllu: async () => (await import("./conllu/read.ts")).readConllu,
  "three-line": async () => (await import("./three-line/read.ts")).readThreeLine,
  brat: async () => (await import("./brat.ts")).readBrat,
  xml: async () => (await import("./xml/read.ts")).readXml,
  webanno: async () => (await import("./webanno/read.ts")).readWebAnno,
  csv: async () => (await import("./csv/read.ts")).readCsv,
  text: async () => (await import("./text.ts")).readText,
};

type WriterEntry = {
  extensions: readonly string[];
  /** How an output is named, where no extension stands for this format alone. The default is `.jsonl`. */
  ending?: string;
  /** True if text that is not yet annotated reads back as text with no entities. */
  looksAnnotated?: true;
} & ({ file: () => Promise<Writer> } | { folder: () => Promise<FolderWriter> });

export const writers: Record<WriteFormat, WriterEntry> = {
  jsonl: { extensions: [".jsonl"], file: async () => (await import("./json/write.ts")).writeJsonl },
  doccano: { extensions: [], file: async () => (await import("./json/write.ts")).writeDoccano },
  "label-studio": {
    extensions: [],
    ending: ".json",
    file: async () => (await import("./json/label-studio.ts")).writeLabelStudio,
  },
  conll: {
    extensions: [".conll", ".iob", ".iob2", ".bio"],
    looksAnnotated: true,
    file: async () => (await import("./conll/write.ts")).writeConll,
  },
  conllu: { extensions: [".conllu"], file: async () => (await import("./conllu/write.ts")).writeConllu },
  "three-line": {
    extensions: [".data"],
    looksAnnotated: true,
    file: async () => (await import("./three-line/write.ts")).writeThreeLine,
  },
  brat: { extensions: [], looksAnnotated: true, folder: async () => (await import("./brat.ts")).writeBrat },
  xml: { extensions: [".xml"], file: async () => (await import("./xml/write.ts")).writeXml },
  csv: { extensions: [".csv"], file: async () => (await import("./csv/write.ts")).writeCsv },
  html: { extensions: [".html", ".htm"], file: async () => (await import("./html/write.ts")).writeHtml },
  redacted: { extensions: [], ending: ".txt", file: async () => (await import("./redacted.ts")).writeRedacted },
  "redacted-jsonl": { extensions: [], file: async () => (await import("./redacted.ts")).writeRedactedJsonl },
};
