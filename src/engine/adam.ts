import type { Arena } from "./arena.ts";
import { Indices } from "./indices.ts";
import { adam, dot } from "./kernels/rows.ts";
import type { Parameter } from "./parameter.ts";
import type { Tensor } from "./tensor.ts";

const EPSILON = 1e-8;

/** For a step that also trains pretrained weights. */
export interface TuningStep {
  /** The learning rate of the pretrained weights. */
  rate: number;
  /** AdamW's weight decay. It applies to pretrained matrices, not to biases or gains. */
  decay: number;
  /** The greatest norm of the whole scaled gradient; 0 for no limit. */
  clip: number;
}

/** Lazy Adam: weights that got no gradient in a step, and their moments, stay as they are. */
export class Adam {
  readonly moments = new Map<Parameter, { mean: Tensor; variance: Tensor }>();

  constructor(
    private readonly arena: Arena,
    parameters: Iterable<Parameter>,
    /** `decay` is AdamW's, for the matrices that are not pretrained. */
    private readonly constants: { beta1: number; beta2: number; decay?: number },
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
  update(step: number, learningRate: number, scale: number, tuning?: TuningStep): void {
    const { beta1, beta2, decay: ownDecay = 0 } = this.constants;
    const correction = Math.sqrt(1 - beta2 ** step) / (1 - beta1 ** step);
    const gradientScale = tuning?.clip ? Math.min(scale, tuning.clip / this.gradientNorm()) : scale;
    for (const [parameter, moments] of this.moments) {
      const { touched, value: weights, gradient, tuningRate } = parameter;
      parameter.touched = undefined;
      if (!touched || (touched !== "all" && touched.size === 0)) continue;
      const [rate, decay] = tuningRate && tuning ? [tuningRate * tuning.rate, tuning.decay] : [learningRate, ownDecay];
      const numbers = { stepSize: rate * correction, beta1, beta2, epsilon: EPSILON, gradientScale };
      this.arena.borrow(() => {
        const rows = touched === "all" ? undefined : new Indices(this.arena, [...touched]);
        adam(
          this.arena.backend,
          { weights, gradient, ...moments },
          { ...numbers, decay: weights.rows > 1 ? rate * decay : 0 },
          rows,
        );
      });
      parameter.changed();
    }
  }

  private gradientNorm(): number {
    const touched = [...this.moments.keys()].filter((parameter) => parameter.touched);
    return Math.sqrt(touched.reduce((sum, { gradient }) => sum + dot(this.arena, gradient, gradient), 0));
  }

  /** Forgets the moments, for a new stage of training. */
  reset(): void {
    for (const { mean, variance } of this.moments.values()) {
      mean.floats.fill(0);
      variance.floats.fill(0);
    }
  }
}
