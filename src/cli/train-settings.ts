import { readFile } from "node:fs/promises";
import { parse, YAMLError } from "yaml";
import { describePlace, UsageError } from "../errors.ts";
import { reasonOf } from "../store/files.ts";

// YAML 1.1 also reads yes, no, on and off, which people type for true and false.
const parseYaml = (text: string): unknown => parse(text, { version: "1.1", logLevel: "error" });

async function readConfig(file: string): Promise<object> {
  let config: unknown;
  try {
    config = parseYaml(await readFile(file, "utf8")) ?? {};
  } catch (error) {
    if (!(error instanceof YAMLError)) throw new UsageError(`${file}: ${reasonOf(error)}. Check --config.`);
    const place = describePlace({ file, line: error.linePos?.[0].line });
    throw new UsageError(
      `${place}: ${error.message.split(" at line")[0]}. Write UTF-8 YAML or JSON, such as "hidden: 128".`,
    );
  }
  if (config instanceof Object && !Array.isArray(config)) return config;
  throw new UsageError(`${file}: expected one setting a line, such as "hidden: 128".`);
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
