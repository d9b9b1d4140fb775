import { appendFile, mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";

/**
 * What was written to an output folder, kept in its hidden `.laminer` folder. `written` has a line for each output,
 * `STAMP "name"`, and the last line for a name counts. `STAMP.jsonl` lists what was invalid in that output's input.
 */
export class Ledger {
  private constructor(
    private readonly folder: string,
    /** By the output's name. */
    readonly stamps: ReadonlyMap<string, string>,
  ) {}

  static async read(outputFolder: string): Promise<Ledger> {
    const folder = join(outputFolder, ".laminer");
    const text = await readFile(join(folder, "written"), "utf8").catch((error) => {
      if (error.code !== "ENOENT") throw error;
      return "";
    });
    // A line that a crash cut short does not match.
    const lines = text.split("\n").flatMap((line) => {
      const match = /^([0-9a-f]+) ("(?:[^"\\\0]|\\.)*")$/.exec(line);
      return match ? [[JSON.parse(match[2]), match[1]] as const] : [];
    });
    return new Ledger(folder, new Map(lines));
  }

  async create(): Promise<void> {
    await mkdir(this.folder, { recursive: true });
  }

  /** The line break comes first, to end any line that was cut short. */
  record(name: string, stamp: string): Promise<void> {
    return appendFile(join(this.folder, "written"), `\n${stamp} ${JSON.stringify(name)}`);
  }

  invalidListOf(stamp: string): string {
    return join(this.folder, `${stamp}.jsonl`);
  }
}
