import type { Arena } from "./arena.ts";
import { Indices } from "./indices.ts";
import { adam } from "./kernels/rows.ts";
import type { Parameter } from "./parameter.ts";
import type { Tensor } from "./tensor.ts";

const EPSILON = 1e-8;

/** Lazy Adam: weights that got no gradient in a step, and their moments, stay as they are. */
export class Adam {
  readonly moments = new Map<Parameter, { mean: Tensor; variance: Tensor }>();

  constructor(
    private readonly arena: Arena,
    parameters: Iterable<Parameter>,
    private readonly betas: { beta1: number; beta2: number },
  ) {
    for (const parameter of parameters) {
      const { rows, cols } = parameter.gradient;
      this.moments.set(parameter, {
        mean: arena.backend.allocate(rows, cols),
        variance: arena.backend.allocate(rows, cols),
      });
    }
  }

  /** Applies and clears the gradients. Steps count from 1. */
  update(step: number, learningRate: number, gradientScale: number): void {
    const { beta1, beta2 } = this.betas;
    const stepSize = (learningRate * Math.sqrt(1 - beta2 ** step)) / (1 - beta1 ** step);
    const numbers = { stepSize, beta1, beta2, epsilon: EPSILON, gradientScale };
    for (const [parameter, moments] of this.moments) {
      const { touched, value: weights, gradient } = parameter;
      parameter.touched = undefined;
      if (!touched || (touched !== "all" && touched.size === 0)) continue;
      this.arena.borrow(() => {
        const rows = touched === "all" ? undefined : new Indices(this.arena, [...touched]);
        adam(this.arena.backend, { weights, gradient, ...moments }, numbers, rows);
      });
      parameter.changed();
    }
  }

  /** Forgets the moments, for a new stage of training. */
  reset(): void {
    for (const { mean, variance } of this.moments.values()) {
      mean.floats.fill(0);
      variance.floats.fill(0);
    }
  }
}
