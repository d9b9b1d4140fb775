// Tagging text not seen before, natively and under wasm, against the same networks in PyTorch and ONNX Runtime.
import { alternate, type Timed } from "../harness/alternate.ts";
import type { Bench, Comparison } from "../harness/bench.ts";
import { runJob } from "../harness/laminer.ts";
import { figure, points, type Row, speeds } from "../harness/report.ts";
import {
  ARCHS,
  type Arch,
  LEARNT_SENTENCES,
  laminerModel,
  onnxModel,
  TAGGERS,
  torchModel,
  unseenText,
} from "../harness/taggers.ts";

const TARGETS = { span: 3.5, seq2seq: 3, "lstm-crf": 3, wasm: 1.2, onnx: 1.5 };

type Tagged = Timed & { spansPerWord: number; f1: number };

const outcome = ({ spansPerWord, f1 }: Tagged): string =>
  `${figure(100 * spansPerWord)} spans in 100 tokens, F1 ${points(f1)}`;

async function compare(bench: Bench, arch: Arch): Promise<{ rows: Row[]; note: string }> {
  const { tagged } = TAGGERS[arch];
  const ours = { model: await laminerModel(bench, arch), ...unseenText(bench, tagged) };
  const theirs = { model: await torchModel(bench, arch), ...unseenText(bench, tagged) };
  const exported = arch === "span" && { model: theirs.model, exported: await onnxModel(bench), text: theirs.text };
  const onnx = async (threads: number): Promise<Tagged[]> =>
    exported ? [await bench.torch.call<Tagged>("span_onnx.time_tagging", { ...exported, threads })] : [];
  const runs = await alternate(bench, {
    one: () => runJob(bench, "tag", { ...ours, threads: 1, backend: "native" }, { oneCore: true }),
    peerOne: () => bench.torch.call<Tagged>("taggers.time_tagging", { ...theirs, threads: 1 }),
    onnxOne: () => onnx(1),
    unpruned: async () =>
      exported
        ? [await bench.torch.call<Tagged>("taggers.time_tagging", { ...theirs, threads: 1, shortcuts: false })]
        : [],
    wasm: () => runJob(bench, "tag", { ...ours, threads: 1, backend: "wasm" }, { oneCore: true }),
    two: () => runJob(bench, "tag", { ...ours, threads: 2, backend: "native" }),
    peerTwo: () => bench.torch.call<Tagged>("taggers.time_tagging", { ...theirs, threads: 2 }),
    onnxTwo: () => onnx(2),
  });
  const row = (how: string, own: Timed[], peer: Timed[], target?: number, name = "PyTorch"): Row => {
    return { work: `${arch}, ${how}`, unit: "tokens/s", ours: speeds(own), peers: { [name]: speeds(peer) }, target };
  };
  const rows = [
    row("1 thread", runs.one, runs.peerOne, TARGETS[arch]),
    row("2 threads", runs.two, runs.peerTwo, TARGETS[arch]),
    row("wasm, 1 thread", runs.wasm, runs.peerOne, TARGETS.wasm),
  ];
  let note =
    `${arch}, on ${figure(bench.scaled(tagged))} sentences. Laminer: ${outcome(runs.one[0])}. ` +
    `Under wasm: ${outcome(runs.wasm[0])}. PyTorch: ${outcome(runs.peerOne[0])}.`;
  if (exported) {
    const name = "ONNX Runtime, 8 bits";
    rows.push(row("1 thread", runs.one, runs.unpruned.flat(), undefined, "PyTorch with no pruning"));
    rows.push(row("1 thread", runs.one, runs.onnxOne.flat(), TARGETS.onnx, name));
    rows.push(row("2 threads", runs.two, runs.onnxTwo.flat(), TARGETS.onnx, name));
    note += ` ONNX Runtime: ${outcome(runs.onnxOne[0][0])}.`;
  }
  return { rows, note };
}

export const tagging: Comparison = async (bench) => {
  for (const arch of ARCHS) {
    await laminerModel(bench, arch);
    await torchModel(bench, arch);
  }
  await onnxModel(bench);
  return async () => {
    const results = [];
    for (const arch of ARCHS) results.push(await compare(bench, arch));
    const method =
      `Each model has learnt from ${figure(bench.scaled(LEARNT_SENTENCES))} other GENIA sentences. ` +
      "The peers' word look-up is outside their timings.";
    return { rows: results.flatMap(({ rows }) => rows), notes: [method, ...results.map(({ note }) => note)] };
  };
};
