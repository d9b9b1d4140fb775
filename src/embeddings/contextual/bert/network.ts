// BERT (Devlin et al. 2019) and its kin, as Straková et al. use it: the mean of the last four layers and of a word's subwords.
import { breathe } from "../../../engine/breathe.ts";
import { Graph, type Variable } from "../../../engine/graph.ts";
import { MAX_ATTENDED } from "../../../engine/kernels/transformer.ts";
import { pool } from "../../../engine/mixing.ts";
import { dropout, gather } from "../../../engine/operations.ts";
import { transient } from "../../../engine/transient.ts";
import { type Norm, type TransformerLayer, transform } from "../../../layers/transformer.ts";
import { distinct } from "../../../store/vocabulary.ts";
import { chunks } from "../../../text/chunks.ts";
import type { LanguageModel, Parts, Words } from "../language-model.ts";
import { type BertConfig, bertConfig, TOKENIZER_FILE } from "./config.ts";
import { Subwords } from "./subwords.ts";
import { frozenWeights, layerOf, tunedWeights } from "./weights.ts";
import { coversOf } from "./windows.ts";

const POOLED_LAYERS = 4;
/** Windows run together up to this many subwords. Fine-tuning bert-base keeps 1.3 MB for each. */
const GROUP_SUBWORDS = 768;

interface Window {
  ids: number[];
  /** For each subword, the word that takes its state, or −1. */
  owners: number[];
}

/** These stay frozen, and outside the back end's memory. */
interface Embeddings {
  subwords: Float32Array;
  /** From the first position on, with the token type's row added. */
  positions: Float32Array;
  norm: Norm;
}

export class Bert implements LanguageModel {
  readonly size: number;
  readonly layers = 1;
  readonly passageWords: number;
  readonly isTuned: boolean;

  constructor(
    private readonly config: BertConfig,
    readonly subwords: Subwords,
    private readonly embeddings: Embeddings,
    private readonly stack: readonly TransformerLayer[],
  ) {
    this.size = config.shape.size;
    this.passageWords = config.context;
    this.isTuned = config.tunedLayers > 0;
  }

  read(graph: Graph, texts: readonly Words[]): Variable {
    const { windows, counts } = this.split(texts);
    const groups = [...chunks(windows, ({ ids }) => ids.length, GROUP_SUBWORDS)];
    const sums = groups.map((group) => {
      const owners = group.flatMap((window) => window.owners);
      const words = distinct(owners.filter((owner) => owner >= 0)).values;
      const run = (own: Graph): Variable => {
        const states = this.hiddenStates(
          own,
          group.map(({ ids }) => ids),
        ).slice(-POOLED_LAYERS);
        const weights = words.map((word) => 1 / (states.length * counts[word]));
        return pool(
          own,
          states,
          owners.map((owner) => (owner < 0 ? -1 : owner - words[0])),
          weights,
        );
      };
      const picks = counts.map((_, word) =>
        word >= words[0] && word < words[0] + words.length ? word - words[0] : -1,
      );
      return [groups.length === 1 ? run(graph) : transient(graph, words.length, this.size, run), picks] as const;
    });
    return gather(graph, ...sums);
  }

  /** Each layer's output, as (subwords, size). */
  hiddenStates(graph: Graph, windows: readonly (readonly number[])[]): Variable[] {
    const sequences = graph.sequences(windows.map((ids) => ids.length));
    const frozen = new Graph(graph.arena);
    let x = this.embed(frozen, windows, sequences.rows);
    if (this.config.tunedLayers === this.stack.length) x = dropout(graph, x, this.config.shape.dropout);
    return this.stack.map((layer, index) => {
      const learns = graph.random && index >= this.stack.length - this.config.tunedLayers;
      const input = x;
      x = learns
        ? transform(graph, layer, input, sequences)
        : transient(frozen, sequences.rows, this.size, (own) => transform(own, layer, input, sequences));
      return x;
    });
  }

  private embed(graph: Graph, windows: readonly (readonly number[])[], rows: number): Variable {
    const { size, embeddings } = this;
    const [subwords, positions] = [graph.arena.tensor(rows, size), graph.arena.tensor(rows, size)];
    let row = 0;
    for (const ids of windows) {
      positions.floats.set(embeddings.positions.subarray(0, ids.length * size), row * size);
      for (const id of ids) subwords.floats.set(embeddings.subwords.subarray(id * size, (id + 1) * size), row++ * size);
    }
    return embeddings.norm(graph, { value: subwords }, { value: positions });
  }

  /** `counts` is the number of subwords of each word. */
  private split(texts: readonly Words[]): { windows: Window[]; counts: number[] } {
    const { opening, closing } = this.subwords;
    const capacity = this.embeddings.positions.length / this.size - 2;
    const counts: number[] = [];
    const windows = texts.flatMap((words) => {
      const pieces = words.map((word) => this.subwords.of(word));
      const ids = pieces.flat();
      const owners = pieces.flatMap((piece, word) => piece.map(() => counts.length + word));
      for (const piece of pieces) counts.push(piece.length);
      return coversOf(ids.length, capacity).map(({ start, end, from, to }) => ({
        ids: [opening, ...ids.slice(start, end), closing],
        owners: [
          -1,
          ...owners.slice(start, end).map((word, i) => (start + i >= from && start + i < to ? word : -1)),
          -1,
        ],
      }));
    });
    return { windows, counts };
  }
}

function positionsOf(
  parts: Parts,
  { shape: { size, firstPosition, positions, hasTokenTypes } }: BertConfig,
): Float32Array {
  const table = parts.floats("embeddings.position_embeddings.weight", positions, size);
  const used = table.slice(firstPosition * size, (firstPosition + MAX_ATTENDED) * size);
  if (!hasTokenTypes) return used;
  const types = parts.floats("embeddings.token_type_embeddings.weight", -1, size);
  return used.map((value, at) => value + types[at % size]);
}

export async function openBert(parts: Parts): Promise<Bert> {
  const config = bertConfig.parse(parts.config);
  const { size, layers } = config.shape;
  const [frozen, tuned] = [frozenWeights(parts, config), tunedWeights(parts, config)];
  const embeddings = {
    subwords: parts.floats("embeddings.word_embeddings.weight", -1, size),
    positions: positionsOf(parts, config),
    norm: frozen.norm("embeddings", "embeddings.LayerNorm"),
  };
  const subwords = await Subwords.open(parts.bytes(TOKENIZER_FILE), embeddings.subwords.length / size);
  const stack: TransformerLayer[] = [];
  for (let index = 0; index < layers; index++) {
    await breathe();
    stack.push(layerOf(index < layers - config.tunedLayers ? frozen : tuned, index, config));
  }
  return new Bert(config, subwords, embeddings, stack);
}
