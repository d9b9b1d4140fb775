// The last epoch through the public `train`, after a short one that warms the JavaScript up.
import type { KernelArgument } from "../../../src/engine/backend.ts";
import type { Tensor } from "../../../src/engine/tensor.ts";
import type { Progress, TrainOptions } from "../../../src/index.ts";
import { built } from "./built.ts";

const { readCorpus, train } = await built<typeof import("../../../src/index.ts")>("index");
const { Backend } = await built<typeof import("../../../src/engine/backend.ts")>("engine/backend");

const WARM_UP_SENTENCES = 32;

/** Only the multiplications and additions of matrix products count, with the arguments of src/engine/kernels. */
function flopsOf(kernel: string, args: readonly KernelArgument[]): number {
  if (kernel === "matmul") {
    const [c, a] = args as Tensor[];
    const isInPairs = args[7];
    return (isInPairs ? 4 : 2) * c.cols * a.rows * a.cols;
  }
  if (kernel !== "recur" && kernel !== "recur_backward") return 0;
  const [outputs, inputs, , sequences, weights] = args as Tensor[];
  // A sequence's first step has no state to multiply.
  return 2 * (outputs.rows - sequences.rows) * weights.rows * (kernel === "recur" ? inputs : outputs).cols;
}

function countFlops(): { flops: number } {
  const count = { flops: 0 };
  const { run } = Backend.prototype;
  Backend.prototype.run = function (kernel, args, ...rest) {
    count.flops += flopsOf(kernel, args);
    run.call(this, kernel, args, ...rest);
  };
  return count;
}

export async function run({
  corpus,
  epochs,
  ...choices
}: Pick<TrainOptions, "arch" | "settings" | "threads"> & { corpus: string; epochs: number }) {
  const documents = await readCorpus(corpus);
  const options = { ...choices, dev: "none", epochs: 1 } as const;
  const count = countFlops();
  await train(documents.slice(0, WARM_UP_SENTENCES), options);

  count.flops = 0;
  let speed = 0;
  const onProgress = (progress: Progress): void => {
    if (progress.kind === "epoch") speed = progress.tokensPerSecond;
  };
  const { info } = await train(documents, { ...options, epochs, onProgress });
  return { speed, flopsPerToken: count.flops / (epochs * info.card.data.tokens) };
}
