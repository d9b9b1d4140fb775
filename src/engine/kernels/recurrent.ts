import type { Arena } from "../arena.ts";
import type { Backend } from "../backend.ts";
import type { Indices, Sequences } from "../indices.ts";
import { check, type Tensor } from "../tensor.ts";
import type { PackedBf16 } from "./bf16.ts";
import type { Packed } from "./matmul.ts";
import { operandFields, Quantized, scratchWidth } from "./quantized.ts";

export type Cell = "lstm" | "gru";
export const GATE_COUNT: Record<Cell, number> = { lstm: 4, gru: 3 };
/** A direction's columns in `saved`, in units of the hidden size: the gates come first, the previous h last. */
export const SAVED_WIDTH = 6;

export interface Recurrence {
  cell: Cell;
  sequences: Sequences;
  /** One for each direction: (units, gates · units). Transposed in the backward pass. */
  weights: readonly (Packed | PackedBf16 | Quantized)[];
  /** (rows, directions · gates · units), already projected. */
  inputs: Tensor;
  /** The row of `inputs` for each row of `outputs`, where they are not the same. Not for training. */
  picks?: Indices;
  /** (rows, directions · units) */
  outputs: Tensor;
  /** (rows, directions · SAVED_WIDTH · units). Only training needs it. */
  saved?: Tensor;
}

/** Columns of a row of state, which begins with h. `depth` is that of its product. */
export const stateWidth = (units: number, depth = units): number => 6 * units + scratchWidth(depth);

const picksFrom = (table: Tensor, picks: Indices, count: number): boolean =>
  picks.length === count && picks.lowest >= 0 && picks.highest < table.rows;

export function recur(arena: Arena, recurrence: Recurrence): void {
  run(arena, "recur", recurrence);
}

/** `inputs` and `outputs` are their gradients here. Leaves the gradient of h·W in place of the saved gates. */
export function recurBackward(
  arena: Arena,
  recurrence: Required<Omit<Recurrence, "picks">> & { weights: readonly (Packed | PackedBf16)[] },
): void {
  run(arena, "recur_backward", recurrence);
}

function run(arena: Arena, kernel: "recur" | "recur_backward", recurrence: Recurrence): void {
  const { cell, sequences, weights, inputs, picks, outputs, saved } = recurrence;
  const directions = weights.length;
  const units = outputs.cols / directions;
  const gateCols = GATE_COUNT[cell] * units;
  const [depth, width] = kernel === "recur" ? [units, gateCols] : [gateCols, units];
  check(directions === 1 || directions === 2, "a recurrence's directions");
  check(
    weights.every(({ rows, cols }) => rows === depth && cols === width),
    "a recurrence's weights",
  );
  check(outputs.rows === sequences.rows && inputs.cols === directions * gateCols, "a recurrence's rows");
  check(
    picks ? !saved && picksFrom(inputs, picks, outputs.rows) : inputs.rows === outputs.rows,
    "a recurrence's inputs",
  );
  check(!saved || !weights.some((each) => each instanceof Quantized), "training in whole numbers");
  check(
    saved ? saved.hasShape(sequences.rows, SAVED_WIDTH * outputs.cols) : kernel === "recur",
    "a recurrence's record",
  );
  const state = arena.tensor(directions * sequences.count, stateWidth(units, depth));
  const fields = [weights[0], weights[1]].flatMap(operandFields);
  const args = [outputs, inputs, saved, sequences.tensor, ...fields, state, cell === "gru", picks?.tensor];
  arena.backend.run(kernel, args, outputs.rows * inputs.cols * (3 + units / 16));
}

type Picked = readonly [table: Tensor, picks: Indices];

/** One LSTM step for each row of `state`, which starts as zeros. A row's projected input is the sum of two picked rows. */
export function lstmStep(
  backend: Backend,
  state: Tensor,
  weights: Packed | Quantized,
  inputs: readonly [Picked, Picked],
): void {
  const { rows: units, cols } = weights;
  check(cols === 4 * units && state.cols === stateWidth(units), "lstmStep");
  check(
    inputs.every(([table, picks]) => table.cols === cols && picksFrom(table, picks, state.rows)),
    "lstmStep's inputs",
  );
  const [[table, picks], [other, otherPicks]] = inputs;
  const args = [state, ...operandFields(weights), table, picks.tensor, other, otherPicks.tensor];
  backend.run("lstm_step", args, state.rows * cols * (3 + units / 16));
}

/**
 * One LSTM step for each row. `recalled` is hidden·W; `hidden` and `cells` are updated in place.
 * A `clip` above 0 bounds the cells.
 */
export function lstmCell(
  backend: Backend,
  hidden: Tensor,
  cells: Tensor,
  inputs: Tensor,
  recalled: Tensor,
  clip = 0,
): void {
  const { rows, cols } = hidden;
  check(cells.hasShape(rows, cols) && inputs.hasShape(rows, 4 * cols) && recalled.hasShape(rows, 4 * cols), "lstmCell");
  backend.run("lstm_cell", [hidden, cells, inputs, recalled, clip], 12 * rows * cols);
}
