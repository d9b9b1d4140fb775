// Scores the likely spans again, now that each can see the others. It does the job of Yan et al.'s (2023) convolutions
// over the grid of spans, for only the few cells that matter.
import { scaleRows } from "../../engine/attention.ts";
import type { Graph, Variable } from "../../engine/graph.ts";
import { NEIGHBOUR_PLACES, type SpanList } from "../../engine/kernels/spans.ts";
import { add } from "../../engine/operations.ts";
import type { ParameterSource } from "../../engine/parameter.ts";
import { excessProbability, neighbourSums } from "../../engine/spans.ts";
import { activate } from "../../engine/transformer.ts";
import { Linear } from "../../layers/linear.ts";

/** A span takes part if it is an entity with more than this probability. */
export const NEIGHBOUR_FLOOR = 0.01;
/** At most this many for each token of a sentence do, since each is compared with all the others. */
export const NEIGHBOURS_PER_TOKEN = 2;

export class NeighbourLayer {
  private readonly summary: Linear;
  private readonly mix: Linear;
  private readonly output: Linear;

  constructor(source: ParameterSource, spanSize: number, size: number, classes: readonly string[]) {
    this.summary = new Linear(source, "neighbours.summary", spanSize + 1, size);
    this.mix = new Linear(source, "neighbours.mix", (NEIGHBOUR_PLACES + 1) * size, 2 * size);
    // From zeros, it leaves the first scores as they are.
    this.output = new Linear(source, "neighbours.output", 2 * size, classes, { weight: () => {} });
  }

  /** New logits. A neighbour's weight rises from 0 at the floor, so no score jumps when one comes or goes. */
  apply(graph: Graph, spans: SpanList, vectors: Variable, logits: Variable): Variable {
    const weights = excessProbability(graph, logits, NEIGHBOUR_FLOOR);
    const own = activate(graph, this.summary.apply(graph, vectors, weights), "gelu");
    const others = neighbourSums(graph, spans, scaleRows(graph, own, weights));
    return add(graph, logits, this.output.apply(graph, activate(graph, this.mix.apply(graph, own, others), "gelu")));
  }
}
