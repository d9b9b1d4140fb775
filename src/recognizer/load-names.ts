import { type NameSource, type ReadNamesOptions, readNames } from "../formats/names/read.ts";
import { NameList } from "./name-list.ts";

/** How `loadNames` reads its lists, and how their names will match. */
export interface LoadNamesOptions extends ReadNamesOptions {
  /** @internal */
  onName?: (name: string, label: string) => void;
}

/**
 * Reads lists of known names: CSV, TSV, JSONL or spaCy patterns, gzipped or not.
 *
 * @example
 * const names = await loadNames(["places.csv", { path: "staff.txt", label: "PER" }]);
 * await writeCorpus(names.tagAll(streamCorpus("articles/")), "first-labels.jsonl");
 */
export async function loadNames(
  lists: NameSource | readonly NameSource[],
  options: LoadNamesOptions = {},
): Promise<NameList> {
  const names = new NameList([], options);
  const take = (name: string, label: string): boolean => {
    options.onName?.(name, label);
    return names.matcher.add(name, label);
  };
  await readNames([lists].flat(), take, options);
  return names;
}
