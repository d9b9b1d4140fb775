import type { Graph, Variable } from "../engine/graph.ts";
import type { Sequences } from "../engine/indices.ts";
import type { Activation } from "../engine/kernels/transformer.ts";
import { add, dropout, gather, reshape } from "../engine/operations.ts";
import { activate } from "../engine/transformer.ts";

export interface Dense {
  /** x goes through the `activation` first, which in 8 bits saves a pass over memory. */
  apply(graph: Graph, x: Variable, activation?: Activation): Variable;
}

/** Layer normalisation of x + residual. */
export type Norm = (graph: Graph, x: Variable, residual?: Variable) => Variable;

/** A function of whole sequences, such as a layer or its attention. */
export type Layer = (graph: Graph, x: Variable, sequences: Sequences) => Variable;

export interface TransformerParts {
  dropout: number;
  activation: Activation;
  /** Queries, keys and values at once. */
  qkv: Dense;
  attend: Layer;
  attended: Dense;
  attentionNorm: Norm;
  expand: Dense;
  contract: Dense;
  outputNorm: Norm;
}

/** One encoder layer of Vaswani et al. 2017, as BERT has it. */
export function postNormLayer(parts: TransformerParts): Layer {
  return (graph, x, sequences) => {
    const attended = parts.attended.apply(graph, parts.attend(graph, parts.qkv.apply(graph, x), sequences));
    const h = parts.attentionNorm(graph, dropout(graph, attended, parts.dropout), x);
    const fed = parts.contract.apply(graph, parts.expand.apply(graph, h), parts.activation);
    return parts.outputNorm(graph, dropout(graph, fed, parts.dropout), h);
  };
}

/** ModernBERT's layer (Warner et al. 2024): each half normalises its input, and the feed-forward network is gated. */
export function preNormLayer(parts: TransformerParts, innerDropout: number): Layer {
  return (graph, x, sequences) => {
    const qkv = parts.qkv.apply(graph, parts.attentionNorm(graph, x));
    const attended = parts.attended.apply(graph, parts.attend(graph, qkv, sequences));
    const h = add(graph, x, dropout(graph, attended, parts.dropout));
    const gated = activate(graph, parts.expand.apply(graph, parts.outputNorm(graph, h)), parts.activation, true);
    return add(graph, h, parts.contract.apply(graph, dropout(graph, gated, innerDropout)));
  };
}

export interface Convolution {
  /** An odd number of rows. */
  width: number;
  /** Reads that many rows side by side. */
  dense: Dense;
  dropout: number;
  activation: Activation;
  norm: Norm;
}

/** DeBERTa-v2's first layer: y = norm(layer(x) + f(a convolution of x)). */
export function withConvolution(layer: Layer, convolution: Convolution): Layer {
  const { width, dense, activation, norm } = convolution;
  return (graph, x, sequences) => {
    const neighbours = sequences.lengths.flatMap((length, sequence) =>
      Array.from({ length: length * width }, (_, at) => {
        const position = Math.floor(at / width) + (at % width) - (width - 1) / 2;
        return position >= 0 && position < length ? sequences.starts[sequence] + position : -1;
      }),
    );
    const convolved = dense.apply(graph, reshape(gather(graph, [x, neighbours]), width * x.value.cols));
    const activated = activate(graph, dropout(graph, convolved, convolution.dropout), activation);
    return norm(graph, activated, layer(graph, x, sequences));
  };
}
