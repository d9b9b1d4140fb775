// The seq2seq model of Straková et al. 2019: an LSTM writes each token's tags one by one, and <eow> moves it on.
import type { Contextual } from "../../embeddings/contextual.ts";
import type { Graph, Variable } from "../../engine/graph.ts";
import { crossEntropy } from "../../engine/losses.ts";
import { gather, linear, lookup, recur } from "../../engine/operations.ts";
import type { Parameter } from "../../engine/parameter.ts";
import { glorot, uniform } from "../../layers/initializers.ts";
import { Linear } from "../../layers/linear.ts";
import { LstmStepper } from "../../layers/lstm-stepper.ts";
import { forgetGateBias } from "../../layers/recurrent.ts";
import type { Sentence, Span } from "../../text/document.ts";
import type { ParameterStore } from "../../weights/parameter-store.ts";
import type { Architecture, Network } from "../architecture.ts";
import { Encoder, type EncoderSettings, encoderPresets, encoderSettings } from "../encoder.ts";
import { DecoderState, type Grammar, grammarSchema, learnGrammar, linearize, symbolNames } from "./symbols.ts";

class Seq2Seq implements Network {
  readonly stages = [{ name: "tagger", loss: this.loss.bind(this) }];
  private readonly encoder: Encoder;
  private readonly grammar: Grammar;
  /** What the first step reads as its previous symbol: the embedding's last row. */
  private readonly startSymbol: number;
  private readonly symbolEmbedding: Parameter;
  // The decoder's weights, split by what they read. A token or a symbol is then projected once for all its steps.
  private readonly decoder: Record<"token" | "symbol" | "state" | "bias", Parameter>;
  private readonly output: Linear;

  constructor(
    store: ParameterStore,
    settings: EncoderSettings,
    private readonly labels: readonly string[],
    contextual: Contextual,
  ) {
    const units = settings.hidden;
    this.encoder = new Encoder(store, settings, contextual);
    this.grammar = store.metadata("grammar", grammarSchema, learnGrammar);
    const symbols = symbolNames(labels);
    this.startSymbol = symbols.length;
    this.symbolEmbedding = store.parameter("symbols.table", this.startSymbol + 1, units, uniform(0.1), () => ({
      rows: [...symbols, "<start>"],
    }));
    const initialize = glorot(this.encoder.size + 2 * units, 4 * units);
    this.decoder = {
      token: store.parameter("decoder.token", this.encoder.size, 4 * units, initialize),
      symbol: store.parameter("decoder.symbol", units, 4 * units, initialize),
      state: store.parameter("decoder.state", units, 4 * units, initialize),
      bias: store.parameter("decoder.bias", 1, 4 * units, forgetGateBias("lstm", units)),
    };
    this.output = new Linear(store, "output", units, symbols);
  }

  /** Hard attention: a step's input is its own token's row plus its previous symbol's. */
  private decoderInputs(graph: Graph, states: Variable): { fromTokens: Variable; fromSymbols: Variable } {
    const embeddings = lookup(graph, this.symbolEmbedding, [...Array(this.startSymbol + 1).keys()]);
    const fromSymbols = linear(graph, [embeddings], this.decoder.symbol);
    const fromTokens = linear(graph, [states], this.decoder.token, this.decoder.bias);
    return { fromTokens, fromSymbols };
  }

  /** Teacher forcing: each step reads the gold symbol before it. */
  private loss(graph: Graph, batch: readonly Sentence[]): number {
    const { fromTokens, fromSymbols } = this.decoderInputs(graph, this.encoder.encode(graph, batch).states);
    const written = batch.map((sentence) => linearize(sentence, this.labels));
    const targets = written.map((tokens) => tokens.flat());
    const tokens = written.flat().flatMap((symbols, token) => symbols.map(() => token));
    const previous = targets.flatMap((symbols) => [this.startSymbol, ...symbols.slice(0, -1)]);
    const steps = graph.sequences(targets.map((symbols) => symbols.length));
    const inputs = gather(graph, [fromTokens, tokens], [fromSymbols, previous]);
    const hidden = recur(graph, "lstm", inputs, [this.decoder.state], steps);
    return crossEntropy(graph, this.output.apply(graph, hidden), targets.flat());
  }

  /** Greedy decoding, all sentences in step. */
  predict(graph: Graph, batch: readonly Sentence[]): Span[][] {
    const { states, sequences } = this.encoder.encode(graph, batch);
    const { fromTokens, fromSymbols } = this.decoderInputs(graph, states);
    const decoderStates = batch.map(({ words }) => new DecoderState(words.length, this.labels, this.grammar));
    const stepper = new LstmStepper(graph, this.decoder.state, batch.length);
    let running = decoderStates.map((decoderState, i) => ({
      decoderState,
      first: sequences.starts[i],
      last: this.startSymbol,
    }));
    while (running.length > 0) {
      graph.arena.borrow(() => {
        const tokens = running.map(({ decoderState, first }) => first + decoderState.token);
        const previous = running.map(({ last }) => last);
        const hidden = stepper.step([fromTokens, tokens], [fromSymbols, previous]);
        const { floats, stride } = this.output.apply(graph, hidden).value;
        for (const [row, run] of running.entries()) run.last = writeBest(run.decoderState, floats, row * stride);
      });
      if (!running.some(({ decoderState }) => decoderState.done)) continue;
      stepper.keep(running.map(({ decoderState }) => !decoderState.done));
      running = running.filter(({ decoderState }) => !decoderState.done);
    }
    return decoderStates.map((decoderState) => decoderState.spans());
  }
}

/** Writes the likeliest allowed symbol, with its softmax probability among those allowed. */
function writeBest(decoderState: DecoderState, logits: Float32Array, offset: number): number {
  const allowed = decoderState.allowed();
  const best = allowed.reduce((a, b) => (logits[offset + b] > logits[offset + a] ? b : a));
  const total = allowed.reduce((sum, symbol) => sum + Math.exp(logits[offset + symbol] - logits[offset + best]), 0);
  decoderState.write(best, 1 / total);
  return best;
}

export const seq2seq: Architecture<EncoderSettings> = {
  settings: encoderSettings,
  presets: encoderPresets,
  build: (...parts) => new Seq2Seq(...parts),
};
