import { copyFileSync, existsSync, linkSync, symlinkSync } from "node:fs";
import { mkdir, readFile, stat } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { writeAtomically } from "../atomic-write.ts";
import { withTemporary } from "../temporary.ts";
import { renameOver } from "../windows.ts";
import { isCommit } from "./names.ts";
import type { RemoteFile } from "./remote.ts";
import { cacheFolder } from "./settings.ts";

/**
 * One repository in the cache that Python's huggingface_hub keeps:
 *
 *     blobs/ETAG               a file's bytes
 *     snapshots/COMMIT/FILE    a link to its blob
 *     .no_exist/COMMIT/FILE    empty: that commit has no such file
 *     refs/NAME                the commit last seen on that branch or tag
 *
 * Every entry arrives by a rename, so processes that write at once need no lock.
 */
export class Cache {
  readonly folder: string;

  constructor(name: string) {
    this.folder = join(cacheFolder(), `models--${name.replace("/", "--")}`);
  }

  snapshot(commit: string): string {
    return join(this.folder, "snapshots", commit);
  }

  has(commit: string, file: string): boolean {
    return existsSync(join(this.snapshot(commit), file));
  }

  /** Whether the cache holds the file, or knows that there is none. */
  knows(commit: string, file: string): boolean {
    return this.has(commit, file) || existsSync(this.absence(commit, file));
  }

  async commitOf(ref: string): Promise<string | undefined> {
    const commit = (await readFile(join(this.folder, "refs", ref), "utf8").catch(() => "")).trim();
    return isCommit(commit) ? commit : undefined;
  }

  async setRef(ref: string, commit: string): Promise<void> {
    if (commit !== (await this.commitOf(ref))) await write(join(this.folder, "refs", ref), [commit]);
  }

  /** This only saves a request, so a cache that is read-only can do without. */
  async noteAbsent(commit: string, file: string): Promise<void> {
    await write(this.absence(commit, file), []).catch(() => {});
  }

  /** Calls `download` only if no other commit has brought the same bytes. */
  async add({ commit, file, etag, size }: RemoteFile, download: () => AsyncIterable<Uint8Array>): Promise<void> {
    const blob = join(this.folder, "blobs", etag);
    if ((await stat(blob).catch(() => undefined))?.size !== size) await write(blob, download());
    const link = join(this.snapshot(commit), file);
    await mkdir(dirname(link), { recursive: true });
    await withTemporary(link, async (temporary) => {
      linkOrCopy(blob, temporary);
      await renameOver(temporary, link);
    });
  }

  private absence(commit: string, file: string): string {
    return join(this.folder, ".no_exist", commit, file);
  }
}

/** Windows lets few users make symbolic links, and some disks have no hard links either. */
function linkOrCopy(blob: string, path: string): void {
  for (const link of [() => symlinkSync(relative(dirname(path), blob), path), () => linkSync(blob, path)]) {
    try {
      link();
      // Wine reports success, and makes nothing.
      if (existsSync(path)) return;
    } catch {
      // The next way is tried.
    }
  }
  copyFileSync(blob, path);
}

async function write(path: string, chunks: string[] | AsyncIterable<Uint8Array>): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeAtomically(path, chunks);
}
