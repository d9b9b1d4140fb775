// Two threads against one, beside two separate processes against one.
import { alternate, type Timed, twoAtOnce } from "../harness/alternate.ts";
import type { Bench, Comparison } from "../harness/bench.ts";
import { runJob } from "../harness/laminer.ts";
import { figure, type Row, speeds } from "../harness/report.ts";
import { ARCHS, type Arch, laminerModel, trainingWork, unseenText } from "../harness/taggers.ts";

/** Two trainings that share the cores must between them do nearly as much as one that has them all. */
const TARGETS = { training: 1.7, tagging: 1.85, crowded: 0.9 };
const STREAM = { sentences: 8000, seconds: 3 };

type Run = (threads?: number) => Promise<Timed>;

function row(work: string, ours: Timed[], against: string, theirs: Timed[], target?: number): Row {
  return { work, unit: "tokens/s", ours: speeds(ours), peers: { [against]: speeds(theirs) }, target };
}

async function scaling(bench: Bench, arch: Arch, work: "training" | "tagging", run: Run): Promise<Row[]> {
  const { one, two, ceiling } = await alternate(bench, {
    one: () => run(1),
    two: () => run(2),
    // One model shows the ceiling well enough.
    ceiling: async () => (arch === "span" ? [await twoAtOnce(() => run(1))] : []),
  });
  const threaded = row(`${arch} ${work}, 2 threads`, two, "1 thread", one, TARGETS[work]);
  return arch === "span"
    ? [threaded, row(`${arch} ${work}, 2 processes of 1`, ceiling.flat(), "1 thread", one)]
    : [threaded];
}

async function trainer(bench: Bench, arch: Arch): Promise<Run> {
  const work = await trainingWork(bench, arch);
  return (threads) => runJob(bench, "train", { ...work, threads });
}

export const threads: Comparison = async (bench) => {
  for (const arch of ARCHS) await laminerModel(bench, arch);
  return async () => {
    const rows: Row[] = [];
    for (const arch of ARCHS) rows.push(...(await scaling(bench, arch, "training", await trainer(bench, arch))));

    const train = await trainer(bench, "span");
    const { alone, crowded } = await alternate(bench, { alone: () => train(), crowded: () => twoAtOnce(train) });
    rows.push(row("span training, 2 processes of default threads", crowded, "1 process", alone, TARGETS.crowded));

    const stream = { ...unseenText(bench, STREAM.sentences), seconds: STREAM.seconds * bench.flags.scale };
    for (const arch of ARCHS) {
      const work = { ...stream, model: await laminerModel(bench, arch) };
      rows.push(...(await scaling(bench, arch, "tagging", (threads) => runJob(bench, "tag", { ...work, threads }))));
    }
    const notes = [
      `Tagging is fed ${figure(bench.scaled(STREAM.sentences))} GENIA sentences round and round for ${stream.seconds} s.`,
      "The speeds of two processes are added up.",
    ];
    return { rows, notes };
  };
};
