import { readCorpus } from "../../src/index.ts";
import { describeArchitectures } from "../models/architecture-suite.ts";

describeArchitectures(async () => (await readCorpus("../shared/data/genia/dev.data")).slice(0, 60), {
  dev: "none",
  epochs: 50,
});
