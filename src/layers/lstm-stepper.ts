import type { Graph, Variable } from "../engine/graph.ts";
import { lstmCell } from "../engine/kernels/recurrent.ts";
import { linear } from "../engine/operations.ts";
import type { Parameter } from "../engine/parameter.ts";
import type { Tensor } from "../engine/tensor.ts";

/** Runs an LSTM one step at a time, for a decoder whose next input depends on its last output. Not for training. */
export class LstmStepper {
  /** A row for each running sequence: h, then c. */
  private state: Tensor;

  constructor(
    private readonly graph: Graph,
    private readonly weight: Parameter,
    sequences: number,
  ) {
    this.state = graph.arena.zeros(sequences, 2 * weight.value.rows);
  }

  /** Takes projected inputs, and returns h. */
  step(inputs: Variable): Variable {
    const units = this.weight.value.rows;
    const hidden = { value: this.state.sliceColumns(0, units) };
    const recalled = linear(this.graph, [hidden], this.weight);
    lstmCell(this.graph.backend, hidden.value, this.state.sliceColumns(units, units), inputs.value, recalled.value);
    return hidden;
  }

  /** Drops the rows of finished sequences, and closes the others up. */
  keep(running: readonly boolean[]): void {
    const { floats, cols } = this.state;
    let kept = 0;
    for (const [row, isRunning] of running.entries()) {
      if (!isRunning) continue;
      if (row > kept) floats.copyWithin(kept * cols, row * cols, (row + 1) * cols);
      kept++;
    }
    this.state = this.state.sliceRows(0, kept);
  }
}
