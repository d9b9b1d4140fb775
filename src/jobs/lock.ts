// A job locks all of its outputs at once: it lists them in a file, and holds that file's lock. A lock for each of
// 100,000 outputs would need as many timers, and could not refuse a second job before it began.
import { statSync } from "node:fs";
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { check, lock } from "proper-lockfile";
import { LaminerError, UsageError } from "../errors.ts";
import { digestOfValue } from "../io/digest.ts";
import { ABANDONED_AFTER_MS, newOwner, OWNER_PATTERN, processOf } from "../io/owner.ts";

const JOB_FILE = new RegExp(`^(${OWNER_PATTERN})\\.job$`);
/** A lock is touched every second. One that has not been for this long is that of a dead process. */
const STALE_MS = { job: 8000, folder: 4000 };
const POLL_MS = 100;

const ignore = (): void => {};

export class OutputLock {
  private readonly file: string;
  private unlock: (() => Promise<void>) | undefined;
  private isLost = false;

  /** `folder` holds the locks. */
  constructor(private readonly folder: string) {
    this.file = join(folder, `${newOwner()}.job`);
  }

  /** Throws `UsageError` if a running job has any of `names`. Then it runs `first`, while no job starts or ends. */
  async acquire(names: readonly string[], first: () => Promise<void>): Promise<void> {
    await mkdir(this.folder, { recursive: true });
    // Hashed, since the list of a killed job stays behind.
    const wanted = new Map(names.map((name) => [digestOfValue(name), name]));
    await this.exclusively(async () => {
      for (const { file, owner } of await this.otherJobs()) {
        const shared = (await readFile(file, "utf8")).split("\n").find((hash) => wanted.has(hash));
        if (shared === undefined) continue;
        const { pid, state } = processOf(owner);
        if (state !== "running" && (await turnsStale(file))) await removeJob(file);
        else {
          const who = state === "elsewhere" ? "A process in another container or machine" : `Process ${pid}`;
          const output = join(this.folder, "..", wanted.get(shared) ?? "");
          throw new UsageError(`${who} is writing ${output} too. Wait for it to end, or write to another folder.`);
        }
      }
      await writeFile(this.file, [...wanted.keys()].join("\n"));
      const onCompromised = (): void => {
        this.isLost = true;
      };
      this.unlock = await lock(this.file, { stale: STALE_MS.job, update: 1000, realpath: false, onCompromised });
      await first();
    });
  }

  assertHeld(): void {
    if (this.isLost) throw new LaminerError("This job stalled, and another has taken over its outputs. Run it again.");
  }

  /** Runs `ifLast` where no other job is running. What a failure here leaves behind, the next job clears. */
  async release(ifLast: () => Promise<void>): Promise<void> {
    if (this.unlock === undefined) return;
    await this.exclusively(async () => {
      await rm(this.file, { force: true });
      if ((await this.otherJobs()).length === 0) await ifLast();
    }).catch(ignore);
    await this.unlock().catch(ignore);
  }

  private async exclusively(work: () => Promise<void>): Promise<void> {
    const options = { stale: STALE_MS.folder, update: 1000, realpath: false, onCompromised: ignore };
    const retries = { retries: 60_000 / POLL_MS, factor: 1, minTimeout: POLL_MS };
    const unlock = await lock(join(this.folder, "jobs"), { ...options, retries }).catch((error) => {
      if (error.code !== "ELOCKED") throw error;
      throw new UsageError(`Another job has held ${this.folder} for a minute. Wait for it to end.`);
    });
    await work().finally(() => unlock().catch(ignore));
  }

  /** Those that may be running. The others' files are removed, so that nobody waits for a killed job's lock. */
  private async otherJobs(): Promise<{ file: string; owner: string }[]> {
    const jobs = [];
    for (const name of await readdir(this.folder)) {
      const [file, owner] = [join(this.folder, name), JOB_FILE.exec(name)?.[1]];
      if (owner === undefined) continue;
      const { state } = processOf(owner);
      const mayRun = state === "running" || (state !== "ended" && (await check(file, { stale: ABANDONED_AFTER_MS })));
      if (mayRun) jobs.push({ file, owner });
      else await removeJob(file);
    }
    return jobs;
  }
}

/** Only its lock shows whether a process that cannot be asked is alive: within seconds it is touched, or turns stale. */
async function turnsStale(file: string): Promise<boolean> {
  const touchedAt = (): number | undefined => statSync(`${file}.lock`, { throwIfNoEntry: false })?.mtimeMs;
  const first = touchedAt();
  for (let waited = 0; waited < STALE_MS.job && (await check(file, { stale: STALE_MS.job })); waited += POLL_MS) {
    if (touchedAt() !== first) return false;
    await setTimeout(POLL_MS);
  }
  return true;
}

async function removeJob(file: string): Promise<void> {
  for (const path of [`${file}.lock`, file]) await rm(path, { recursive: true, force: true });
}
