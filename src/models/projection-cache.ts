import type { Feature, FeatureSettings } from "../embeddings/feature.ts";
import type { Graph, Variable } from "../engine/graph.ts";
import { scatterRows } from "../engine/kernels/rows.ts";
import type { Projected } from "../engine/operations.ts";
import type { Tensor } from "../engine/tensor.ts";
import type { Recurrent } from "../layers/recurrent.ts";
import type { Sentence } from "../text/document.ts";
import type { ParameterStore } from "../weights/parameter-store.ts";

/** 64 MB, of which only what is filled takes up memory. */
const CAPACITY = 1 << 24;
const MAX_SLOTS = 1 << 16;
/** A longer word is unlikely to come again, and its key would take up memory. */
const MAX_KEY_LENGTH = 100;

/**
 * When tagging, a word's input to the LSTM's gates, x·W + b, depends on the word alone, and most words have been seen
 * before.
 * This keeps those rows, and gives up the ones that have gone unused for longest, by the clock algorithm.
 */
export class ProjectionCache {
  private readonly slots: number;
  private table: Tensor | undefined;
  private readonly slotOf = new Map<string, number>();
  private keys: (string | undefined)[] = [];
  /** The number of the batch that last read each slot. */
  private readonly lastRead: Float64Array;
  /** Whether each slot has been read since the clock's hand last passed it. */
  private readonly isWanted: Uint8Array;
  private hand = 0;
  private batches = 0;
  private weightsVersion = -1;

  constructor(
    private readonly store: ParameterStore,
    private readonly features: Feature,
    private readonly lstm: Recurrent,
    private readonly settings: FeatureSettings,
  ) {
    this.slots = Math.min(MAX_SLOTS, Math.floor(CAPACITY / lstm.projectedSize));
    this.lastRead = new Float64Array(this.slots);
    this.isWanted = new Uint8Array(this.slots);
  }

  /** Bit for bit the rows of `lstm.project(features.embed(batch))`, until the next call. */
  project(graph: Graph, batch: readonly Sentence[]): Projected {
    const compute = (sentences: readonly Sentence[]): Variable =>
      this.lstm.project(graph, this.features.embed(graph, sentences));
    if (batch.reduce((sum, { words }) => sum + words.length, 0) > this.slots) return compute(batch);
    this.table ??= graph.backend.allocate(this.slots, this.lstm.projectedSize);
    const { table } = this;
    // The version stays at −1 until the new rows are stored, so that an error on the way empties the cache.
    const [version, isCurrent] = [this.store.version, this.weightsVersion === this.store.version];
    if (!isCurrent) this.clear();
    this.weightsVersion = -1;

    const { picks, unseen, newSlots } = this.assign(batch);
    if (newSlots.length > 0) {
      graph.arena.borrow(() => scatterRows(graph.backend, table, compute([unseen]).value, graph.indices(newSlots)));
    }
    this.weightsVersion = version;
    return { value: table, picks: graph.indices(picks) };
  }

  private assign(batch: readonly Sentence[]): { picks: number[]; unseen: Sentence; newSlots: number[] } {
    const { pos, lemmas } = this.settings;
    const [picks, newSlots]: number[][] = [[], []];
    const unseen: Sentence = { words: [], tokens: [], spans: [] };
    this.batches++;
    for (const { words, tokens } of batch) {
      for (let index = 0; index < words.length; index++) {
        const [word, token] = [words[index], tokens[index]];
        const key = pos || lemmas ? JSON.stringify([word, pos && token.pos, lemmas && token.lemma]) : word;
        let slot = this.slotOf.get(key);
        if (slot === undefined) {
          slot = this.claim(key);
          newSlots.push(slot);
          unseen.words.push(word);
          unseen.tokens.push(token);
        } else this.isWanted[slot] = 1;
        this.lastRead[slot] = this.batches;
        picks.push(slot);
      }
    }
    return { picks, unseen, newSlots };
  }

  private claim(key: string): number {
    while (this.isWanted[this.hand] || this.lastRead[this.hand] === this.batches) {
      this.isWanted[this.hand] = 0;
      this.hand = (this.hand + 1) % this.slots;
    }
    const [slot, evicted] = [this.hand, this.keys[this.hand]];
    this.hand = (slot + 1) % this.slots;
    if (evicted !== undefined) this.slotOf.delete(evicted);
    // The key is copied, since a slice of a text would keep all of that text in memory.
    const kept = key.length > MAX_KEY_LENGTH ? undefined : ` ${key}`.slice(1);
    this.keys[slot] = kept;
    if (kept !== undefined) this.slotOf.set(kept, slot);
    return slot;
  }

  private clear(): void {
    this.slotOf.clear();
    this.isWanted.fill(0);
    [this.keys, this.hand] = [[], 0];
  }
}
