import type { Graph, Variable } from "../engine/graph.ts";
import { linear } from "../engine/operations.ts";
import type { Initializer, Parameter, ParameterSource } from "../engine/parameter.ts";
import { glorot } from "./initializers.ts";

/** y = [x₁; x₂; …]·W + b */
export class Linear {
  private readonly weight: Parameter;
  private readonly bias: Parameter;

  constructor(source: ParameterSource, name: string, inputs: number, outputs: number, initializeBias?: Initializer) {
    this.weight = source.parameter(`${name}.weight`, inputs, outputs, glorot(inputs, outputs));
    this.bias = source.parameter(`${name}.bias`, 1, outputs, initializeBias);
  }

  apply(graph: Graph, ...inputs: readonly Variable[]): Variable {
    return linear(graph, inputs, this.weight, this.bias);
  }
}
