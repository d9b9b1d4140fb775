// The share of the processor's peak that training reaches.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { alternate, type Timed, twoAtOnce } from "../harness/alternate.ts";
import type { Comparison } from "../harness/bench.ts";
import { runJob } from "../harness/laminer.ts";
import { figure, onThreads, type Row, speeds } from "../harness/report.ts";
import { ARCHS, trainingWork } from "../harness/taggers.ts";

const run = promisify(execFile);

export const peak: Comparison = async (bench) => {
  const program = join(bench.scratch, "peak");
  await run(process.env.CC ?? "cc", [
    "-O3",
    "-march=native",
    "-ffp-contract=fast",
    "tools/bench/jobs/peak.c",
    "-o",
    program,
  ]);
  const oneCore = async (): Promise<Timed> => ({ speed: Number((await run(program)).stdout) });
  return async () => {
    const rows: Row[] = [];
    const costs = new Set<string>();
    for (const arch of ARCHS) {
      const work = await trainingWork(bench, arch);
      for (const threads of [1, 2]) {
        const { trained, most } = await alternate(bench, {
          trained: () => runJob(bench, "train", { ...work, threads }),
          most: () => (threads === 1 ? oneCore() : twoAtOnce(oneCore)),
        });
        const ours = trained.map(({ speed, flopsPerToken }) => (speed * flopsPerToken) / 1e9);
        rows.push({
          work: `${arch} training, ${onThreads(threads)}`,
          unit: "GFLOP/s",
          ours,
          peers: { peak: speeds(most) },
        });
        costs.add(`${figure(trained[0].flopsPerToken / 1e6)} for ${arch}`);
      }
    }
    const notes = [
      `Only matrix products are counted, against the time of whole steps. MFLOP a token: ${[...costs].join(", ")}.`,
      "Products in 16 bits count like the others, and the peak is that of float32.",
      "The peak is measured: tools/bench/jobs/peak.c runs independent multiply-adds on registers, in one process or in two at once.",
    ];
    return { rows, notes };
  };
};
