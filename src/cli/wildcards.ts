// cmd.exe and PowerShell leave `*` and `?` to the program. No file on Windows has either in its name.
import { existsSync, readdirSync } from "node:fs";

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder || ".").sort();
  } catch {
    return [];
  }
}

/** The paths that `pattern` matches, as a POSIX shell would give them but in any letter case. With none, itself. */
export function expandWildcards(pattern: string): string[] {
  const [, folder, wild, rest] =
    /^(\\\\\?\\[^*?]*\\|[^*?]*[\\/]|[a-z]:|)([^\\/]*[*?][^\\/]*)(.*)$/is.exec(pattern) ?? [];
  if (wild === undefined) return [pattern];
  const source = wild
    .replace(/[$()+.[\]^{|}]/g, "\\$&")
    .replace(/\?/g, ".")
    .replace(/\*+/g, ".*");
  const matcher = new RegExp(`^${wild.startsWith(".") ? "" : "(?!\\.)"}${source}$`, "iu");
  const paths = namesIn(folder)
    .filter((name) => matcher.test(name))
    .flatMap((name) => expandWildcards(folder + name + rest))
    .filter((path) => existsSync(path));
  return paths.length > 0 ? paths : [pattern];
}
