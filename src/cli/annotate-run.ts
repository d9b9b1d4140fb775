// What `laminer annotate` does, from its checks to its last message.
import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { type Pool, readPool } from "../annotation/pool.ts";
import type { PretaggerSetup } from "../annotation/pretagger.ts";
import { Project } from "../annotation/project.ts";
import { checkLabel, Session } from "../annotation/session.ts";
import type { TrainerSetup } from "../annotation/trainer.ts";
import { startWorkerTrainer } from "../annotation/worker-trainer.ts";
import { threadsOf } from "../engine/open-backend.ts";
import { DataError, LaminerError, UsageError } from "../errors.ts";
import { extensionOf, listFiles, statusOf } from "../formats/common/files.ts";
import { Report } from "../formats/common/report.ts";
import { checkReadOptions, streamFiles } from "../formats/read.ts";
import { followLinks } from "../io/atomic-write.ts";
import { isReadOnly } from "../io/check-writable.ts";
import { isSameFile } from "../io/identity.ts";
import { plural } from "../messages.ts";
import { readBert } from "../pretrained/bert/files.ts";
import { startAnnotationServer } from "../server/annotation/server.ts";
import type { RunningServer } from "../server/server.ts";
import type { Document } from "../text/document.ts";
import { checkTrainOptions } from "../training/check-options.ts";
import { hubOptionsOf } from "../training/progress.ts";
import { showingProgress } from "./open-model.ts";
import { openTagger, type TaggerFlags, taggerFiles } from "./open-tagger.ts";
import { type ReadFlags, readOptionsOf } from "./reading.ts";
import { nextSignal, tokenOf } from "./serve.ts";
import { warn } from "./standard-error.ts";

type TaggingFlags = NonNullable<PretaggerSetup["options"]>;

export interface AnnotateFlags extends ReadFlags, TaggerFlags, TaggingFlags {
  output: string;
  labels?: string[];
  review?: boolean;
  bert?: string;
  init?: string;
  cache?: string;
  seed?: number;
  port?: number;
  allowHost?: string[];
}

const USUAL_PORT = 8001;
const log = (line: string): void => void process.stderr.write(`${line}\n`);

export async function annotate(inputs: string[], flags: AnnotateFlags): Promise<void> {
  const token = tokenOf(process.env.LAMINER_TOKEN);
  const given = flags.labels?.map(checkLabel);
  const sources = [...inputs, ...taggerFiles(flags), ...(flags.init === undefined ? [] : [flags.init])];
  await checkOutput(flags.output, sources);
  const training = await trainingOf(flags);
  // A write that passes `ulimit -f` must fail, and not end the process.
  process.on("SIGXFSZ", () => {});

  const project = await Project.open(flags.output);
  let session: Session | undefined;
  try {
    const pool = await readPool(await documentsOf(inputs, flags), project.answers, flags.review ?? false);
    const notices = checkPool(pool, inputs, flags);
    const known = [...(given ?? [...project.labels, ...pool.predictedLabels]), ...pool.labels];
    const { pretagger, labels: offered } = await openPretagger(flags, known, notices);
    // A tagger's label that the user has removed does not come back, unless --labels names it.
    const labels = offered.filter((label) => given || pool.labels.has(label) || !project.wasRemoved(label));
    const options = { labels, pretagger, training, notices, inputs: sources, isReview: flags.review };
    session = await Session.start(project, pool, { ...options, startTrainer: startWorkerTrainer });
    await serve(session, await listen(session, flags, token));
  } finally {
    await session?.close();
    await project.close();
  }
}

async function checkOutput(output: string, sources: readonly string[]): Promise<void> {
  const status = await statusOf(output);
  if (/^-?$|[\\/]$/.test(output) || (status && !status.isFile())) {
    throw new UsageError(`"${output}" is not the name of a file. Name one for the answers, such as gold.jsonl.`);
  }
  if (sources.some((source) => isSameFile(source, output))) {
    throw new UsageError(`${output} is also an input, and would be changed. Write to another place.`);
  }
  if (/\.gz$/i.test(output) || !["", ".jsonl", ".ndjson", ".json"].includes(extensionOf(output))) {
    throw new UsageError(
      `The answers are JSONL, so ${output} should end in .jsonl. laminer convert writes other formats.`,
    );
  }
  if (status && (await isReadOnly(output, await stat(output)))) {
    throw new UsageError(`${output} is read-only. Make it writable, or write to another place.`);
  }
}

/** Refuses a wrong set-up, and downloads an encoder, while the user still looks at the terminal. */
async function trainingOf({ bert, init, seed, ...flags }: AnnotateFlags): Promise<Omit<TrainerSetup, "folder">> {
  const cache = flags.cache?.toLowerCase() === "none" ? (false as const) : flags.cache;
  // One core is left for the page.
  const training = { bert, init, seed, cache, threads: flags.threads ?? Math.max(1, threadsOf({}) - 1) };
  threadsOf(training);
  await showingProgress(async (onProgress) => {
    await checkTrainOptions({ ...training, onProgress });
    if (bert !== undefined) await readBert(bert, hubOptionsOf({ onProgress }));
  });
  return training;
}

