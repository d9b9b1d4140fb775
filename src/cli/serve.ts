import { createHash } from "node:crypto";
import { isIPv6 } from "node:net";
import { Command, InvalidArgumentError } from "commander";
import { UsageError } from "../errors.ts";
import { printable } from "../messages.ts";
import { PATTERNS } from "../models/built-in.ts";
import { PATTERNS_VERSION } from "../rules/patterns/labels.ts";
import type { LocalTagger, PersonalDataParts, WorkerModel } from "../server/served-tagger.ts";
import { checkTypes } from "../tagging/types.ts";
import { bitsFlag, parseNumber, repeatable, threadsFlag, typesFlag } from "./flags.ts";
import { type ModelFlags, openModel, openModelOrPatterns } from "./open-model.ts";
import { addNameFlags, modelsOf, type NameFlags, openNames } from "./open-tagger.ts";
import { STOP_SIGNALS } from "./stop-signals.ts";
import { namesNoTagger } from "./tag-flags.ts";

const ENGLISH = "english";
/** What requests call the lists of --names and the expressions of --pattern. */
const NAMES = "names";

interface ServeFlags extends NameFlags, ModelFlags {
  model?: string[];
  host: string;
  port: number;
  allowHost?: string[];
  cors?: string[];
  maxBody: number;
  maxQueue: number;
  timeout: number;
}

export const serveCommand = new Command("serve")
  .description("tag and redact over HTTP, with a playground, NameTag's API and a Label Studio backend")
  .option(
    "-m, --model <[name=]model>",
    "a .laminer file or its URL, a tagger on the hub or in a folder, or patterns; repeat for more (default: english)",
    repeatable,
  )
  .addOption(typesFlag())
  .addOption(bitsFlag())
  .option("--host <address>", "listen here; 0.0.0.0 lets other machines in", parseHost, "127.0.0.1")
  .option("--port <n>", "0 takes any free port", between(0, 65_535, "whole number"), 8000)
  .addOption(threadsFlag())
  .option("--allow-host <name>", "answer to this name too, as behind a proxy; repeat for more", appendHost)
  .option("--cors <origin>", "let pages from this origin call the server; repeat for more, or give *", appendOrigin)
  .option("--max-body <megabytes>", "refuse a larger request, with 413", between(0.001, 50, "number"), 5)
  .option("--max-queue <n>", "refuse more requests at once, with 503", between(1, 100_000, "whole number"), 1024)
  .option("--timeout <seconds>", "give up on a slower request, with 408", between(0.001, 86_400, "number"), 60)
  .addHelpText("after", "\nIf LAMINER_TOKEN is set, requests with text must send it as a bearer token or a password.")
  .action(serve);
addNameFlags(serveCommand);

export function between(least: number, most: number, kind: "number" | "whole number"): (text: string) => number {
  return (text) => {
    const value = parseNumber(text);
    if (value >= least && value <= most && (kind === "number" || Number.isInteger(value))) return value;
    throw new InvalidArgumentError(`It must be a ${kind} from ${least} to ${most}.`);
  };
}

/** Node takes an empty host, such as an unset variable leaves, for every address. */
function parseHost(host: string): string {
  if (host.trim() === "") throw new InvalidArgumentError("Give an address, such as 127.0.0.1 or 0.0.0.0.");
  return host.replace(/^\[(.*)\]$/, "$1");
}

