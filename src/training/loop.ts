import { Adam } from "../engine/adam.ts";
import { yieldToEventLoop } from "../engine/event-loop.ts";
import { TrainingGraph } from "../engine/graph.ts";
import type { Parameter } from "../engine/parameter.ts";
import { Random } from "../engine/random.ts";
import { isAllFinite, type Tensor } from "../engine/tensor.ts";
import type { Scores } from "../evaluation/score.ts";
import type { Recipe, Stage } from "../models/architecture.ts";
import type { EpochRecord } from "../models/card.ts";
import type { Model } from "../models/model.ts";
import { chunks } from "../text/chunks.ts";
import type { Sentence } from "../text/document.ts";
import { passagesOf } from "../text/passages.ts";
import type { Checkpoint, Position } from "./checkpoint.ts";
import { countTokens } from "./corpus.ts";
import type { DevSet } from "./dev-set.ts";
import type { Progress } from "./progress.ts";
import { batchesOf, learningRateAt, tuningAt, type Unit } from "./schedule.ts";
import type { Tuning } from "./tuning.ts";

export interface Run {
  model: Model;
  sentences: readonly Sentence[];
  dev?: DevSet;
  /** A later epoch is kept unless its dev F1 is more than this below the highest. */
  tolerance?: number;
  recipe: Recipe;
  tuning?: Tuning;
  seed: number;
  checkpoint?: Checkpoint;
  signal?: AbortSignal;
  report(progress: Progress): void;
}

/** The loss or the weights stopped being finite. If an epoch of the last stage had ended, the model is its best. */
export class Divergence extends Error {
  constructor(
    message: string,
    readonly goodModel: Model | undefined,
  ) {
    super(message);
  }
}

/** A larger batch adds its gradient up over several passes, which bounds memory. */
const MAX_PASS_TOKENS = { plain: 1536, tuned: 400 };
const START_OF_EPOCH = { batch: 0, loss: 0, tokens: 0 };

const ratesOf = ({ precision, recall, f1 }: Scores): EpochRecord["dev"] => ({ precision, recall, f1 });

export class TrainingLoop {
  private position: Position = { stage: 0, epoch: 0, ...START_OF_EPOCH, history: [] };
  private readonly optimizer: Adam;
  private readonly bestWeights = new Map<Parameter, Tensor>();
  /** What a checkpoint holds. */
  private readonly arrays = new Map<string, Tensor>();
  private readonly epochTokens: number;
  private readonly units: Unit[];

  constructor(private readonly run: Run) {
    const { arena, store } = run.model;
    arena.backend.mixedPrecision = true;
    this.epochTokens = countTokens(run.sentences);
    // A fine-tuned encoder reads a whole passage at each step, so all of that passage's sentences go in the same batch.
    this.units = run.tuning
      ? passagesOf(run.sentences).map((members) => members.map((index) => run.sentences[index]))
      : run.sentences.map((sentence) => [sentence]);
    const { beta2, weightDecay: decay } = run.recipe;
    this.optimizer = new Adam(arena, store.parameters.values(), { beta1: 0.9, beta2, decay });
    for (const [name, parameter] of store.parameters) {
      const best = arena.backend.allocate(parameter.value.rows, parameter.value.cols);
      this.bestWeights.set(parameter, best);
      const tensors = { weights: parameter.value, best, ...this.optimizer.moments.get(parameter) };
      for (const [role, tensor] of Object.entries(tensors)) this.arrays.set(`${role}/${name}`, tensor);
    }
  }

  /** Where the checkpoint stands, if there is one. */
  async resume(): Promise<Position | undefined> {
    const saved = await this.run.checkpoint?.restore(this.arrays);
    this.position = saved ?? this.position;
    this.run.model.description.card.history = this.position.history;
    return saved;
  }

  /** Leaves the model with its best weights. On an abort it saves a checkpoint first. */
  async train(): Promise<void> {
    const { model, checkpoint, signal } = this.run;
    try {
      for (const stage of model.network.stages.slice(this.position.stage)) {
        while (!this.stageIsOver()) {
          await this.trainEpoch(stage);
          if (checkpoint?.isDueAfterEpoch) await checkpoint.save(this.position, this.arrays);
        }
        this.keepBest();
        this.optimizer.reset();
        this.position = { stage: this.position.stage + 1, epoch: 0, ...START_OF_EPOCH, history: this.position.history };
      }
      await this.fit();
    } catch (error) {
      if (signal?.aborted && error === signal.reason) await checkpoint?.save(this.position, this.arrays);
      // Going on would diverge again, and the checkpoint would stand in the way of a run with a lower rate.
      if (error instanceof Divergence) await checkpoint?.file.remove();
      throw error;
    }
  }

  private async fit(): Promise<void> {
    const { model, dev, signal } = this.run;
    if (!dev?.chooses || !model.network.fit) return;
    await model.network.fit(dev.forFitting(signal));
    model.description.card.dev = ratesOf(await dev.score(signal));
  }

