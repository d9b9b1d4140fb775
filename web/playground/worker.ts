// Holds one model, off the page's thread.
import { expose } from "comlink";
import { type Entity, load, type Recognizer } from "../../src/browser.ts";

let model: Recognizer;
let running = new AbortController();

const api = {
  /** Gives the model's labels. */
  async open(source: string | File): Promise<string[]> {
    model = await load(typeof source === "string" ? source : await source.arrayBuffer());
    return model.info.labels;
  },

  tag(text: string): Promise<Entity[]> {
    running = new AbortController();
    return model.tag(text, { signal: running.signal });
  },

  stop(): void {
    running.abort(new Error("Stopped."));
  },
};

export type WorkerApi = typeof api;
expose(api);
