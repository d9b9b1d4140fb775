import { createHash } from "node:crypto";
import type { BigIntStats } from "node:fs";
import { join } from "node:path";
import { DataError, UsageError } from "../../errors.ts";
import { extensionOf, type InputFile, statusOf } from "../common/files.ts";
import type { WriteFormat } from "../options.ts";
import { writers } from "../table.ts";
import type { Ledger } from "./ledger.ts";

export interface Job {
  input: InputFile;
  /** The output's path below the output folder. */
  name: string;
  path: string;
  /** Changes when the input or the recipe does. */
  stamp: string;
  /** `stale` has an output with another stamp, and `foreign` one that the ledger does not know. */
  state: "new" | "stale" | "done" | "foreign";
}

interface Target {
  folder: string;
  ledger: Ledger;
  to: WriteFormat;
  recipe: string;
}

/** A job for each input. The folder's own outputs are not inputs, so it may lie inside an input folder. */
export async function planJobs(files: readonly InputFile[], { folder, ledger, to, recipe }: Target): Promise<Job[]> {
  const pipe = files.find(({ isPipe }) => isPipe);
  if (pipe) throw new UsageError(`${folder} is a folder, and a pipe has no name for its output. Name a file to write.`);
  const outputs = new Set<string | undefined>();
  for (const name of ledger.stamps.keys()) outputs.add(identityOf(await statusOf(join(folder, name))));

  const jobs = new Map<string, Job>();
  for (const input of files) {
    const status = await statusOf(input.path);
    if (status && outputs.has(identityOf(status))) continue;
    const name = outputName(input.name, to);
    const path = join(folder, name);
    const rival = jobs.get(name)?.input;
    if (rival) {
      const remedy = "Rename one, or give the folder that holds both.";
      throw new UsageError(`${rival.path} and ${input.path} would both be written to ${path}. ${remedy}`);
    }
    const existing = await statusOf(path);
    if (existing && identityOf(existing) === identityOf(status)) {
      throw new UsageError(`${path} is also an input, and would be overwritten. Write to another place.`);
    }
    const textStatus = input.textPath === undefined ? undefined : await statusOf(input.textPath);
    const stamp = stampOf([recipe, name, status?.size, status?.mtimeNs, textStatus?.size, textStatus?.mtimeNs]);
    jobs.set(name, { input, name, path, stamp, state: existing ? stateOf(ledger.stamps.get(name), stamp) : "new" });
  }
  if (jobs.size === 0) throw new DataError(`every input is an output in ${folder}. Write to another folder.`);
  return [...jobs.values()];
}

/** The input's extension is kept, so that `a.txt` and `a.csv` do not clash. `a.txt.gz` gives `a.txt.jsonl.gz`. */
function outputName(name: string, to: WriteFormat): string {
  const [extension = writers[to].ending ?? ".jsonl"] = writers[to].extensions;
  return extensionOf(name) === extension ? name : name.replace(/(\.gz)?$/i, `${extension}$1`);
}

function identityOf(status: BigIntStats | undefined): string | undefined {
  return status && `${status.dev}:${status.ino}`;
}

function stampOf(facts: readonly (string | bigint | undefined)[]): string {
  return createHash("sha256").update(facts.join("\0")).digest("hex").slice(0, 24);
}

function stateOf(recorded: string | undefined, stamp: string): Job["state"] {
  if (recorded === undefined) return "foreign";
  return recorded === stamp ? "done" : "stale";
}
