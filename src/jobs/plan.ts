// Which output each input gets.
import { join, posix, relative, sep } from "node:path";
import { DataError, UsageError } from "../errors.ts";
import { extensionOf } from "../formats/common/files.ts";
import { foldedName, identityOf, isSamePlace } from "../io/identity.ts";
import type { InputFile } from "../io/source.ts";
import { Manifest, type ManifestEntry } from "./manifest.ts";

export interface PlannedOutput {
  input: InputFile;
  /** The output's path below the output folder. */
  name: string;
  path: string;
  /** The input's path from the output folder, with `/` on every system. From another drive it is absolute. */
  source: string;
  /** A hash of the input, where that is known already. */
  digest?: string;
  /** As in the records. */
  unmasked?: string;
  /** Earlier outputs of this input, under names that are masked otherwise. */
  supersedes?: ManifestEntry[];
}

/** Outputs in this folder, or in a subfolder of an input, are not inputs. */
export async function planOutputs(
  files: readonly InputFile[],
  folder: string,
  extension: string | undefined,
): Promise<PlannedOutput[]> {
  const pipe = files.find(({ isPipe }) => isPipe);
  if (pipe) throw new UsageError(`${folder} is a folder, and a pipe has no name for its output. Name a file to write.`);
  const earlier = await outputsIn([folder, ...subfoldersOf(files)]);
  const inputs = files.filter(({ path }) => !earlier.has(identityOf(path)));
  const identities = identitiesOf(inputs.flatMap(({ path, textPath }) => [path, textPath ?? []].flat()));

  const outputs: PlannedOutput[] = [];
  const namesakes = new Map<string, PlannedOutput[]>();
  for (const input of inputs) {
    const name = extension === undefined ? input.name : outputName(input.name, extension);
    const path = join(folder, name);
    const alike = namesakes.get(foldedName(name)) ?? [];
    const rival = alike.find((other) => isSamePlace(other.path, path))?.input;
    if (rival) {
      const remedy = "Rename one, or give the folder that holds both.";
      throw new UsageError(`${rival.path} and ${input.path} would both be written to ${path}. ${remedy}`);
    }
    if (identities.has(identityOf(path))) {
      throw new UsageError(`${path} is also an input, and would be overwritten. Write to another place.`);
    }
    const output = { input, name, path, source: relative(folder, input.path).replaceAll(sep, "/") };
    outputs.push(output);
    namesakes.set(foldedName(name), [...alike, output]);
  }
  if (outputs.length === 0) throw new DataError(`every input is an output in ${folder}. Write to another folder.`);
  return outputs;
}

/** Those below the folders that were given. */
function subfoldersOf(files: readonly InputFile[]): Set<string> {
  const folders = new Set<string>();
  for (let { name, path } of files) {
    for (name = posix.dirname(name); name !== "."; name = posix.dirname(name)) {
      path = join(path, "..");
      folders.add(path);
    }
  }
  return folders;
}

/** The identities of the files that runs have written to `folders`. */
async function outputsIn(folders: readonly string[]): Promise<Set<string | undefined>> {
  const paths: string[] = [];
  for (const folder of folders) {
    for (const name of (await Manifest.read(folder)).entries.keys()) paths.push(join(folder, name));
  }
  return identitiesOf(paths);
}

/** The input's extension is kept, so that `a.txt` and `a.csv` do not clash. `a.txt.gz` gives `a.txt.jsonl.gz`, but Parquet is never gzipped. */
function outputName(name: string, extension: string): string {
  if (extension === ".parquet") return name.replace(/(\.parquet)?(\.gz)?$/i, extension);
  return extensionOf(name) === extension ? name : name.replace(/(\.gz)?$/i, `${extension}$1`);
}

const identitiesOf = (paths: readonly string[]): Set<string | undefined> =>
  new Set(paths.map(identityOf).filter(Boolean));
