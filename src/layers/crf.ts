import type { Graph, Variable } from "../engine/graph.ts";
import type { Sequences } from "../engine/indices.ts";
import { type Chain, crfBackward, crfForward, crfViterbi, EDGE_LABEL, type LabelGraph } from "../engine/kernels/crf.ts";
import { exponential } from "../engine/kernels/rows.ts";
import type { Parameter, ParameterSource } from "../engine/parameter.ts";

export interface BestPaths {
  /** A label for each row. */
  labels: Int32Array;
  /** The probability that rows `from` up to `to`, of one sequence, all have those labels. */
  probability(from: number, to: number): number;
}

/** A linear-chain CRF over the label sequences that `labels` allows: P(y) = exp(Σₜ E[t, yₜ] + T[yₜ₋₁, yₜ]) / Z. */
export class Crf {
  private readonly transitions: Parameter;

  constructor(
    source: ParameterSource,
    name: string,
    private readonly labels: LabelGraph,
    labelNames: readonly string[] = [],
  ) {
    this.transitions = source.parameter(`${name}.transitions`, 1, labels.pairCount, undefined, () => ({
      cols: labelNames.flatMap((first, label) => labels.followers(label).map((next) => `${first} ${labelNames[next]}`)),
    }));
  }

  /** Σ −ln P(gold) over the sequences. */
  loss(graph: Graph, emissions: Variable, sequences: Sequences, gold: readonly number[]): number {
    const chain = this.summingChain(graph, emissions, sequences);
    const sums = crfForward(graph.arena, chain);
    const gradients = emissions.gradient && { emissions: emissions.gradient, transitions: this.transitions.touch() };
    if (gradients) crfBackward(graph.arena, chain, sums, gradients);

    let loss = sums.shifts.floats.reduce((logZ, shift) => logZ + shift, 0);
    const { stride } = emissions.value;
    const emitted = gold.map((label, row) => row * stride + label);
    const crossed = sequences.starts.flatMap((start, sequence) => {
      const path = [EDGE_LABEL, ...gold.slice(start, start + sequences.lengths[sequence]), EDGE_LABEL];
      return path.slice(1).map((label, step) => this.labels.pair(path[step], label));
    });
    for (const [places, scores, gradient] of [
      [emitted, emissions.value.floats, gradients?.emissions.floats],
      [crossed, this.transitions.value.floats, gradients?.transitions.floats],
    ] as const) {
      for (const place of places) {
        loss -= scores[place];
        if (gradient) gradient[place] -= 1;
      }
    }
    return loss;
  }

  decode(graph: Graph, emissions: Variable, sequences: Sequences): BestPaths {
    const chain = this.summingChain(graph, emissions, sequences);
    const labels = crfViterbi(graph.arena, { ...chain, transitions: this.transitions.value });
    const sums = crfForward(graph.arena, chain);
    const beta = crfBackward(graph.arena, chain, sums).floats;
    const [alpha, shifts] = [sums.alpha.floats, sums.shifts.floats];
    const [scores, transitions] = [emissions.value.floats, this.transitions.value.floats];
    const { labelCount } = this.labels;
    return {
      labels,
      probability: (from, to) => {
        let logProbability = alpha[from * labelCount + labels[from]] + beta[(to - 1) * labelCount + labels[to - 1]];
        for (let row = from + 1; row < to; row++) {
          const transition = transitions[this.labels.pair(labels[row - 1], labels[row])];
          logProbability += transition + scores[row * emissions.value.stride + labels[row]] - shifts[2 * row];
        }
        return Math.min(1, Math.exp(logProbability));
      },
    };
  }

  private summingChain(graph: Graph, emissions: Variable, sequences: Sequences): Chain {
    const factors = graph.arena.tensor(1, this.labels.pairCount);
    exponential(graph.backend, factors, this.transitions.value);
    return { labels: this.labels, sequences, emissions: emissions.value, transitions: factors };
  }
}
