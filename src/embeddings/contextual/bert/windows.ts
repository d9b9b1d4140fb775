/** Subwords `start` to `end` are read together, and those from `from` to `to` get their states here. */
export interface Cover {
  start: number;
  end: number;
  from: number;
  to: number;
}

/** Covers `length` subwords with windows of `capacity`, so that each subword sees an eighth of one to either side. */
export function coversOf(length: number, capacity: number): Cover[] {
  const margin = Math.floor(capacity / 8);
  const covers: Cover[] = [];
  for (let from = 0; from < length; from = covers[covers.length - 1].to) {
    const start = Math.max(0, Math.min(from - margin, length - capacity));
    const end = Math.min(length, start + capacity);
    covers.push({ start, end, from, to: end === length ? length : end - margin });
  }
  return covers;
}
