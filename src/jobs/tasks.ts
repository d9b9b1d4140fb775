// What is to be done about each output, by its record and by what the files hold now.
import { createHash } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { DataError, UsageError } from "../errors.ts";
import { isReadOnly } from "../io/check-writable.ts";
import { digestOfFile, digestOfValue } from "../io/digest.ts";
import { causeOf, isFileError } from "../io/file-errors.ts";
import { identityOf, statusOf } from "../io/identity.ts";
import type { InputFile } from "../io/source.ts";
import { digestOfPath, type Manifest, type ManifestEntry } from "./manifest.ts";
import type { PlannedOutput } from "./plan.ts";

/**
 * - `new`: there is no output yet.
 * - `done`: the input and the recipe are those that the output was made from.
 * - `stale`: they are not, and the output may be replaced.
 * - `kept`: they are not, but the output is read-only, or may have been edited.
 * - `unverified`: they may not be, and there is no hash of the output. It is made again, but only to be compared.
 * - `foreign`: there is a file of that name, with no record.
 */
export type TaskState = "new" | "done" | "stale" | "kept" | "unverified" | "foreign";

export interface FileTask extends PlannedOutput {
  state: TaskState;
  recorded?: ManifestEntry;
  /** The start of the record that an output made now would get. */
  current: ManifestEntry;
}

export interface Target {
  folder: string;
  manifest: Manifest;
  recipe: string;
  /** By its standard name. */
  encoding: string;
  redacting: boolean;
  force?: boolean;
}

export async function taskFor(output: PlannedOutput, target: Target): Promise<FileTask> {
  const { name, source } = output;
  const current = {
    name,
    unmasked: output.unmasked,
    source: digestOfPath(source),
    path: target.redacting ? undefined : source,
    input: output.digest ?? (await digestOfInput(output.input)),
    recipe: digestOfValue(target.recipe),
  };
  const task = { ...output, current, recorded: target.manifest.entries.get(name) };
  return { ...task, state: await stateOf(task, target) };
}

async function stateOf(task: Omit<FileTask, "state">, target: Target): Promise<TaskState> {
  const { path, recorded, current } = task;
  if (!existsSync(path)) return "new";
  if (recorded === undefined) return target.force ? "stale" : "foreign";
  const isSameInput = recorded.input === current.input;
  const hasSameStamp = recorded.stamp !== undefined && recorded.stamp === stampOf(task, target.recipe);
  // A stamp alone may be the same for two inputs, so it stands for the input only where no path is known.
  const isKnown = isSameInput || (hasSameStamp && recorded.path === undefined);
  if (!isKnown && !target.force) refuseOtherSource(task, recorded, target.folder);
  const isSame = hasSameStamp || (isSameInput && recorded.recipe === current.recipe);
  if (isSame && (recorded.failedEncoding ?? target.encoding) === target.encoding) return "done";
  if (target.force) return "stale";
  if (recorded.output === undefined) return recorded.differsFrom === attemptOf(task, target) ? "kept" : "unverified";
  return (await isReplaceable(path, recorded)) ? "stale" : "kept";
}

export const attemptOf = ({ current }: Pick<FileTask, "current">, { encoding }: Target): string =>
  digestOfValue([current.input, current.recipe, encoding]);

/** Whether nothing would be lost: the file is just as a run wrote it, or is gone. */
export async function isReplaceable(path: string, recorded: ManifestEntry | undefined): Promise<boolean> {
  const status = statSync(path, { throwIfNoEntry: false });
  if (status === undefined) return true;
  if (recorded?.output === undefined || (await isReadOnly(path, status))) return false;
  return (await digestOfOutput(path)) === recorded.output;
}

/** Undefined for a file that cannot be read. */
export const digestOfOutput = async (path: string): Promise<string | undefined> =>
  statusOf(path)?.isFile() ? digestOfFile(path).catch(() => undefined) : undefined;

/** An input at another path is the same one if the earlier path is known, and no other file is there now. */
function refuseOtherSource(task: Omit<FileTask, "state">, recorded: ManifestEntry, folder: string): void {
  if (recorded.source === task.current.source) return;
  const earlier =
    recorded.path === undefined || isAbsolute(recorded.path) ? recorded.path : join(folder, recorded.path);
  if (earlier !== undefined && [undefined, identityOf(task.input.path)].includes(identityOf(earlier))) return;
  throw new UsageError(
    `${task.path} was made from ${earlier ?? "an input at another path"}, and ${task.input.path} would replace it. ` +
      "Write to another folder, give the folder that holds both, or pass --force.",
  );
}

/** The name counts too, since it is a document's id, and decides how the file is read. */
export async function digestOfInput({ name, path, textPath }: InputFile): Promise<string> {
  try {
    return digestOfValue([name, await digestOfFile(path), textPath && (await digestOfFile(textPath))]);
  } catch (error) {
    if (!isFileError(error)) throw error;
    throw new DataError(`cannot be read: ${causeOf(error)}.`, { file: error.path ?? path });
  }
}

/** As version 1 of the records has it. */
function stampOf({ name, input }: PlannedOutput, recipe: string): string {
  const [file, text] = [input.path, input.textPath].map((path) => (path === undefined ? undefined : statusOf(path)));
  const parts = [recipe, name, file?.size, file?.mtimeNs, text?.size, text?.mtimeNs];
  return createHash("sha256").update(parts.join("\0")).digest("hex").slice(0, 24);
}
