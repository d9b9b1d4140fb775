import { readCorpus } from "../../src/index.ts";
import { describeArchitectures } from "./architecture-suite.ts";

describeArchitectures(async () => (await readCorpus("examples/news.jsonl")).slice(0, 24), {
  dev: "none",
  epochs: 50,
  threads: 1,
  settings: { hidden: 32, wordSize: 32, dropout: 0.1, wordDropout: 0, batch: 4, learningRate: 0.01 },
});
