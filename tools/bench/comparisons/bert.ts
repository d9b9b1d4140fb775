// bert-base forward and fine-tuning, against PyTorch and ONNX Runtime.
import { alternate, type Timed } from "../harness/alternate.ts";
import type { Comparison } from "../harness/bench.ts";
import { geniaFile } from "../harness/corpora.ts";
import { runJob } from "../harness/laminer.ts";
import { figure, type Row, speeds } from "../harness/report.ts";

const NAME = "google-bert/bert-base-cased";
const THREADS = 2;
const CLASSES = 9;
const BATCH_WORDS = 400;
const SORTED_SENTENCES = 1000;
/** Where the batches lie among the sorted ones. The first is the warm-up, and the largest in subwords. */
const PLACES = { forward: [0.9, 0.17, 0.5, 0.83], tuning: [0.9, 0.25, 0.75] };
const TARGETS = { float: 0.9, bytes: 1.5, tuning: 1.3, megabytes: 4000 };

export const bert: Comparison = async (bench) => {
  const model = await bench.cached("bert.onnx", NAME, (output) =>
    bench.torch.call("bert_onnx.export", { name: NAME, output }),
  );
  return async () => {
    const [corpus, words] = [geniaFile(bench, "train", SORTED_SENTENCES), Math.max(60, bench.scaled(BATCH_WORDS))];
    const sorted = await bench.torch.call<string[][][]>("bert.sorted_batches", { name: NAME, corpus, words });
    const [forward, tuning] = [PLACES.forward, PLACES.tuning].map((places) => ({
      name: NAME,
      threads: THREADS,
      batches: places.map((place) => sorted[Math.floor(place * sorted.length)]),
    }));
    const runs = await alternate(bench, {
      float: () => runJob(bench, "bert", { ...forward, bits: 32 }),
      torch: () => bench.torch.call<Timed>("bert.time_forward", forward),
      bytes: () => runJob(bench, "bert", { ...forward, bits: 8 }),
      onnx: () => bench.torch.call<Timed>("bert_onnx.time_forward", { ...forward, model }),
      tuned: () => runJob(bench, "bert", { ...tuning, bits: 16, classes: CLASSES }),
      floatTuned: () => runJob(bench, "bert", { ...tuning, bits: 32, classes: CLASSES }),
      torchTuned: () => bench.torch.call<Timed>("bert.time_tuning", { ...tuning, classes: CLASSES }),
    });
    const [unit, PyTorch] = ["words/s", speeds(runs.torch)];
    const rows: Row[] = [
      { work: "forward, float32", unit, ours: speeds(runs.float), peers: { PyTorch }, target: TARGETS.float },
      {
        work: "forward, 8 bits",
        unit,
        ours: speeds(runs.bytes),
        peers: { "PyTorch float32": PyTorch, "ONNX Runtime": speeds(runs.onnx) },
        target: TARGETS.bytes,
      },
      {
        work: "fine-tuning",
        unit,
        ours: speeds(runs.tuned),
        peers: { PyTorch: speeds(runs.torchTuned) },
        target: TARGETS.tuning,
      },
      {
        work: "fine-tuning, float32",
        unit,
        ours: speeds(runs.floatTuned),
        peers: { PyTorch: speeds(runs.torchTuned) },
      },
      {
        work: "fine-tuning, peak memory",
        unit: "MB",
        ours: runs.tuned.map(({ megabytes }) => megabytes),
        lowerIsBetter: true,
        target: TARGETS.megabytes,
      },
    ];
    const notes = [
      `${NAME} on ${THREADS} threads, on batches of up to ${figure(words)} words of GENIA sentences, sorted by their subwords.`,
      "A fine-tuning step is forward, backward, clipping and AdamW, with frozen embeddings and a linear head.",
      "The peers' tokenising is outside their timings.",
    ];
    return { rows, notes };
  };
};
