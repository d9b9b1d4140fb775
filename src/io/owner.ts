// Names the process that made a working file, so that a later one can tell whether the file is still in use.
import { createHash, randomUUID } from "node:crypto";
import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";

/** `MACHINE-PID-START-RANDOM`. */
export const OWNER_PATTERN = "[0-9a-f]{8}-\\d+-\\d+-[0-9a-f]{8}";

/** A live process touches its working files far more often than this. */
export const ABANDONED_AFTER_MS = 60 * 60_000;

/** Only Linux has these files. */
function fromProc(read: (path: string, encoding: "utf8") => string, path: string): string {
  try {
    return read(`/proc/${path}`, "utf8");
  } catch {
    return "";
  }
}

/** Fields 3 and 22 of proc_pid_stat(5). The start time tells a process from a later one with the same id. */
function processStatus(pid: number): { isZombie: boolean; start?: string } {
  const fields = fromProc(readFileSync, `${pid}/stat`)
    .replace(/^.*\) /s, "")
    .split(" ");
  return { isZombie: fields[0] === "Z", start: fields[19] };
}

let machineId: string | undefined;
let thisProcess: string | undefined;

/** Not known before it is needed, since Deno asks the user's leave to read the machine's name. */
function thisMachine(): string {
  // Process ids mean nothing across containers, so each container counts as a machine.
  machineId ??= createHash("sha256")
    .update(hostname() + fromProc(readlinkSync, "self/ns/pid"))
    .digest("hex")
    .slice(0, 8);
  return machineId;
}

/** Different at each call. */
export function newOwner(): string {
  thisProcess ??= `${thisMachine()}-${process.pid}-${processStatus(process.pid).start ?? 0}`;
  return `${thisProcess}-${randomUUID().slice(0, 8)}`;
}

/** `unsure`: a process has that id, but may be a later one. Windows soon gives an id out again. */
type State = "running" | "ended" | "unsure" | "elsewhere";

export function processOf(owner: string): { pid: number; state: State } {
  const [machine, id, began] = owner.split("-");
  const pid = Number(id);
  if (machine !== thisMachine()) return { pid, state: "elsewhere" };
  const { isZombie, start = began } = processStatus(pid);
  if (!exists(pid) || isZombie || (start !== began && began !== "0")) return { pid, state: "ended" };
  return { pid, state: began === "0" ? "unsure" : "running" };
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
