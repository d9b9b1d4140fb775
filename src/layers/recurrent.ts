import { scaleRows } from "../engine/attention.ts";
import type { Graph, Variable } from "../engine/graph.ts";
import type { Sequences } from "../engine/indices.ts";
import { type Cell, GATE_COUNT } from "../engine/kernels/recurrent.ts";
import { columns, gather, linear, lookup, type Projected, recur } from "../engine/operations.ts";
import type { Initializer, Parameter, ParameterSource } from "../engine/parameter.ts";
import { glorot } from "./initializers.ts";

export interface RecurrentShape {
  cell: Cell;
  inputs: number;
  /** Hidden units in each direction. */
  units: number;
  directions: 1 | 2;
}

/** A bias of 1 on the second gate, which is the LSTM's forget gate and the GRU's update gate. */
export function forgetGateBias(cell: Cell, units: number): Initializer {
  return (values) => {
    for (let at = 0; at < values.length; at += GATE_COUNT[cell] * units) values.fill(1, at + units, at + 2 * units);
  };
}

/** An LSTM or GRU over packed sequences, from a zero state. */
export class Recurrent {
  /** Columns of the output. */
  readonly size: number;
  /** Columns of `project`'s result. */
  readonly projectedSize: number;
  private readonly recurrentWeights: readonly Parameter[];
  private readonly inputWeight: Parameter;
  private readonly bias: Parameter;

  constructor(
    source: ParameterSource,
    name: string,
    private readonly shape: RecurrentShape,
  ) {
    const { cell, inputs, units, directions } = shape;
    const gateCols = GATE_COUNT[cell] * units;
    const initialize = glorot(inputs + units, gateCols);
    this.size = directions * units;
    this.projectedSize = directions * gateCols;
    this.inputWeight = source.parameter(`${name}.input`, inputs, directions * gateCols, initialize);
    this.recurrentWeights = ["forward", "backward"]
      .slice(0, directions)
      .map((direction) => source.parameter(`${name}.${direction}`, units, gateCols, initialize));
    this.bias = source.parameter(`${name}.bias`, 1, directions * gateCols, forgetGateBias(cell, units));
  }

  apply(graph: Graph, inputs: readonly Variable[], sequences: Sequences): Variable {
    return this.run(graph, this.project(graph, inputs), sequences);
  }

  /**
   * x·W + b, the part of the gates that depends on the input alone. A repeated input need be projected only once for
   * `run`.
   */
  project(graph: Graph, inputs: readonly Variable[]): Variable {
    return linear(graph, inputs, this.inputWeight, this.bias);
  }

  /** Runs over the rows scales[i] · x[picks[i]]. Scaling commutes with the projection, so each x is projected once. */
  applyScaled(graph: Graph, x: Variable, picks: readonly number[], scales: Variable, sequences: Sequences): Variable {
    const scaled = scaleRows(graph, gather(graph, [linear(graph, [x], this.inputWeight), picks]), scales);
    const bias = lookup(graph, this.bias, [0]);
    return this.run(graph, gather(graph, [scaled, [...picks.keys()]], [bias, picks.map(() => 0)]), sequences);
  }

  run(graph: Graph, projected: Projected, sequences: Sequences): Variable {
    return recur(graph, this.shape.cell, projected, this.recurrentWeights, sequences);
  }

  /** Each direction's last state, with a row for each sequence in `which`, and zeros for −1. */
  finalStates(graph: Graph, states: Variable, sequences: Sequences, which: readonly number[]): Variable[] {
    const { units } = this.shape;
    const { starts, lengths } = sequences;
    return this.recurrentWeights.map((_, direction) => {
      const rows = which.map((i) => (i < 0 ? -1 : starts[i] + (direction === 0 ? lengths[i] - 1 : 0)));
      return gather(graph, [columns(states, direction * units, units), rows]);
    });
  }
}
