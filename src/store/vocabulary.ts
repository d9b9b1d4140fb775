/** Strings numbered from 0. */
export class Vocabulary {
  private readonly ids = new Map<string, number>();

  constructor(readonly entries: readonly string[]) {
    for (let id = 0; id < entries.length; id++) this.ids.set(entries[id], id);
  }

  get size(): number {
    return this.entries.length;
  }

  /** −1 for a string that is not in it. */
  idOf(entry: string): number {
    return this.ids.get(entry) ?? -1;
  }
}

/** The distinct items in order of first appearance, and for each item its place among them. */
export function distinct<T>(items: Iterable<T>): { values: T[]; picks: number[] } {
  const places = new Map<T, number>();
  const picks: number[] = [];
  for (const item of items) {
    let place = places.get(item);
    if (place === undefined) {
      place = places.size;
      places.set(item, place);
    }
    picks.push(place);
  }
  return { values: [...places.keys()], picks };
}
