// Whole networks against finite differences: the operations have their own checks, and this one finds faulty wiring.
import { expect, test } from "vitest";
import { TrainingGraph } from "../../src/engine/graph.ts";
import { Random } from "../../src/engine/random.ts";
import { readCorpus, train } from "../../src/index.ts";
import { goldSentences } from "../../src/text/sentences.ts";

const documents = (await readCorpus("examples/news.jsonl")).slice(0, 4);
// Hardly trained, so that MGNER's detector still accepts spans of every length.
const sizes = { hidden: 6, wordSize: 5, charSize: 4, learningRate: 1e-4 };

test.each([
  ["span", {}],
  ["span", { neighbourSize: 3, maxLength: 2, pruning: true, nextWordWeight: 0.3, layers: 2 }],
  ["seq2seq", {}],
  ["lstm-crf", { layers: 3 }],
  ["lstm-crf", {}],
  ["mgner", { context: "attention", proposals: 2 }],
  ["mgner", { context: "plain", proposals: 2 }],
  ["mgner", { context: "none", proposals: 2 }],
])("%s %j: every parameter's gradient is its slope, in exactly one stage", async (arch, settings) => {
  const { model } = await train(documents, { arch, dev: "none", epochs: 1, settings: { ...sizes, ...settings } });
  // Rounding to 16 bits would drown a finite difference.
  model.arena.backend.mixedPrecision = false;
  const batch = documents.flatMap((document) => goldSentences(document, model.description.tokenizer));
  const { parameters } = model.store;
  if (settings.neighbourSize) {
    // Every span is then well above the floor, so no step changes which of them are neighbours.
    for (const name of ["output.bias", "neighbours.output.weight"]) {
      parameters.get(name).assign(parameters.get(name).value.floats.map((_, at) => Math.sin(at) / 2));
    }
  }
  const reached = [];
  for (const stage of model.network.stages) {
    const lossOf = () =>
      model.arena.borrow(() => {
        const graph = new TrainingGraph(model.arena, new Random(1));
        const loss = stage.loss(graph, batch);
        graph.backward();
        return loss;
      });
    for (const parameter of parameters.values()) parameter.gradient.floats.fill(0);
    const loss = lossOf();
    const gradients = [...parameters].map(([name, parameter]) => ({
      name,
      parameter,
      gradient: parameter.gradient.floats.slice(),
    }));
    for (const { name, parameter, gradient } of gradients) {
      const norm = Math.sqrt(gradient.reduce((sum, value) => sum + value * value, 0));
      if (norm === 0) continue;
      reached.push(name);
      const weights = parameter.value.floats.slice();
      const lossAt = (distance) => {
        parameter.assign(weights.map((value, i) => value + (distance * gradient[i]) / norm));
        return lossOf();
      };
      // A shallow slope needs a long step to rise above the rounding of float32.
      const step = Math.min(0.03, 0.002 / Math.min(1, norm));
      const slope = (lossAt(step) - lossAt(-step)) / (2 * step);
      parameter.assign(weights);
      expect(Math.abs(slope - norm), name).toBeLessThan(0.03 * norm + 1e-5 * loss);
    }
  }
  expect(reached.sort()).toEqual([...parameters.keys()].sort());
});
