const GOLDEN_RATIO = 0x9e3779b9;

/** A 32-bit mixing function (Wellons's lowbias32). */
function scramble(value: number): number {
  let x = Math.imul(value ^ (value >>> 16), 0x7feb352d);
  x = Math.imul(x ^ (x >>> 15), 0x846ca68b);
  return (x ^ (x >>> 16)) >>> 0;
}

/** Random numbers that follow from a key alone, such as (seed, "step", 120). So a resumed run needs no saved state. */
export class Random {
  private state = 0;

  constructor(...key: readonly (number | string)[]) {
    for (const character of key.join("/")) {
      this.state = scramble(this.state + GOLDEN_RATIO + character.charCodeAt(0));
    }
  }

  uint32(): number {
    this.state = (this.state + GOLDEN_RATIO) | 0;
    return scramble(this.state);
  }

  /** From 0, and below 1. */
  uniform(): number {
    return this.uint32() / 2 ** 32;
  }

  below(limit: number): number {
    return Math.floor(this.uniform() * limit);
  }

  shuffled<T>(items: Iterable<T>): T[] {
    const result = [...items];
    for (let last = result.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      [result[last], result[other]] = [result[other], result[last]];
    }
    return result;
  }
}
