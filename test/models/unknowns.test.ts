import fc from "fast-check";
import { expect, test } from "vitest";
import { Arena } from "../../src/engine/arena.ts";
import { TrainingGraph } from "../../src/engine/graph.ts";
import { crossEntropy } from "../../src/engine/losses.ts";
import { openBackend } from "../../src/engine/open-backend.ts";
import { Random } from "../../src/engine/random.ts";
import { targetsOf } from "../../src/models/span/targets.ts";
import { Vocabulary, vocabularyTensor } from "../../src/weights/vocabulary.ts";

const arena = new Arena(await openBackend({ threads: 1 }));
const members = [["A", "B"], ["A"], ["B"]];
const classes = { members, vocabulary: Vocabulary.from(vocabularyTensor(members.map((each) => JSON.stringify(each)))) };
const COLUMNS = [[], ...members];
/** Every span of three tokens. */
const RANGES = [0, 1, 2].flatMap((start) => [1, 2, 3].filter((end) => end > start).map((end) => ({ start, end })));

function lossOf(scores, sentence, smoothing = 0) {
  return arena.borrow(() => {
    const graph = new TrainingGraph(arena, new Random(1));
    const logits = graph.result(arena.tensor(RANGES.length, COLUMNS.length), () => {});
    logits.value.floats.set(scores);
    const whole = { words: ["a", "b", "c"], tokens: [], ...sentence };
    const { shares } = targetsOf(whole, RANGES, classes, { smoothing, maxLength: 3 });
    const loss = crossEntropy(graph, logits, new Int32Array(RANGES.length), shares);
    return { loss, gradient: [...logits.gradient.floats] };
  });
}

/** Sums over every way of labelling all the spans: its probability, times the chance that it leaves just these marks. */
function bruteForce(scores, { spans, unmarked }) {
  const probabilities = RANGES.map((_, row) => {
    const odds = COLUMNS.map((_, column) => Math.exp(scores[row * COLUMNS.length + column]));
    return odds.map((each) => each / odds.reduce((a, b) => a + b));
  });
  let total = 0;
  for (let way = 0; way < COLUMNS.length ** RANGES.length; way++) {
    let chance = 1;
    for (const [row, { start, end }] of RANGES.entries()) {
      const column = Math.floor(way / COLUMNS.length ** row) % COLUMNS.length;
      chance *= probabilities[row][column];
      const marks = spans.filter((span) => span.start === start && span.end === end).map(({ label }) => label);
      const crosses = spans.some(
        (span) =>
          (span.start < start && start < span.end && span.end < end) ||
          (start < span.start && span.start < end && end < span.end),
      );
      for (const label of ["A", "B"]) {
        const [isThere, isMarked] = [COLUMNS[column].includes(label), marks.includes(label)];
        if (isMarked && !isThere) chance = 0;
        if (isThere && !isMarked) chance *= crosses && marks.length === 0 ? 0 : (unmarked.get(label) ?? 0);
      }
    }
    total += chance;
  }
  return -Math.log(total);
}

const scores = fc.array(fc.float({ min: -3, max: 3, noNaN: true }), { minLength: 24, maxLength: 24 });
const sentences = fc.record({
  spans: fc.subarray(
    RANGES.flatMap((range) => ["A", "B"].map((label) => ({ ...range, label }))),
    { maxLength: 3 },
  ),
  unmarked: fc
    .dictionary(fc.constantFrom("A", "B"), fc.constantFrom(1, 0.85, 0.3))
    .map((chances) => new Map(Object.entries(chances))),
});

test("the loss is that of all the labellings that agree with the marks", () => {
  const property = fc.property(scores, sentences, (values, sentence) => {
    expect(lossOf(values, sentence).loss).toBeCloseTo(bruteForce(values, sentence), 4);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("its gradient is its slope, with smoothing and another model's probabilities too", () => {
  const softSpans = [
    { start: 0, end: 1, label: "A", score: 0.6 },
    { start: 1, end: 3, label: "B", score: 0.99 },
  ];
  const property = fc.property(scores, sentences, (values, sentence) => {
    const at = (moved) => lossOf(moved, { ...sentence, softSpans }, 0.1);
    for (const [index, slope] of at(values).gradient.entries()) {
      const [up, down] = [0.02, -0.02].map((step) => at(values.with(index, values[index] + step)).loss);
      expect(slope).toBeCloseTo((up - down) / 0.04, 2);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});
