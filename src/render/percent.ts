/** 0.7552 as "75.52". */
export const percent = (fraction: number): string => (100 * fraction).toFixed(2);
