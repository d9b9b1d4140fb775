// An encoder by itself: forward passes, or fine-tuning steps under a linear head. The first batch is a warm-up.
import type { Words } from "../../../src/embeddings/language-model.ts";
import { built, secondsSince } from "./built.ts";

const { readBert } = await built<typeof import("../../../src/pretrained/bert/files.ts")>("pretrained/bert/files");
const { openLanguageModel } = await built<typeof import("../../../src/pretrained/open.ts")>("pretrained/open");
const { Adam } = await built<typeof import("../../../src/engine/adam.ts")>("engine/adam");
const { Arena } = await built<typeof import("../../../src/engine/arena.ts")>("engine/arena");
const { Graph, TrainingGraph } = await built<typeof import("../../../src/engine/graph.ts")>("engine/graph");
const { crossEntropy } = await built<typeof import("../../../src/engine/losses.ts")>("engine/losses");
const { openBackend } = await built<typeof import("../../../src/engine/open-backend.ts")>("engine/open-backend");
const { Random } = await built<typeof import("../../../src/engine/random.ts")>("engine/random");
const { Linear } = await built<typeof import("../../../src/layers/linear.ts")>("layers/linear");
const { ParameterStore } =
  await built<typeof import("../../../src/weights/parameter-store.ts")>("weights/parameter-store");

const TUNING = { rate: 5e-5, decay: 0.01, clip: 1 };

interface Work {
  name: string;
  batches: Words[][];
  threads: number;
  /** In fine-tuning, 16 is mixed precision. */
  bits: 8 | 16 | 32;
  /** Of the head. With them, every layer is fine-tuned. */
  classes?: number;
}

export async function run({ name, batches, threads, bits, classes }: Work) {
  const backend = await openBackend({ threads });
  const files = await readBert(name, {});
  const config = {
    shape: files.shape,
    context: 0,
    bits: bits === 8 ? 8 : 32,
    tunedLayers: classes ? files.shape.layers : 0,
  };
  const store = new ParameterStore(backend, { tensors: new Map(), metadata: {} }, { corpus: [], seed: 1 });
  const arena = new Arena(backend);
  const record = { kind: "bert", name, config, hub: files.hub } as const;
  const bert = await openLanguageModel({ record, index: 0, store, arena, files });

  const forward = (batch: Words[]): void => void arena.borrow(() => bert.read(new Graph(arena), batch));
  function tuning(classes: number): (batch: Words[]) => void {
    backend.mixedPrecision = bits === 16;
    const head = new Linear(store, "head", bert.size, classes);
    const optimizer = new Adam(arena, store.parameters.values(), { beta1: 0.9, beta2: 0.999 });
    let step = 0;
    return (batch) => {
      const targets = batch.flat().map((_, place) => place % classes);
      arena.borrow(() => {
        const graph = new TrainingGraph(arena, new Random(++step));
        crossEntropy(graph, head.apply(graph, bert.read(graph, batch)), targets);
        graph.backward();
      });
      optimizer.update(step, TUNING.rate, 1 / targets.length, TUNING);
    };
  }

  const work = classes ? tuning(classes) : forward;
  const [warm, ...timed] = batches;
  work(warm);
  const began = performance.now();
  for (const batch of timed) work(batch);
  return { speed: timed.flat(2).length / secondsSince(began) };
}
