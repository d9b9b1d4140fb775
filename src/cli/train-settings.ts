import { readFile } from "node:fs/promises";
import { parse, YAMLError } from "yaml";
import { describePlace, UsageError } from "../errors.ts";
import { legacyHookDecode } from "../io/encodings.ts";
import { causeOf } from "../io/file-errors.ts";

const SWITCHES = new Map(Object.entries({ yes: true, on: true, no: false, off: false }));

/** People type these for true and false. YAML 1.1 knows them, but it also reads 064 as 52. */
const asSwitch = (_key: unknown, value: unknown): unknown =>
  typeof value === "string" ? (SWITCHES.get(value.toLowerCase()) ?? value) : value;

const parseYaml = (text: string): unknown =>
  parse(text.replaceAll(/\r\n?/g, "\n"), asSwitch, { logLevel: "error", maxAliasCount: 0 });

async function readConfig(file: string): Promise<object> {
  let config: unknown;
  try {
    config = parseYaml(legacyHookDecode(await readFile(file))) ?? {};
  } catch (error) {
    if (!(error instanceof YAMLError)) throw new UsageError(`${file}: ${causeOf(error as Error)}. Check --config.`);
    const place = describePlace({ file, line: error.linePos?.[0].line });
    throw new UsageError(
      `${place}: ${error.message.split(/ at line|; please/)[0]}. Write UTF-8 YAML or JSON, such as "hidden: 128".`,
    );
  }
  if (config instanceof Object && !Array.isArray(config)) return config;
  throw new UsageError(
    `${file}: expected UTF-8 with one setting a line: a name, a colon, a space and a value, such as "hidden: 128".`,
  );
}

function parseAssignment(assignment: string): [string, unknown] {
  const [, key, value] = /^([^=]+)=(.+)$/s.exec(assignment) ?? [];
  if (!key) throw new UsageError(`--set ${assignment}: expected KEY=VALUE, such as hidden=128.`);
  try {
    return [key.trim(), parseYaml(value)];
  } catch {
    return [key.trim(), value];
  }
}

/** The settings of `--config`, and over them those of `--set`. */
export async function settingsOf(
  config: string | undefined,
  assignments: readonly string[],
): Promise<Record<string, unknown>> {
  const assigned = assignments.map(parseAssignment);
  const configured = Object.entries(config === undefined ? {} : await readConfig(config));
  return Object.fromEntries([...configured, ...assigned]);
}
