export const count = (value: number): string => value.toLocaleString("en");

export const plural = (value: number, one: string, many = `${one}s`): string =>
  `${count(value)} ${value === 1 ? one : many}`;

/** 0.7552 as "75.5". */
export const points = (fraction: number): string => (100 * fraction).toFixed(1);
