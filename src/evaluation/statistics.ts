export interface Spread {
  mean: number;
  /** The sample standard deviation. A single value has none. */
  sd?: number;
}

export const sumOf = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0);

export const meanOf = (values: readonly number[]): number => sumOf(values) / values.length;

export function spreadOf(values: readonly number[]): Spread {
  const mean = meanOf(values);
  if (values.length < 2) return { mean };
  return { mean, sd: Math.sqrt(sumOf(values.map((value) => (value - mean) ** 2)) / (values.length - 1)) };
}

export type RateSpreads = Record<"precision" | "recall" | "f1", Spread>;

export function spreadOfRates(runs: readonly Record<keyof RateSpreads, number>[]): RateSpreads {
  const of = (rate: keyof RateSpreads): Spread => spreadOf(runs.map((run) => run[rate]));
  return { precision: of("precision"), recall: of("recall"), f1: of("f1") };
}
