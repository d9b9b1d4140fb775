// Frozen language models' rows on disk: a file of float32 for each text, named by a hash of all that it depends on.
import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { mkdir, statfs } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { type FeatureStore, frozenRowsOf, passageFor } from "../embeddings/contextual.ts";
import type { FrozenRows, LanguageModel, Words } from "../embeddings/language-model.ts";
import type { Arena } from "../engine/arena.ts";
import { yieldToEventLoop } from "../engine/event-loop.ts";
import type { Tensor } from "../engine/tensor.ts";
import { writeAtomically } from "../io/atomic-write.ts";
import { causeOf, isFileError } from "../io/file-errors.ts";
import { readAt } from "../io/local-file.ts";
import { plural } from "../messages.ts";
import { chunks } from "../text/chunks.ts";
import type { Passage, Sentence } from "../text/document.ts";
import type { Progress } from "./progress.ts";

/** Changes whenever the same files and words come to give other rows. */
const VERSION = 2;
const BATCH_WORDS = 512;
/**
 * The share of the disk's free space that the cache may take. A full disk would cost the run its checkpoints and its
 * model.
 */
const MAX_DISK_SHARE = 0.8;

export function defaultCacheFolder(): string {
  return process.env.LAMINER_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "laminer");
}

export interface ProgressOptions {
  signal?: AbortSignal;
  report(progress: Progress): void;
}

interface CacheFolder {
  name: string;
  frozen: FrozenRows;
  folder: string;
  paths: WeakMap<Words, string>;
}

const sha256 = (value: unknown): string => createHash("sha256").update(JSON.stringify(value)).digest("hex");
const megabytes = (bytes: number): string => `${Math.ceil(bytes / 1e6)} MB`;
const bytesOf = ({ buffer, byteOffset, byteLength }: Float32Array): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

/** A file that is missing or cut short is only computed again, so the folder may be deleted at any time. */
export class FeatureCache implements FeatureStore {
  private readonly cacheFolders = new Map<LanguageModel, CacheFolder>();

  constructor(
    private readonly folder: string,
    private readonly arena: Arena,
    models: readonly { model: LanguageModel; name: string; digest: string }[],
  ) {
    for (const { model, name, digest } of models) {
      const frozen = frozenRowsOf(model);
      if (!frozen) continue;
      // Back ends round differently, and a run must not depend on which of them filled the cache.
      const key = sha256([VERSION, digest, arena.backend.description]).slice(0, 32);
      this.cacheFolders.set(model, { name, frozen, folder: join(folder, "features", key), paths: new WeakMap() });
    }
  }

  read(model: LanguageModel, { words, first }: Passage, into: Tensor): boolean {
    const cacheFolder = this.cacheFolders.get(model);
    try {
      return (
        cacheFolder !== undefined && readAt(pathOf(cacheFolder, words), 4 * first * into.cols, bytesOf(into.floats))
      );
    } catch (error) {
      if (isFileError(error)) return false;
      throw error;
    }
  }

  /** Computes what is not there yet. If the disk refuses, training goes on without the rest. */
  async fill(sentences: readonly Sentence[], progress: ProgressOptions): Promise<void> {
    try {
      for (const [model, cacheFolder] of this.cacheFolders)
        await this.fillFolder(model, cacheFolder, sentences, progress);
    } catch (error) {
      if (!isFileError(error)) throw error;
      this.giveUp(causeOf(error), progress);
    }
  }

  private giveUp(cause: string, { report }: ProgressOptions): void {
    const message =
      `Cannot write to the feature cache in ${this.folder}: ${cause}. ` +
      "Every epoch will compute the features again, which is slow; --cache names another folder.";
    report({ kind: "notice", message });
  }

  private async fillFolder(
    model: LanguageModel,
    cacheFolder: CacheFolder,
    sentences: readonly Sentence[],
    progress: ProgressOptions,
  ): Promise<void> {
    const { arena } = this;
    const { frozen } = cacheFolder;
    const bytesFor = (words: Words): number => 4 * frozen.width * frozen.rowsOf(words);
    const texts = new Map(
      sentences
        .map((sentence) => passageFor(model, sentence).words)
        .map((words) => [pathOf(cacheFolder, words), words]),
    );
    const missing = [...texts]
      .filter(([path, words]) => statSync(path, { throwIfNoEntry: false })?.size !== bytesFor(words))
      .sort(([, a], [, b]) => a.length - b.length);
    const total = missing.reduce((sum, [, words]) => sum + words.length, 0);
    const notify = (message: string): void => progress.report({ kind: "notice", message });
    if (total === 0) return notify(`The features of ${cacheFolder.name} are in the cache already.`);
    const bytes = missing.reduce((sum, [, words]) => sum + bytesFor(words), 0);
    const free = await freeBytes(cacheFolder.folder);
    if (bytes > MAX_DISK_SHARE * free) {
      return this.giveUp(
        `${cacheFolder.name} needs ${megabytes(bytes)}, and the disk has ${megabytes(free)} free`,
        progress,
      );
    }
    notify(
      `Computing the features of ${cacheFolder.name} for ${plural(total, "token")}: ${megabytes(bytes)} in ${this.folder}.`,
    );

    const began = performance.now();
    let tokens = 0;
    for (const batch of chunks(missing, ([, words]) => words.length, BATCH_WORDS)) {
      await yieldToEventLoop(progress.signal);
      const texts = batch.map(([, words]) => words);
      const bytes = bytesOf(arena.borrow(() => frozen.compute(arena, texts).floats.slice()));
      let end = 0;
      await Promise.all(
        batch.map(([path, words]) => {
          const start = end;
          end += bytesFor(words);
          return write(path, bytes.subarray(start, end));
        }),
      );
      tokens += texts.reduce((sum, words) => sum + words.length, 0);
      const secondsLeft = (((performance.now() - began) / 1000) * (total - tokens)) / tokens;
      progress.report({ kind: "features", name: cacheFolder.name, tokens, total, secondsLeft });
    }
  }
}

/** Only its owner may read the folder, since much of a text can be recovered from its features. */
const makeFolder = (path: string): Promise<unknown> => mkdir(path, { recursive: true, mode: 0o700 });

async function freeBytes(folder: string): Promise<number> {
  await makeFolder(folder);
  const { bavail, bsize } = await statfs(folder);
  return bavail * bsize;
}

async function write(path: string, rows: Uint8Array): Promise<void> {
  await makeFolder(dirname(path));
  await writeAtomically(path, [rows]);
}

function pathOf({ folder, paths }: CacheFolder, words: Words): string {
  let path = paths.get(words);
  if (path === undefined) {
    const hash = sha256(words);
    path = join(folder, hash.slice(0, 2), hash.slice(2, 40));
    paths.set(words, path);
  }
  return path;
}
