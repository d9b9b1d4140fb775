// Each loss is a sum over rows. In training it adds its gradient to that of its input.
import type { Graph, Variable } from "./graph.ts";
import * as rows from "./kernels/rows.ts";

/** Part of a row's target, moved from its target column to another. */
export interface TargetShare {
  row: number;
  column: number;
  share: number;
}

/** Σᵢ −ln softmax(logits[i])[targets[i]]. With `shares`, the targets are distributions. */
export function crossEntropy(
  graph: Graph,
  logits: Variable,
  targets: ArrayLike<number>,
  shares: readonly TargetShare[] = [],
): number {
  const losses = graph.arena.tensor(logits.value.rows, 1);
  rows.crossEntropy(graph.backend, losses, logits.value, graph.indices(targets), logits.gradient);
  let loss = 0;
  for (const each of losses.floats) loss += each;
  const { floats: scores, stride } = logits.value;
  const gradient = logits.gradient?.floats;
  for (const { row, column, share } of shares) {
    const [from, to] = [row * stride + targets[row], row * stride + column];
    loss += share * (scores[from] - scores[to]);
    if (!gradient) continue;
    gradient[from] += share;
    gradient[to] -= share;
  }
  return loss;
}

/** Σᵢ Σ over the wrong columns w of max(0, margin + logits[i][w] − logits[i][targets[i]]). */
export function rankingHinge(logits: Variable, targets: readonly number[], margin: number): number {
  const { floats: scores, cols, stride } = logits.value;
  const gradient = logits.gradient?.floats;
  let loss = 0;
  for (const [row, target] of targets.entries()) {
    const right = row * stride + target;
    for (let wrong = row * stride; wrong < row * stride + cols; wrong++) {
      const shortfall = margin + scores[wrong] - scores[right];
      if (wrong === right || shortfall <= 0) continue;
      loss += shortfall;
      if (!gradient) continue;
      gradient[wrong] += 1;
      gradient[right] -= 1;
    }
  }
  return loss;
}
