import type { Graph, Variable } from "../engine/graph.ts";
import type { Sequences } from "../engine/indices.ts";
import { dropout } from "../engine/operations.ts";
import { gelu, selfAttention } from "../engine/transformer.ts";

export interface Dense {
  apply(graph: Graph, x: Variable): Variable;
}

/** Layer normalisation of x + residual. */
export type Norm = (graph: Graph, x: Variable, residual: Variable) => Variable;

export interface TransformerLayer {
  heads: number;
  dropout: number;
  attentionDropout: number;
  /** Queries, keys and values at once. */
  qkv: Dense;
  attended: Dense;
  attentionNorm: Norm;
  expand: Dense;
  contract: Dense;
  outputNorm: Norm;
}

/** One encoder layer of Vaswani et al. 2017, as BERT has it. */
export function transform(graph: Graph, layer: TransformerLayer, x: Variable, sequences: Sequences): Variable {
  const attention = { heads: layer.heads, dropout: layer.attentionDropout };
  const attended = layer.attended.apply(graph, selfAttention(graph, layer.qkv.apply(graph, x), sequences, attention));
  const h = layer.attentionNorm(graph, dropout(graph, attended, layer.dropout), x);
  const fed = layer.contract.apply(graph, gelu(graph, layer.expand.apply(graph, h)));
  return layer.outputNorm(graph, dropout(graph, fed, layer.dropout), h);
}
