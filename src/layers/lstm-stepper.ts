// Recurrences that run one step at a time, for which the `recur` kernel does not serve. None of them can be trained.
import type { Graph, Variable } from "../engine/graph.ts";
import { lstmStep, stateWidth } from "../engine/kernels/recurrent.ts";
import { scatterAdd } from "../engine/kernels/rows.ts";
import { gather } from "../engine/operations.ts";
import type { Parameter } from "../engine/parameter.ts";
import type { Tensor } from "../engine/tensor.ts";
import { chunks } from "../text/chunks.ts";
import type { FrozenLinear } from "./frozen-linear.ts";

type Picked = readonly [table: Variable, picks: readonly number[]];

/** For a decoder whose next input depends on its last output. */
export class LstmStepper {
  /** A row for each running sequence. */
  private state: Tensor;

  constructor(
    private readonly graph: Graph,
    private readonly weight: Parameter,
    sequences: number,
  ) {
    this.state = graph.arena.zeros(sequences, stateWidth(weight.value.rows));
  }

  /** Each sequence's projected input is a picked row of one table plus one of another. Returns h. */
  step([a, aPicks]: Picked, [b, bPicks]: Picked): Variable {
    const { graph, state, weight } = this;
    lstmStep(graph.backend, state, weight.operand(), [
      [a.value, graph.indices(aPicks)],
      [b.value, graph.indices(bPicks)],
    ]);
    return { value: state.sliceColumns(0, weight.value.rows) };
  }

  /** Drops the rows of finished sequences, and moves the others up to fill the gaps. */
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

/** `unroll` takes this many rows through its layers at a time, which bounds its scratch. */
const BLOCK_ROWS = 256;

export interface SteppedLayer {
  /** Columns of h, with which a row of state begins. */
  size: number;
  stateSize: number;
  /** Projects the layer's inputs. */
  input: FrozenLinear;
  /** Its output is h plus its input. */
  isResidual?: boolean;
  /** Advances each row of `state` by one step, in place. */
  step(graph: Graph, state: Tensor, projected: Tensor): void;
}

export interface Step {
  /** The row of the table that it reads. */
  input: number;
  /** The row of the results that it fills, or −1. */
  output: number;
}

/**
 * Runs each sequence through a stack of layers, from a state of zeros, and adds each layer's outputs to its tensor in
 * `results`. Scratch does not grow with the number or length of the sequences.
 */
export function unroll(
  graph: Graph,
  layers: readonly SteppedLayer[],
  table: Tensor,
  sequences: readonly (readonly Step[])[],
  results: readonly Tensor[],
): void {
  const { arena } = graph;
  const longestFirst = sequences.toSorted((a, b) => b.length - a.length);
  for (const group of chunks(longestFirst, () => 1, BLOCK_ROWS)) {
    // A tick is one time step of all the sequences that are still running. Those are always the first rows of the
    // state.
    const ticks = group[0].map((): Step[] => []);
    for (const sequence of group) for (const [time, step] of sequence.entries()) ticks[time].push(step);
    arena.borrow(() => {
      const states = layers.map(({ stateSize }) => arena.zeros(group.length, stateSize));
      for (const block of chunks(ticks, (tick) => tick.length, BLOCK_ROWS)) {
        arena.borrow(() => {
          const steps = block.flat();
          const outputs = graph.indices(steps.map(({ output }) => output));
          let x = gather(graph, [{ value: table }, steps.map(({ input }) => input)]).value;
          for (const [index, layer] of layers.entries()) {
            x = advance(graph, layer, states[index], block, x);
            scatterAdd(graph.backend, results[index], x, outputs);
          }
        });
      }
    });
  }
}

/** `x` and the result have a row for each step of each tick. */
function advance(graph: Graph, layer: SteppedLayer, state: Tensor, ticks: readonly Step[][], x: Tensor): Tensor {
  const { arena } = graph;
  const y = layer.isResidual ? x : arena.zeros(x.rows, layer.size);
  arena.borrow(() => {
    const projected = layer.input.apply(graph, { value: x }).value;
    let row = 0;
    for (const tick of ticks) {
      const running = state.sliceRows(0, tick.length);
      arena.borrow(() => {
        layer.step(graph, running, projected.sliceRows(row, tick.length));
        scatterAdd(graph.backend, y, running.sliceColumns(0, layer.size), graph.indices(tick.map(() => row++)));
      });
    }
  });
  return y;
}
