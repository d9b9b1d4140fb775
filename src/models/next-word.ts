// A second task for training: each direction of the BiLSTM predicts the word that it will read next (Rei 2017). Every
// token then teaches it something, where few are in entities.
import type { TrainingGraph, Variable } from "../engine/graph.ts";
import { scaleRows } from "../engine/kernels/rows.ts";
import { crossEntropy } from "../engine/losses.ts";
import { columns, gather } from "../engine/operations.ts";
import type { ParameterSource } from "../engine/parameter.ts";
import { activate } from "../engine/transformer.ts";
import { Linear } from "../layers/linear.ts";
import type { Sentence } from "../text/document.ts";

/** The commonest words are told apart. All others, and the end of a sentence, are one class. */
const CLASSES = 1024;
const OTHER = 0;
const HIDDEN = 48;

export class NextWord {
  /** By the word as it is written. Letter case makes no class. */
  private readonly classOf = new Map<string, number>();
  private readonly heads: { hidden: Linear; output: Linear }[];

  constructor(
    source: ParameterSource,
    corpus: readonly Sentence[],
    private readonly units: number,
    private readonly weight: number,
  ) {
    const counts = new Map<string, number>();
    for (const { words } of corpus) for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
    const folded = new Map<string, number>();
    for (const [word, count] of counts) folded.set(word.toLowerCase(), (folded.get(word.toLowerCase()) ?? 0) + count);
    const common = [...folded].filter(([, count]) => count > 1).sort((a, b) => b[1] - a[1]);
    const classes = new Map(common.slice(0, CLASSES - 1).map(([word], rank) => [word, rank + 1]));
    for (const word of counts.keys()) this.classOf.set(word, classes.get(word.toLowerCase()) ?? OTHER);
    this.heads = ["forward", "backward"].map((direction) => ({
      hidden: new Linear(source, `nextWord.${direction}.hidden`, units, HIDDEN),
      output: new Linear(source, `nextWord.${direction}.output`, HIDDEN, classes.size + 1),
    }));
  }

  /** `states` are the first BiLSTM's. Each token predicts in one direction, drawn at random, which halves the cost. */
  loss(graph: TrainingGraph, batch: readonly Sentence[], states: Variable): number {
    const tasks = this.heads.map((head) => ({ ...head, rows: [] as number[], targets: [] as number[] }));
    let row = 0;
    for (const { words } of batch) {
      for (let at = 0; at < words.length; at++) {
        const isBackward = graph.drops(0.5);
        const { rows, targets } = tasks[Number(isBackward)];
        rows.push(row++);
        targets.push(this.classOf.get(words[isBackward ? at - 1 : at + 1]) ?? OTHER);
      }
    }
    let loss = 0;
    for (const [direction, { hidden, output, rows, targets }] of tasks.entries()) {
      if (rows.length === 0) continue;
      const picked = gather(graph, [columns(states, direction * this.units, this.units), rows]);
      const logits = output.apply(graph, activate(graph, hidden.apply(graph, picked), "gelu"));
      loss += this.weight * crossEntropy(graph, logits, targets);
      const weights = graph.arena.tensor(rows.length, 1);
      weights.floats.fill(this.weight);
      if (logits.gradient) scaleRows(graph.backend, logits.gradient, logits.gradient, weights);
    }
    return loss;
  }
}
