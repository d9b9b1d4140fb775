// From a batch to the probabilities of its likely spans, and to the loss that trains them.

import type { Contextual } from "../../embeddings/contextual.ts";
import type { Graph, TrainingGraph, Variable } from "../../engine/graph.ts";
import { type ListedSpan, likelySpans, SPAN_BLOCKS, SpanGrid, SpanList } from "../../engine/kernels/spans.ts";
import { crossEntropy, type TargetShare } from "../../engine/losses.ts";
import { gather, probabilities } from "../../engine/operations.ts";
import type { Parameter } from "../../engine/parameter.ts";
import { spanVectors } from "../../engine/spans.ts";
import { Linear } from "../../layers/linear.ts";
import type { Sentence, Span } from "../../text/document.ts";
import type { ParameterStore } from "../../weights/parameter-store.ts";
import { Encoder } from "../encoder.ts";
import { NextWord } from "../next-word.ts";
import { NEIGHBOUR_FLOOR, NEIGHBOURS_PER_TOKEN, NeighbourLayer } from "./neighbours.ts";
import { type Run, TokenPruner } from "./pruning.ts";
import type { SpanSettings } from "./settings.ts";
import { type Classes, classNamesOf, NONE, targetsOf } from "./targets.ts";

/** The first bias of "no entity". Few spans are entities, and a model that starts out knowing so learns sooner. */
const NONE_BIAS = 4.5;
/** Training learns from a span that is no entity only while its probability is above the floor, and among the highest. */
const HARD_FLOOR = 0.001;
const HARD_PER_TOKEN = 8;

interface Candidate extends ListedSpan {
  /** That it is an entity, by the first scores. */
  probability: number;
  /** Where its classes' probabilities begin in their table. */
  offset: number;
}

/** Those above `floor`, or the likeliest `most` of them. */
function likeliest(candidates: readonly Candidate[], floor: number, most: number): Candidate[] {
  const above = candidates.filter(({ probability }) => probability > floor);
  return above.length > most ? above.sort((a, b) => b.probability - a.probability).slice(0, most) : above;
}

const neighboursIn = (candidates: readonly Candidate[], { words }: Sentence): Candidate[] =>
  likeliest(candidates, NEIGHBOUR_FLOOR, NEIGHBOURS_PER_TOKEN * words.length);

const wholeSentences = (batch: readonly Sentence[]): Run[] =>
  batch.map(({ words }, sentence) => ({ sentence, start: 0, length: words.length }));

export class SpanScorer {
  private readonly encoder: Encoder;
  private readonly ends: Linear;
  private readonly lengths: Parameter;
  private readonly output: Linear;
  private readonly neighbours: NeighbourLayer | undefined;
  private readonly pruner: TokenPruner | undefined;
  private readonly nextWord: NextWord | undefined;
  private readonly classes: Classes;
  /** Each label, with the columns of the classes that hold it. */
  private readonly columnsOf: [label: string, columns: number[]][];

  constructor(
    store: ParameterStore,
    private readonly settings: SpanSettings,
    labels: readonly string[],
    contextual: Contextual,
  ) {
    const { spanSize, neighbourSize, maxLength, hidden, nextWordWeight } = settings;
    const vocabulary = store.vocabulary("classes", (corpus) => classNamesOf(corpus, labels), "replace");
    const members = vocabulary.entries.map((name): string[] => JSON.parse(name));
    this.classes = { vocabulary, members };
    this.columnsOf = labels.map((label) => [
      label,
      members.flatMap((held, id) => (held.includes(label) ? id + 1 : [])),
    ]);
    const names = ["none", ...vocabulary.entries];
    this.encoder = new Encoder(store, settings, contextual);
    this.ends = new Linear(store, "ends", this.encoder.size, SPAN_BLOCKS * spanSize);
    this.lengths = store.parameter("lengths", maxLength, spanSize);
    this.output = new Linear(store, "output", spanSize, names, {
      // A base model is very sure that what it does not know is no entity. So a new label starts with those weights,
      // and is behind only by the bias.
      newColsFrom: "none",
      bias: (bias) => bias.fill(NONE_BIAS + Math.log(vocabulary.size), NONE, NONE + 1),
    });
    if (neighbourSize > 0) this.neighbours = new NeighbourLayer(store, spanSize, neighbourSize, names);
    if (settings.pruning) this.pruner = new TokenPruner(store, this.encoder.size);
    if (nextWordWeight > 0) {
      this.nextWord = store.forTraining((corpus) => new NextWord(store, corpus, hidden, nextWordWeight));
    }
  }

