import { existsSync } from "node:fs";
import { mkdir, readFile, rm } from "node:fs/promises";
import { dirname } from "node:path";
import type { FileWriter } from "../formats/common/format.ts";
import { type InvalidPart, Report } from "../formats/common/report.ts";
import type { ReadOptions, WriteOptions } from "../formats/options.ts";
import { streamFiles } from "../formats/read.ts";
import { decoderFor, encodingProblem } from "../io/decode.ts";
import { explainingFailure, saveFile } from "../io/destination.ts";
import { digestOfFile } from "../io/digest.ts";
import { clearTemporaries } from "../io/temporary.ts";
import type { Document } from "../text/document.ts";
import type { OutputLock } from "./lock.ts";
import type { ManifestEntry } from "./manifest.ts";
import { attemptOf, digestOfOutput, type FileTask, isReplaceable, type Target } from "./tasks.ts";

export interface Pipeline {
  read: ReadOptions;
  /** Gives one document for each, in order. It is called once, for all the files together. */
  transform(documents: AsyncIterable<Document>): AsyncIterable<Document>;
  writer: FileWriter;
  write: WriteOptions;
}

/** Writes a task's output, and leaves the task `done` or `kept`. */
export type Save = (task: FileTask, chunks: AsyncIterable<string | Uint8Array>) => Promise<void>;

export async function saverFor(tasks: readonly FileTask[], target: Target, lock: OutputLock): Promise<Save> {
  await explainingFailure(target.folder, async () => {
    const paths = tasks.map(({ path }) => path);
    // Windows refuses to make the root of a drive, even where it is there.
    for (const folder of new Set(paths.map(dirname))) if (!existsSync(folder)) await mkdir(folder, { recursive: true });
    await clearTemporaries(new Set(paths));
  });
  return (task, chunks) =>
    saveFile(task.path, chunks, async (made, replaced) => {
      const entry = { ...task.current, output: await digestOfFile(made) };
      lock.assertHeld();
      return commit(task, entry, { made, path: replaced }, target);
    });
}

/** Makes each task's output from the documents of its input. */
export async function runTasks(
  tasks: readonly FileTask[],
  save: Save,
  { read, write, writer, transform }: Pipeline,
): Promise<void> {
  const { encoding } = decoderFor(read.encoding);
  /** How many documents each task has, for those that are read to their end. */
  const counts: number[] = [];
  const onInvalid = ({ problem }: InvalidPart): void => {
    const { current } = tasks[counts.length];
    Object.assign(current, { hasInvalid: true, encoding });
    if (problem === encodingProblem(read.encoding)) current.failedEncoding = encoding;
  };
  const files = tasks.map(({ input }) => input);
  const reading = { options: read, report: new Report({ ...read, onInvalid }) };
  const results = transform(streamFiles(files, reading, (count) => counts.push(count)))[Symbol.asyncIterator]();
  const writing = { options: write, report: new Report(write) };

  let next: Promise<IteratorResult<Document>> | undefined;
  async function* documentsOf(task: number): AsyncGenerator<Document> {
    for (let taken = 0; ; taken++) {
      // Only what comes next shows whether this file has ended. If it has, a failure belongs to a later one.
      next ??= results.next();
      await next.catch(() => {});
      if (taken === counts[task]) return;
      yield (await next).value;
      next = undefined;
    }
  }

  try {
    for (const [index, task] of tasks.entries()) await save(task, writer(documentsOf(index), writing));
    await next;
  } finally {
    await results.return?.();
    writing.report.flush();
  }
}

const INCOMPLETE_MARK = /,"annotated":("partly"|\[[^\]]*\])| annotated="(?!false)[^"]*"|^# annotated = (?!no$).*\n/gm;

/** Release 0.1.0 did not mark what a list had tagged as partly annotated. An output that lacks only that is unedited. */
async function lacksOnlyMarks(earlier: string, made: string): Promise<boolean> {
  try {
    const [old, fresh] = await Promise.all([earlier, made].map((path) => readFile(path, "utf8")));
    return old.replaceAll("# annotated = yes\n", "") === fresh.replace(INCOMPLETE_MARK, "");
  } catch {
    return false;
  }
}

/**
 * Says whether the new output may take the name `path`. The file there is looked at again, since someone may have
 * edited it while the job ran.
 */
async function commit(
  task: FileTask,
  entry: ManifestEntry,
  { made, path }: Record<"made" | "path", string>,
  target: Target,
): Promise<boolean> {
  const { manifest, force } = target;
  const { recorded } = task;
  const replaces = force || (await isReplaceable(path, recorded));
  if (!replaces && task.state === "unverified" && (await lacksOnlyMarks(path, made))) {
    entry.output = await digestOfOutput(path);
  } else if (!replaces && (await digestOfOutput(path)) !== entry.output) {
    if (recorded && !recorded.output) await manifest.record([{ ...recorded, differsFrom: attemptOf(task, target) }]);
    task.state = "kept";
    return false;
  }
  // The old output goes before its record does. Killed in between, the task has no output, and is run again.
  if (replaces && task.state !== "new") await rm(path, { force: true });
  await manifest.record([entry]);
  Object.assign(task, { state: "done", recorded: entry });
  return replaces;
}
