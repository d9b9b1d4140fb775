/** The items in order, in runs whose sizes add up to at most `limit`. A larger item is a run of its own. */
export function* chunks<T>(items: Iterable<T>, sizeOf: (item: T) => number, limit: number): Iterable<T[]> {
  let chunk: T[] = [];
  let total = 0;
  for (const item of items) {
    if (chunk.length > 0 && total + sizeOf(item) > limit) {
      yield chunk;
      [chunk, total] = [[], 0];
    }
    chunk.push(item);
    total += sizeOf(item);
  }
  if (chunk.length > 0) yield chunk;
}