export function appendHost(given: string, earlier: readonly string[] = []): string[] {
  if (!/^\.|[/\\?#@*,\s]/.test(given) && (isIPv6(given) || URL.canParse(`http://${given}`))) return [...earlier, given];
  throw new InvalidArgumentError("Give one whole name, as in ner.example.org. For a page on another site, use --cors.");
}

function appendOrigin(given: string, earlier: readonly string[] = []): string[] {
  if (given === "*") return [...earlier, given];
  if (!/^[\w+.-]+:\/\/[^/?#@*]+\/?$/.test(given) || !URL.canParse(given)) {
    throw new InvalidArgumentError("Give a scheme and a host, as in https://example.org, or * for any.");
  }
  const { protocol, host } = new URL(given);
  return [...earlier, `${protocol}//${host}`];
}

export function tokenOf(token: string | undefined): string | undefined {
  if (token === undefined || /^[!-~]+$/.test(token)) return token;
  const problem = token === "" ? "is empty" : "has a space or a character that is not ASCII";
  throw new UsageError(`LAMINER_TOKEN ${problem}. Give it letters and digits, or unset it to let everyone in.`);
}

/** Each source by its name: the one before `=`, or else its file's. */
function sourcesByName(given: readonly string[]): Map<string, string> {
  const sources = new Map<string, string>();
  for (const each of given) {
    const [, chosen, source = each] = /^([\w.-]+)=(.+)$/s.exec(each) ?? [];
    const path = /^\w+:\/\//.test(source) ? source.replace(/[?#].*/s, "") : source;
    const name = chosen ?? printable(path.replace(/[/\\]+$/, "").replace(/^.*[/\\]|\.laminer$/gis, "") || "model");
    if (sources.has(name)) throw new UsageError(`Two models are called "${name}". Name one with --model NAME=FILE.`);
    sources.set(name, source);
  }
  return sources;
}

async function openAll(sources: Map<string, string>, flags: ModelFlags = {}): Promise<WorkerModel[]> {
  const { forWorkers } = await import("../server/served-tagger.ts");
  const models: WorkerModel[] = [];
  for (const [name, source] of sources) {
    if (source !== PATTERNS) models.push(forWorkers(name, (await openModel(source, { ...flags, threads: 1 })).model));
  }
  if (flags.types)
    checkTypes(
      flags.types,
      models.some(({ spec }) => spec.takesTypes),
    );
  return models;
}

async function openPatterns(sources: Map<string, string>): Promise<LocalTagger[]> {
  const local: LocalTagger[] = [];
  for (const [name, source] of sources) {
    if (source === PATTERNS)
      local.push({ name, tagger: await openModelOrPatterns(source), version: String(PATTERNS_VERSION) });
  }
  return local;
}

async function openLists(flags: NameFlags): Promise<LocalTagger[]> {
  const digest = createHash("sha256").update(String(flags.ignoreCase));
  const tagger = await openNames(flags, digest);
  return tagger ? [{ name: NAMES, tagger, version: digest.digest("hex").slice(0, 8) }] : [];
}

/** Redaction adds the patterns to the English model, if that is the default, or if --pattern is the only tagger. */
async function openPersonalData(
  flags: ServeFlags,
  sources: Map<string, string>,
  [first]: readonly WorkerModel[],
): Promise<PersonalDataParts | undefined> {
  if (!namesNoTagger(flags) && sources.get(first?.name) !== ENGLISH) return undefined;
  const [english] = first ? [first] : await openAll(sourcesByName([ENGLISH]));
  return { english, patterns: await openModelOrPatterns(PATTERNS) };
}

/** A second signal has its usual effect. */
export function nextSignal(): Promise<void> {
  return new Promise((resolve) => {
    const onSignal = (): void => {
      // The listener that removes temporary files may come after this one, and ends the process if it is left alone.
      for (const name of STOP_SIGNALS) process.nextTick(() => process.off(name, onSignal));
      resolve();
    };
    for (const name of STOP_SIGNALS) process.on(name, onSignal);
  });
}

async function serve(flags: ServeFlags): Promise<void> {
  const token = tokenOf(process.env.LAMINER_TOKEN);
  const sources = sourcesByName(modelsOf(flags));
  if ((flags.names || flags.pattern) && sources.has(NAMES)) {
    throw new UsageError(
      `The lists of --names and --pattern are called "${NAMES}". Give that model another name with --model NAME=FILE.`,
    );
  }
  const { threadsOf } = await import("../engine/open-backend.ts");
  const threads = threadsOf(flags);
  const [local, models] = [
    [...(await openPatterns(sources)), ...(await openLists(flags))],
    await openAll(sources, flags),
  ];
  const { startServer } = await import("../server/server.ts");
  const { isLoopback } = await import("../server/origin-guard.ts");
  const log = (line: string): void => void process.stderr.write(`${line}\n`);
  const limits = { bodyBytes: Math.round(flags.maxBody * 1e6), queue: flags.maxQueue, seconds: flags.timeout };
  const server = await startServer({
    models,
    local,
    personalData: await openPersonalData(flags, sources, models),
    host: flags.host,
    port: flags.port,
    threads,
    limits,
    token,
    hosts: flags.allowHost,
    origins: flags.cors ?? [],
    log,
  });
  const stopped = nextSignal();

  const { address, family } = server.address;
  if (token === undefined && !isLoopback(address)) {
    log("warning: other machines can reach this server, and it asks for no token. Set LAMINER_TOKEN.");
  }
  const url = `http://${family === "IPv6" ? `[${address}]` : address}:${server.address.port}`;
  log(`Serving ${[...models, ...local].map(({ name }) => name).join(", ")} at ${url}`);
  await stopped;
  log("Stopping, once the running requests are answered.");
  await server.stop();
}
