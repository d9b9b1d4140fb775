import { Random } from "../../src/engine/random.ts";

export class Rng extends Random {
  chance(probability: number): boolean {
    return this.uniform() < probability;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }
}

export const sample = <T>(items: readonly T[], key: string, count: number): T[] =>
  new Random(1, key).shuffled(items).slice(0, count);
