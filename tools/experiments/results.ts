// What finished runs measured: one committed file each, so that runs on several machines never collide.
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Evaluation } from "../../src/index.ts";
import { writeAtomically } from "../../src/io/atomic-write.ts";
import type { Experiment } from "./list.ts";

export interface Result
  extends Pick<Evaluation, "precision" | "recall" | "f1" | "interval" | "sentences" | "detector"> {
  command: string;
  nesting?: Evaluation["nesting"];
  devF1?: number;
  /** Of the whole `train` command, over all its sittings. */
  cpuSeconds: number;
  machine: string;
  /** In tagging. Only `--time` adds it, since it needs an idle machine. */
  wordsPerSecond?: number;
}

export interface Run {
  experiment: Experiment;
  seed: number;
  name: string;
}

export function runsOf(experiment: Experiment): Run[] {
  return Array.from({ length: experiment.seeds ?? 1 }, (_, at) => {
    return { experiment, seed: at + 1, name: at === 0 ? experiment.name : `${experiment.name}.${at + 1}` };
  });
}

const pathOf = ({ name }: Run): string => fileURLToPath(new URL(`results/${name}.json`, import.meta.url));

export const resultOf = (run: Run): Result | undefined =>
  existsSync(pathOf(run)) ? JSON.parse(readFileSync(pathOf(run), "utf8")) : undefined;

/** None until every seed has ended. */
export function resultsOf(experiment: Experiment): Result[] {
  const results = runsOf(experiment).map(resultOf);
  return results.every((result) => result !== undefined) ? results : [];
}

export const saveResult = (run: Run, result: Result): Promise<void> =>
  writeAtomically(pathOf(run), [`${JSON.stringify(result, null, 2)}\n`]);
