import type { Arena } from "../arena.ts";
import type { Backend, KernelArgument } from "../backend.ts";
import type { Sequences } from "../indices.ts";
import { check, type Tensor } from "../tensor.ts";

/** Stands before and after each sequence, and never inside one. */
export const EDGE_LABEL = 0;

/**
 * Which labels may follow which. Each label comes `from` a junction and goes `to` one, and b may follow a when
 * a goes to the junction that b comes from. Labels are sorted by `from`, and the edge label joins junction 0 to itself.
 */
export class LabelGraph {
  readonly labelCount: number;
  /** How many pairs are allowed. */
  readonly pairCount: number = 0;
  readonly exits: Tensor;
  readonly arrivals: Tensor;
  readonly junctions: Tensor;
  private readonly pairOffsets: number[];

  constructor(backend: Backend, labels: readonly { from: number; to: number }[]) {
    check(labels[EDGE_LABEL]?.from === 0 && labels[EDGE_LABEL].to === 0, "the edge label");
    const ranges: [first: number, count: number][] = [];
    for (const [label, { from }] of labels.entries()) {
      if (from === ranges.length) ranges.push([label, 0]);
      check(from === ranges.length - 1, "labels out of order");
      ranges[from][1]++;
    }
    const exits: number[] = [];
    this.pairOffsets = [];
    for (const { to } of labels) {
      check(to in ranges, "a junction with no way on");
      exits.push(to, this.pairCount);
      this.pairOffsets.push(this.pairCount - ranges[to][0]);
      this.pairCount += ranges[to][1];
    }
    this.labelCount = labels.length;
    this.exits = backend.allocate(labels.length, 2);
    this.arrivals = backend.allocate(labels.length, 2);
    this.junctions = backend.allocate(ranges.length, 4);
    this.exits.ints.set(exits);
    const arriving = ranges.map((): number[] => []);
    for (const [label, { to }] of labels.entries()) arriving[to].push(label);
    this.arrivals.ints.set(arriving.flat().flatMap((label) => [label, exits[2 * label + 1]]));
    let row = 0;
    for (const [junction, { length }] of arriving.entries()) {
      this.junctions.ints.set([...ranges[junction], row, row + length], 4 * junction);
      row += length;
    }
  }

  /** The labels that may follow one, in the order of their pairs. */
  followers(label: number): number[] {
    const [first, count] = this.junctions.sliceRows(this.exits.ints[2 * label], 1).ints;
    return Array.from({ length: count }, (_, place) => first + place);
  }

  /** Where an allowed pair stands among the transitions. */
  pair(label: number, next: number): number {
    return this.pairOffsets[label] + next;
  }
}

export interface Chain {
  labels: LabelGraph;
  sequences: Sequences;
  /** (rows, labels) */
  emissions: Tensor;
  /** (1, pairs): scores for Viterbi, and their exponentials for the sums. */
  transitions: Tensor;
}

export interface ForwardSums {
  /** (rows, labels): log forward scores, less the shifts so far. */
  alpha: Tensor;
  /**
   * (rows, 2): what was subtracted from each row to keep it in range and, on a sequence's last row, the log score of
   * ending there. Summed over a sequence, they give its ln Z.
   */
  shifts: Tensor;
}

function chainArguments(arena: Arena, { labels, sequences, emissions, transitions }: Chain): KernelArgument[] {
  check(emissions.hasShape(sequences.rows, labels.labelCount) && transitions.hasShape(1, labels.pairCount), "a chain");
  const scratch = arena.tensor(sequences.count, 3 * labels.labelCount);
  return [emissions, sequences.tensor, labels.exits, labels.arrivals, labels.junctions, transitions, scratch];
}

const cyclesOf = ({ labels, sequences }: Chain): number => sequences.rows * (labels.pairCount + 20 * labels.labelCount);

export function crfForward(arena: Arena, chain: Chain): ForwardSums {
  const alpha = arena.tensor(chain.sequences.rows, chain.labels.labelCount);
  const shifts = arena.tensor(chain.sequences.rows, 2);
  arena.backend.run("crf_forward", [...chainArguments(arena, chain), alpha, shifts], cyclesOf(chain));
  return { alpha, shifts };
}

/** Returns beta, such that exp(alpha + beta) is a label's probability, and adds the gradient of ln Z to `gradients`. */
export function crfBackward(
  arena: Arena,
  chain: Chain,
  { alpha, shifts }: ForwardSums,
  gradients?: { emissions: Tensor; transitions: Tensor },
): Tensor {
  const { rows, cols } = chain.emissions;
  check(alpha.hasShape(rows, cols) && shifts.hasShape(rows, 2), "a chain's forward sums");
  check(
    !gradients ||
      (gradients.emissions.hasShape(rows, cols) && gradients.transitions.hasShape(1, chain.labels.pairCount)),
    "a chain's gradients",
  );
  const beta = arena.tensor(rows, cols);
  const args = [...chainArguments(arena, chain), alpha, shifts, beta, gradients?.emissions, gradients?.transitions];
  arena.backend.run("crf_backward", args, gradients ? 0 : cyclesOf(chain));
  return beta;
}

/** The best label for each row. */
export function crfViterbi(arena: Arena, chain: Chain): Int32Array {
  const best = arena.tensor(chain.sequences.rows, chain.labels.labelCount);
  const path = arena.tensor(chain.sequences.rows, 1);
  arena.backend.run("crf_viterbi", [...chainArguments(arena, chain), best, path], cyclesOf(chain));
  return path.ints.slice();
}