/** The output may lie in a folder that is read. Neither it nor a corrected corpus beside it is an input. */
async function documentsOf(inputs: string[], flags: AnnotateFlags): Promise<AsyncIterable<Document>> {
  const options = readOptionsOf(flags);
  checkReadOptions(options);
  const report = new Report(options);
  const output = resolve(await followLinks(flags.output));
  const stem = output.replace(/\.(jsonl?|ndjson)$/i, "");
  const files = [];
  for (const file of await listFiles(inputs, report, options.from)) {
    const path = /json/i.test(file.path) || extensionOf(file.path) === "" ? resolve(await followLinks(file.path)) : "";
    const isCorrected = path.startsWith(stem) && /^(-\d+)?\.corrected\.jsonl$/.test(path.slice(stem.length));
    if (inputs.includes(file.path) || !(path === output || isCorrected)) files.push(file);
  }
  return streamFiles(files, { options: { ...options, forTagging: !flags.review }, report });
}

/** Refuses an input with nothing to do in it, and gives what the user should know about another. */
function checkPool({ passages, orphans, labels, layouts }: Pool, inputs: string[], flags: AnnotateFlags): string[] {
  const place = inputs.length === 1 ? { file: inputs[0] } : undefined;
  if (flags.review && labels.size === 0) {
    throw new DataError(
      "the input has no annotations to review. To make some, leave --review out. `laminer inspect` shows how it is read.",
      place,
    );
  }
  if (passages.size === orphans) throw new DataError("the input has no text to annotate.", place);
  if (flags.review) {
    const count = layouts.filter(({ document }) => document.annotated === false).length;
    return count > 0 ? [`Left out of the review, as not yet annotated: ${plural(count, "document")}.`] : [];
  }
  const count = labels.size > 0 ? [...passages.values()].filter(({ annotated }) => annotated !== false).length : 0;
  if (count === 0) return [];
  const others = flags.labels ? [...labels].filter((label) => !flags.labels?.includes(label)) : [];
  return [
    `The input has annotations for ${plural(count, "passage")}, and the model learns from them too. ` +
      (others.length > 0 ? `So you are also asked to mark ${others.join(", ")}. ` : "") +
      "To look for mistakes in them, pass --review. To start without them, pass --drop-labels '*'.",
  ];
}

/** With no tagger named, the model of --init or the English one suggests those of the labels that it has. */
async function openPretagger(
  flags: AnnotateFlags,
  known: string[],
  notices: string[],
): Promise<{ pretagger?: PretaggerSetup; labels: string[] }> {
  const isNamed = (flags.model ?? flags.names ?? flags.pattern) !== undefined;
  if (flags.review && !isNamed) return { labels: known };
  const model = isNamed ? flags.model : [flags.init ?? "english"];
  const types = flags.types ?? (known.length > 0 ? [...new Set(known)] : undefined);
  const tagger = await openTagger({ ...flags, model, types, threads: 1 }, undefined, flags.types === undefined);
  const { threshold, minScore, flat } = flags;
  const options = { threshold, minScore, flat };
  tagger.begin(options);
  const labels = flags.labels || (known.length > 0 && !isNamed) ? known : [...known, ...tagger.labels];
  if (isNamed && !tagger.labels.some((label) => labels.includes(label))) {
    notices.push(
      `The taggers will suggest nothing, since none of their labels is in --labels: ${tagger.labels.join(", ")}.`,
    );
  }
  return { pretagger: { tagger, options, followsLabels: tagger.takesTypes && !flags.types }, labels };
}

/** The page keeps its drafts by port, so the usual one is tried first. */
async function listen(session: Session, { port, allowHost }: AnnotateFlags, token?: string): Promise<RunningServer> {
  const options = { hosts: allowHost, token, log };
  return startAnnotationServer(session, { ...options, port: port ?? USUAL_PORT }).catch((error) => {
    if (port !== undefined || !(error instanceof LaminerError)) throw error;
    return startAnnotationServer(session, { ...options, port: 0 });
  });
}

async function serve(session: Session, server: RunningServer): Promise<void> {
  const stopped = nextSignal();
  const { notices, passages, output, mode } = session.status();
  for (const notice of notices) warn(notice);
  const done = passages.confirmed > 0 ? `, ${passages.confirmed} of them confirmed,` : "";
  const url = `http://${server.address.address}:${server.address.port}`;
  log(`${mode === "review" ? "Reviewing" : "Annotating"} ${plural(passages.total, "passage")}${done} at ${url}`);
  log(`Each answer goes into ${output} at once. Ctrl-C stops, and the same command goes on.`);
  await stopped;
  await Promise.all([server.stop(), session.close()]);
  log(`${output} holds ${plural(session.status().passages.confirmed, "passage")}.`);
  const corrected = await session.writeCorrected();
  if (corrected) log(`${corrected} holds the whole corpus, with your corrections.`);
}
