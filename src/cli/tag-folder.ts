import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { mirror } from "../formats/mirror/mirror.ts";
import type { Job } from "../formats/mirror/plan.ts";
import type { Recognizer } from "../index.ts";
import { readOptionsOf } from "./reading.ts";
import type { TagFlags } from "./tag.ts";
import { writeOptionsOf } from "./writing.ts";

/** Changing these leaves finished outputs as they are, so that a failed run can be mended with them and go on. */
const OUTSIDE_RECIPE = ["output", "threads", "skipInvalid", "saveInvalid", "encoding"];

export async function tagIntoFolder(
  model: Recognizer,
  inputs: string[],
  folder: string,
  flags: TagFlags,
): Promise<void> {
  await mirror(inputs, folder, {
    read: readOptionsOf(flags),
    write: writeOptionsOf(flags),
    transform: (documents) => model.tagAll(documents, flags),
    recipe: await recipeOf(flags),
    invalidFile: flags.saveInvalid,
    onPlan: (jobs) => process.stderr.write(`${describePlan(jobs)}\n`),
  });
}

/** The model counts by its bytes, not by its path. */
async function recipeOf({ model, ...flags }: TagFlags): Promise<string> {
  const shaping = Object.entries(flags).filter(([name]) => !OUTSIDE_RECIPE.includes(name));
  const hash = createHash("sha256").update(JSON.stringify(shaping.sort()));
  for await (const chunk of createReadStream(model)) hash.update(chunk);
  return hash.digest("hex");
}

function describePlan(jobs: readonly Job[]): string {
  const count = (...states: Job["state"][]): number => jobs.filter(({ state }) => states.includes(state)).length;
  const [pending, stale] = [count("new", "stale"), count("stale")];
  const again = stale > 0 ? ` (${stale} again, since the input, model or options changed)` : "";
  const skipped = `Skipped ${jobs.length - pending} already done.`;
  return `Tagging ${pending} of ${jobs.length} ${jobs.length === 1 ? "file" : "files"}${again}. ${skipped}`;
}