  loss(graph: TrainingGraph, batch: readonly Sentence[]): number {
    const { states, lowest, sequences } = this.encoder.encode(graph, batch);
    let loss = (this.pruner?.loss(graph, batch, states) ?? 0) + (this.nextWord?.loss(graph, batch, lowest) ?? 0);
    const ends = this.ends.apply(graph, states);
    const { candidates } = this.scan(graph, batch, ends, wholeSentences(batch), HARD_FLOOR);

    // Each sentence's examples begin with those that are scored again.
    const [examples, rescored]: ListedSpan[][][] = [[], []];
    const [shares, laterShares]: TargetShare[][] = [[], []];
    const rescoredRows: number[] = [];
    let first = 0;
    for (const [index, sentence] of batch.entries()) {
      const hard = likeliest(candidates[index], HARD_FLOOR, HARD_PER_TOKEN * sentence.words.length);
      const leading = this.neighbours ? neighboursIn(hard, sentence) : [];
      const targets = targetsOf(sentence, [...new Set([...leading, ...hard])], this.classes, this.settings);
      for (const { row, column, share } of targets.shares) {
        shares.push({ row: first + row, column, share });
        if (row < leading.length) laterShares.push({ row: rescoredRows.length + row, column, share });
      }
      for (const at of leading.keys()) rescoredRows.push(first + at);
      rescored.push(leading);
      examples.push(targets.examples.map(({ start, end }) => ({ start, end, row: sequences.starts[index] + start })));
      first += targets.examples.length;
    }
    if (first === 0) return loss;

    const vectors = spanVectors(graph, new SpanList(graph.arena, examples), ends, this.lengths);
    const logits = this.output.apply(graph, vectors);
    loss += crossEntropy(graph, logits, new Int32Array(first).fill(NONE), shares);
    if (!this.neighbours || rescoredRows.length === 0) return loss;
    const [ownVectors, ownLogits] = [vectors, logits].map((all) => gather(graph, [all, rescoredRows]));
    const later = this.neighbours.apply(graph, new SpanList(graph.arena, rescored), ownVectors, ownLogits);
    return loss + crossEntropy(graph, later, new Int32Array(rescoredRows.length).fill(NONE), laterShares);
  }

  /** Each span and label whose raw probability is above `floor`. */
  candidates(graph: Graph, batch: readonly Sentence[], floor: number): Span[][] {
    const { states } = this.encoder.encode(graph, batch);
    const kept = this.pruner?.keep(graph, batch, states);
    if (kept?.rows.length === 0) return batch.map(() => []);
    const ends = this.ends.apply(graph, kept ? gather(graph, [states, kept.rows]) : states);
    const least = this.neighbours ? Math.min(floor, NEIGHBOUR_FLOOR) : floor;
    const { candidates, table } = this.scan(graph, batch, ends, kept?.runs ?? wholeSentences(batch), least);
    this.rescore(graph, batch, ends, candidates, table);
    return candidates.map((likely) => {
      const found: Span[] = [];
      for (const { start, end, offset } of likely) {
        if (1 - table[offset + NONE] <= floor) continue;
        for (const [label, columns] of this.columnsOf) {
          const score = columns.reduce((sum, column) => sum + table[offset + column], 0);
          if (score > floor) found.push({ start, end, label, score });
        }
      }
      return found;
    });
  }

  /** Scores every span within the runs, whose tokens are the rows of `ends`, and keeps those above `floor`. */
  private scan(
    graph: Graph,
    batch: readonly Sentence[],
    ends: Variable,
    runs: readonly Run[],
    floor: number,
  ): { candidates: Candidate[][]; table: number[] } {
    const { weight, bias } = this.output;
    const classifier = { weights: graph.isTraining() ? weight.packed() : weight.operand(), bias: bias.value };
    const grid = new SpanGrid(
      graph.arena,
      runs.map(({ length }) => length),
      this.settings.maxLength,
    );
    const parts = { x: ends.value, lengths: this.lengths.value };
    const { longest, probabilities: all } = likelySpans(graph.arena, grid, parts, classifier, floor);
    const classes = weight.value.cols;
    const candidates = batch.map((): Candidate[] => []);
    const table: number[] = [];
    let row = 0;
    for (const run of runs) {
      for (let start = run.start; start < run.start + run.length; start++, row++) {
        for (let length = longest[row]; length > 0; length--) {
          const first = grid.numberOf(row, length) * classes;
          const probability = 1 - all[first + NONE];
          if (probability <= floor) continue;
          candidates[run.sentence].push({ start, end: start + length, row, probability, offset: table.length });
          if (!graph.isTraining()) for (let column = 0; column < classes; column++) table.push(all[first + column]);
        }
      }
    }
    return { candidates, table };
  }

  /** Replaces the probabilities of the spans that the neighbour layer takes. */
  private rescore(graph: Graph, batch: readonly Sentence[], ends: Variable, all: Candidate[][], table: number[]): void {
    if (!this.neighbours) return;
    const taken = all.map((candidates, index) => neighboursIn(candidates, batch[index]));
    if (taken.every(({ length }) => length === 0)) return;
    const spans = new SpanList(graph.arena, taken);
    const vectors = spanVectors(graph, spans, ends, this.lengths);
    const logits = this.neighbours.apply(graph, spans, vectors, this.output.apply(graph, vectors));
    const rows = probabilities(graph, logits);
    let at = 0;
    for (const candidates of taken) {
      for (const { offset } of candidates) {
        for (let column = 0; column < logits.value.cols; column++) table[offset + column] = rows[at++];
      }
    }
  }
}
