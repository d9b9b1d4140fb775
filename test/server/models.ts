import { load } from "../../src/index.ts";
import { corpus, LEARNING, scratch, trainTiny } from "../training/tiny.ts";

/** A small model in a file of this name, and the same loaded, to say what the server should answer. */
export async function savedModel(name, options = {}, documents = corpus) {
  const path = scratch(`${name}.laminer`);
  await (await trainTiny({ arch: "span", ...LEARNING, ...options }, documents)).model.save(path);
  return { path, model: await load(path, { threads: 1 }) };
}

export const ranges = (spans) => spans.map(({ start, end, label }) => [start, end, label]);
