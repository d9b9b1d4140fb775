import type { Initializer } from "../engine/parameter.ts";

export function uniform(deviation: number): Initializer {
  const limit = deviation * Math.sqrt(3);
  return (values, random) => {
    for (let i = 0; i < values.length; i++) values[i] = (2 * random.uniform() - 1) * limit;
  };
}

/** Glorot and Bengio 2010: variance 2 / (inputs + outputs). */
export function glorot(inputs: number, outputs: number): Initializer {
  return uniform(Math.sqrt(2 / (inputs + outputs)));
}