  private stageIsOver(): boolean {
    const { epochs, patience } = this.run.recipe;
    const { epoch, best, history } = this.position;
    // On a tie the later weights are kept, but it counts towards the early stop. An F1 of 0 does not, since learning
    // has yet to begin.
    const f1 = this.run.dev?.chooses ? best?.dev?.f1 : undefined;
    const lastGain = f1 ? history.find(({ stage, dev }) => stage === best?.stage && dev?.f1 === f1) : undefined;
    return epoch >= epochs || (patience > 0 && lastGain !== undefined && epoch - lastGain.epoch >= patience);
  }

  private async trainEpoch(stage: Stage): Promise<void> {
    const { position, run } = this;
    const random = new Random(run.seed, stage.name, position.epoch);
    const batches = batchesOf(this.units, run.recipe.batch, random, stage.mixesLengths);
    const [began, tokensBefore] = [performance.now(), position.tokens];
    const seconds = (): number => (performance.now() - began) / 1000;
    let status = this.status(stage, 0);
    while (position.batch < batches.length) {
      await yieldToEventLoop(run.signal);
      this.step(stage, batches[position.batch], batches.length);
      status = this.status(stage, (position.tokens - tokensBefore) / seconds());
      const tokensLeft = (run.recipe.epochs - position.epoch) * this.epochTokens - position.tokens;
      const secondsLeft = tokensLeft / status.tokensPerSecond;
      run.report({ kind: "step", ...status, step: position.batch, steps: batches.length, secondsLeft });
      if (run.checkpoint?.isDue) await run.checkpoint.save(position, this.arrays);
    }
    if (![...this.bestWeights.keys()].every(({ value }) => isAllFinite(value.floats))) this.diverge();

    const dev = await (stage.detects ? run.dev?.scoreDetector(run.signal) : run.dev?.score(run.signal));
    const record: EpochRecord = { stage: stage.name, epoch: status.epoch, loss: status.loss };
    if (dev) record.dev = ratesOf(dev);
    const scores = position.history.map((each) => (each.stage === stage.name ? (each.dev?.f1 ?? 0) : 0));
    const best = !dev || !run.dev?.chooses || dev.f1 >= Math.max(0, ...scores) - (run.tolerance ?? 0);
    if (best) for (const [{ value }, copy] of this.bestWeights) copy.floats.set(value.floats);
    this.position = {
      ...position,
      ...START_OF_EPOCH,
      epoch: status.epoch,
      best: best ? record : position.best,
      history: [...position.history, record],
    };
    run.report({ kind: "epoch", ...status, seconds: seconds(), dev, best: best && run.dev?.chooses === true });
  }

  private status(stage: Stage, tokensPerSecond: number) {
    const { epoch, loss, tokens } = this.position;
    return {
      stage: stage.name,
      epoch: epoch + 1,
      epochs: this.run.recipe.epochs,
      loss: loss / tokens,
      tokensPerSecond,
    };
  }

  private step(stage: Stage, batch: readonly Unit[], batchesPerEpoch: number): void {
    const { position } = this;
    const { model, recipe, tuning, seed } = this.run;
    const step = position.epoch * batchesPerEpoch + position.batch + 1;
    const random = new Random(seed, stage.name, "step", step);
    for (const part of chunks(batch, countTokens, tuning ? MAX_PASS_TOKENS.tuned : MAX_PASS_TOKENS.plain)) {
      model.arena.borrow(() => {
        const graph = new TrainingGraph(model.arena, random);
        position.loss += stage.loss(graph, part.flat());
        if (!Number.isFinite(position.loss)) this.diverge();
        graph.backward();
      });
    }
    // Scaled by the mean batch, not this one, so that a token counts the same in a batch of short sentences.
    const gradientScale = batchesPerEpoch / this.epochTokens;
    const moment = { ...position, batchesPerEpoch };
    this.optimizer.update(
      step,
      learningRateAt(moment, recipe),
      gradientScale,
      tuning && tuningAt(moment, recipe, tuning),
    );
    position.tokens += countTokens(batch.flat());
    position.batch++;
  }

  private keepBest(): void {
    for (const [parameter, best] of this.bestWeights) parameter.assign(best.floats);
    const { history, best } = this.position;
    Object.assign(this.run.model.description.card, { history, dev: best?.dev });
  }

  private diverge(): never {
    const { model } = this.run;
    const { stage, epoch, best } = this.position;
    const usable = best !== undefined && stage === model.network.stages.length - 1;
    if (usable) this.keepBest();
    const rates = this.run.tuning ? "learningRate or bertRate" : "learningRate";
    throw new Divergence(
      `Training diverged in epoch ${epoch + 1}: the loss is not finite. Train again with a lower --set ${rates}.`,
      usable ? model : undefined,
    );
  }
}
