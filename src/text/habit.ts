import { z } from "zod";
import { unspacedEdges } from "./atoms.ts";
import type { Document } from "./document.ts";
import { learnRules, type Vote } from "./rules.ts";
import { goldSentences } from "./sentences.ts";
import { defaultEnding } from "./stops.ts";
import { defaultBond } from "./tokens.ts";
import { bondVotes, type Example, endingVotes } from "./votes.ts";

export const habitSchema = z.object({
  /** Covers the atoms, word shapes, rule keys and defaults too: the rules mean nothing without them. */
  version: z.literal(1),
  /** Which neighbours a mark shares its token with. */
  bonds: z.record(z.string(), z.literal([0, 1, 2, 3])),
  /** Whether a stop ends its sentence. */
  endings: z.record(z.string(), z.literal([0, 1])),
  /** The corpus has words of Chinese, Thai or the like. Raw text cannot be split so, so they become characters too. */
  cutsUnspacedWords: z.boolean(),
});

/** How a corpus splits text into tokens and sentences. Plain JSON, stored in the model file. */
export type Habit = z.infer<typeof habitSchema>;

export const defaultHabit: Habit = { version: 1, bonds: {}, endings: {}, cutsUnspacedWords: false };

function exampleOf(document: Document): Example {
  const given = document.sentences?.flat() ?? [];
  const touching = given.some((token, index) => token.end === given[index + 1]?.start);
  return {
    text: document.text,
    sentences: goldSentences(document, defaultHabit).map(({ tokens }) => tokens),
    shows: given.length === 0 ? "spans" : touching ? "spacing" : "tokens",
  };
}

/** Whether more than a stray quotation's worth of the tokens are words in a script that has no spaces. */
function hasUnspacedWords(examples: readonly Example[]): boolean {
  let tokens = 0;
  let words = 0;
  for (const { text, sentences } of examples) {
    for (const { start, end } of sentences.flat()) {
      tokens++;
      if (unspacedEdges(text.slice(start, end)).length > 2) words++;
    }
  }
  return words > tokens / 100;
}

function* votesOf(examples: readonly Example[], votes: (example: Example, sequel: string) => Iterable<Vote>) {
  for (const [index, example] of examples.entries())
    yield* votes(example, examples[index + 1]?.text.slice(0, 50) ?? "");
}

/** Learns from the documents' own tokens and sentences or, where they have none, from the edges of their spans. */
export function learnHabit(documents: readonly Document[]): Habit {
  const examples = documents.map(exampleOf);
  return habitSchema.parse({
    version: 1,
    bonds: learnRules(votesOf(examples, bondVotes), defaultBond),
    endings: learnRules(votesOf(examples, endingVotes), defaultEnding),
    cutsUnspacedWords: hasUnspacedWords(examples),
  });
}
