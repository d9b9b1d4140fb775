// Training against the same networks in PyTorch.
import { alternate, type Timed } from "../harness/alternate.ts";
import type { Comparison } from "../harness/bench.ts";
import { runJob } from "../harness/laminer.ts";
import { onThreads, type Row, speeds } from "../harness/report.ts";
import { ARCHS, TAGGERS, trainingWork } from "../harness/taggers.ts";

const TARGETS = { seq2seq: 1.5, "lstm-crf": 1.5, span: 3.5 };

export const training: Comparison = async (bench) => async () => {
  const rows: Row[] = [];
  for (const arch of ARCHS) {
    const work = await trainingWork(bench, arch);
    for (const threads of [1, 2]) {
      const { ours, theirs, plain } = await alternate(bench, {
        ours: () => runJob(bench, "train", { ...work, threads }, { oneCore: threads === 1 }),
        theirs: () => bench.torch.call<Timed>("taggers.time_training", { ...work, threads }),
        plain: async () =>
          arch === "span" && threads === 1
            ? [await bench.torch.call<Timed>("taggers.time_training", { ...work, threads, shortcuts: false })]
            : [],
      });
      const figures = { unit: "tokens/s", ours: speeds(ours), peers: { PyTorch: speeds(theirs) } };
      rows.push({ work: `${arch}, ${onThreads(threads)}`, ...figures, target: TARGETS[arch] });
      if (plain.flat().length === 0) continue;
      rows.push({
        work: `${arch}, 1 thread`,
        ...figures,
        peers: { "PyTorch with all negatives": speeds(plain.flat()) },
      });
    }
  }
  const sizes = ARCHS.map((arch) => `${bench.scaled(TAGGERS[arch].trained)} for ${arch}`).join(", ");
  const notes = [
    `One epoch on GENIA sentences (${sizes}), with the settings that all of GENIA gets and no vectors.`,
    "That of span is its second.",
    "Those for lstm-crf hold all of GENIA's combinations of tags.",
    "PyTorch's word look-up and targets are outside its timings.",
  ];
  return { rows, notes };
};
