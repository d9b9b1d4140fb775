import { existsSync } from "node:fs";
import { rm, rmdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { LaminerError, UsageError } from "../errors.ts";
import { listFiles } from "../formats/common/files.ts";
import { INVALID_LIST, invalidLine } from "../formats/common/invalid-list.ts";
import { Report } from "../formats/common/report.ts";
import type { ReadOptions } from "../formats/options.ts";
import { checkReadOptions, streamFiles } from "../formats/read.ts";
import { checkWritable } from "../io/check-writable.ts";
import { decoderFor } from "../io/decode.ts";
import { explainingFailure, saveFile } from "../io/destination.ts";
import { isSamePlace } from "../io/identity.ts";
import type { InputFile } from "../io/source.ts";
import { grouped, plural } from "../messages.ts";
import { OutputLock } from "./lock.ts";
import { Manifest, recordsFolderOf } from "./manifest.ts";
import { type MaskPath, withMaskedNames } from "./masked-names.ts";
import { type PlannedOutput, planOutputs } from "./plan.ts";
import { type Pipeline, runTasks, type Save, saverFor } from "./run-tasks.ts";
import { type FileTask, isReplaceable, type Target, taskFor } from "./tasks.ts";

interface JobOptions {
  read: ReadOptions;
  /** That of every output, such as `.jsonl`. Without one, each keeps its input's. */
  extension?: string;
  /** Stands for all that shapes an output, besides its input. */
  recipe: string;
  /** Where to list the invalid parts of all inputs, those of earlier runs included. */
  invalidFile?: string;
  maskPath?: MaskPath;
  onPlan(tasks: readonly FileTask[]): void;
}

interface Job extends JobOptions {
  force?: boolean;
  redacting: boolean;
  run(tasks: readonly FileTask[], save: Save): Promise<void>;
}

const KEPT_SHOWN = 20;

/** `runJob` for inputs that are read as documents. */
export async function folderJob(
  inputs: readonly string[],
  folder: string,
  options: JobOptions & Pipeline,
): Promise<void> {
  const { read, write } = options;
  checkReadOptions(read);
  const report = new Report(read);
  const files = await listFiles(inputs, report, read.from);
  report.flush();
  const redacting = write.to?.startsWith("redacted") ?? false;
  await runJob(files, folder, {
    ...options,
    force: write.force,
    redacting,
    run: (tasks, save) => runTasks(tasks, save, options),
  });
}

/**
 * Writes an output in `folder` for each input that lacks one that is up to date. It can be killed at any moment, and
 * run again. If it had to keep an output that is out of date, it throws, once all the others are written.
 */
export async function runJob(files: readonly InputFile[], folder: string, options: Job): Promise<void> {
  const { read, extension, recipe, invalidFile, force, redacting, maskPath } = options;
  const job = { folder, recipe, force, redacting };
  const outputs = await explainingFailure(folder, async () => {
    const planned = await planOutputs(files, folder, extension);
    return maskPath ? withMaskedNames(planned, { ...job, manifest: await Manifest.read(folder) }, maskPath) : planned;
  });
  if (invalidFile !== undefined && outputs.some(({ path }) => isSamePlace(path, invalidFile))) {
    throw new UsageError(`${invalidFile} is also an output. List what is invalid in another file.`);
  }

  const checkList = async (): Promise<void> => {
    if (invalidFile !== undefined) await checkWritable(invalidFile, INVALID_LIST, { force });
  };
  // A new list may lie in the output folder, which is yet to be made.
  if (existsSync(invalidFile ?? "")) await checkList();

  const lock = new OutputLock(recordsFolderOf(folder));
  try {
    const manifest = await explainingFailure(folder, async () => {
      await lock.acquire(
        outputs.map(({ name }) => name),
        () => Manifest.migrate(folder, job),
      );
      return Manifest.read(folder);
    });
    await checkList();
    await bringUpToDate(outputs, { ...job, manifest, encoding: decoderFor(read.encoding).encoding }, lock, options);
  } finally {
    await lock.release(() => Manifest.compact(folder, job));
  }
}

async function bringUpToDate(
  outputs: readonly PlannedOutput[],
  target: Target,
  lock: OutputLock,
  options: Job,
): Promise<void> {
  const { read, invalidFile } = options;
  const tasks: FileTask[] = [];
  for (const output of outputs) tasks.push(await taskFor(output, target));
  const inState = (...states: FileTask["state"][]): FileTask[] => tasks.filter(({ state }) => states.includes(state));

  const report = new Report(read);
  const foreign = inState("foreign");
  for (const { path } of target.redacting ? [] : foreign) {
    const advice = "To have them written, move them away, or pass --force.";
    report.count("Kept # output(s) that no earlier run is known to have written", { file: path }, advice);
  }
  report.flush();
  options.onPlan(tasks);

  // These inputs have moved, or had only the stamp of version 1, which a `touch` would spoil.
  const outdated = inState("done").filter(
    ({ recorded, current }) => recorded?.source !== current.source || recorded.stamp !== undefined,
  );
  const entries = outdated.map(({ recorded, current }) => ({ ...recorded, ...current, stamp: undefined }));
  await explainingFailure(target.folder, () => target.manifest.record(entries));

  const pending = inState("new", "stale", "unverified");
  if (pending.length > 0) await options.run(pending, await saverFor(pending, target, lock));
  await explainingFailure(target.folder, () => removeSuperseded(inState("done"), target, report));
  if (invalidFile !== undefined) await saveFile(invalidFile, invalidLines(inState("done"), read));
  const kept = inState("kept");
  const problems = [
    ...(kept.length > 0 ? [describeKept(kept)] : []),
    // Whoever shares the folder takes each file in it for masked.
    ...(target.redacting && foreign.length > 0 ? [describeForeign(foreign)] : []),
  ];
  if (problems.length > 0) throw new LaminerError(problems.join("\n"));
}

/** An output's earlier name may hold what is now masked. */
async function removeSuperseded(tasks: readonly FileTask[], { folder, force }: Target, report: Report): Promise<void> {
  for (const { supersedes = [] } of tasks) {
    for (const entry of supersedes) {
      const path = join(folder, entry.name);
      if (force || (await isReplaceable(path, entry))) {
        await rm(path, { force: true });
        for (let above = dirname(entry.name); above !== "."; above = dirname(above))
          await rmdir(join(folder, above)).catch(() => {});
      } else
        report.count("Kept # edited output(s) under an earlier name", { file: path }, "Remove it, or pass --force.");
    }
  }
  report.flush();
}

/** The inputs are read again, so that no line of theirs is ever stored with the records. */
async function* invalidLines(tasks: readonly FileTask[], read: ReadOptions): AsyncGenerator<string> {
  const lines: string[] = [];
  const report = new Report({ skipInvalid: true, onWarning() {}, onInvalid: (part) => lines.push(invalidLine(part)) });
  for (const { input, recorded } of tasks) {
    if (!recorded?.hasInvalid) continue;
    const options = { ...read, skipInvalid: true, encoding: recorded.encoding ?? read.encoding };
    for await (const _ of streamFiles([input], { options, report })) yield* lines.splice(0);
    yield* lines.splice(0);
  }
}

function listed(lines: readonly string[]): string[] {
  const rest = lines.length > KEPT_SHOWN ? [`and ${grouped(lines.length - KEPT_SHOWN)} more`] : [];
  return [...lines.slice(0, KEPT_SHOWN), ...rest].map((line) => `  ${line}`);
}

function describeForeign(foreign: readonly FileTask[]): string {
  return [
    `Kept ${plural(foreign.length, "file")} that no earlier run is known to have written, and that may not be masked:`,
    ...listed(foreign.map(({ path }) => path)),
    "To have masked copies written there, move them away, or pass --force.",
  ].join("\n");
}

function describeKept(kept: readonly FileTask[]): string {
  const reasonOf = ({ recorded }: FileTask): string => {
    if (recorded === undefined) return "appeared while the job ran";
    return recorded.output ? "edited, or read-only" : "written by an earlier release, and perhaps edited";
  };
  return [
    `Kept ${plural(kept.length, "output")} that the input, model, names or options have made out of date:`,
    ...listed(kept.map((task) => `${task.path} (${reasonOf(task)})`)),
    "To have them written again, move them away, or pass --force, which loses any edits.",
  ].join("\n");
}
