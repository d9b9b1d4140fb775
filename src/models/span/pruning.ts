// Most tokens are plainly in no entity. Telling so first saves making and scoring the spans that hold them.
import type { Graph, Variable } from "../../engine/graph.ts";
import { crossEntropy, type TargetShare } from "../../engine/losses.ts";
import { probabilities } from "../../engine/operations.ts";
import type { ParameterSource } from "../../engine/parameter.ts";
import { Linear } from "../../layers/linear.ts";
import type { Sentence } from "../../text/document.ts";

const [OUTSIDE, INSIDE] = [0, 1];
/** A token is kept if it is in an entity with more than this probability. */
const FLOOR = 0.003;

/** Consecutive tokens of one sentence of a batch. */
export interface Run {
  sentence: number;
  start: number;
  length: number;
}

export class TokenPruner {
  private readonly output: Linear;

  constructor(source: ParameterSource, inputs: number) {
    this.output = new Linear(source, "inside", inputs, 2);
  }

  loss(graph: Graph, batch: readonly Sentence[], states: Variable): number {
    const shares: TargetShare[] = [];
    let first = 0;
    for (const { words, spans, softSpans = [], unmarked } of batch) {
      const inside = words.map(() => 0);
      for (const { start, end, score = 1 } of softSpans) for (let at = start; at < end; at++) inside[at] += score;
      for (const { start, end } of spans) inside.fill(1, start, end);
      const unknown = unmarked && [1, Math.max(0, ...unmarked.values())];
      for (const [at, share] of inside.entries()) {
        if (share > 0) shares.push({ row: first + at, column: INSIDE, share: Math.min(1, share) });
        if (share < 1 && unknown) shares.push({ row: first + at, column: unknown, share: 1 - share });
      }
      first += words.length;
    }
    return crossEntropy(graph, this.output.apply(graph, states), new Int32Array(first).fill(OUTSIDE), shares);
  }

  /** The tokens that are kept, and their rows of `states`. */
  keep(graph: Graph, batch: readonly Sentence[], states: Variable): { runs: Run[]; rows: number[] } {
    const table = probabilities(graph, this.output.apply(graph, states));
    const runs: Run[] = [];
    const rows: number[] = [];
    let row = 0;
    for (const [sentence, { words }] of batch.entries()) {
      for (let start = 0; start < words.length; start++, row++) {
        if (table[2 * row + INSIDE] <= FLOOR) continue;
        if (start > 0 && rows.at(-1) === row - 1) runs[runs.length - 1].length++;
        else runs.push({ sentence, start, length: 1 });
        rows.push(row);
      }
    }
    return { runs, rows };
  }
}
