// Makes up text from the grammar in phrases.txt and names.txt. A rule is `name = choice | choice`, and indented lines
// hold more choices. In a choice, {rule} is one of that rule's, {^rule} the same in capitals, and {_rule} in lower case.
// Names are in brackets. See ESCAPES for what follows a backslash.
import { readFileSync } from "node:fs";
import { type Corpora, FEW_NERD } from "./corpora.ts";
import { type Example, fromBrackets, nameOf } from "./example.ts";
import type { Rng } from "./rng.ts";
import { COUNTRIES, LETTERS } from "./words.ts";

export type Grammar = Map<string, readonly string[]>;

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", s: " ", p: "|", e: "" };
const unescaped = (choice: string): string => choice.replaceAll(/\\(\w)/g, (_, letter) => ESCAPES[letter]);

/** `people` is the file that lexicon.py writes. */
export async function readGrammar(corpora: Corpora, people: string): Promise<Grammar> {
  const grammar: Grammar = new Map(Object.entries(JSON.parse(readFileSync(people, "utf8"))));
  for (const file of ["names.txt", "phrases.txt"]) {
    const text = readFileSync(new URL(file, import.meta.url), "utf8").replaceAll("\n  ", " | ");
    for (const [, rule, choices] of text.matchAll(/^([\w ]+) = (.*)$/gm)) {
      grammar.set(rule, choices.split(" | ").map(unescaped));
    }
  }
  const sentences = (await Promise.all(FEW_NERD.map((file) => corpora.read(`fewnerd/${file}.txt.gz`)))).flat();
  const namesOf = (type: string, form: RegExp): string[] => {
    const names = sentences.flatMap((each) =>
      each.spans.flatMap((span) => (span.label === type ? nameOf(each, span) : [])),
    );
    return [...new Set(names)].filter((name) => form.test(name) && !corpora.isNationality(name));
  };
  const [oneWord, twoWords] = [/^\p{Lu}\p{Ll}{3,}$/u, /^\p{Lu}\p{Ll}+ \p{Lu}\p{Ll}+$/u];
  return grammar
    .set("A", LETTERS)
    .set("digit", [..."0123456789"])
    .set("country", COUNTRIES)
    .set("town", namesOf("location_GPE", oneWord))
    .set("known person", namesOf("person_athlete", twoWords))
    .set("sports team", namesOf("organization_sportsteam", oneWord));
}

/** In brackets. */
export function expand(grammar: Grammar, rule: string, rng: Rng): string {
  const choices = grammar.get(rule);
  if (!choices) throw new Error(`The grammar has no rule "${rule}".`);
  return rng.pick(choices).replaceAll(/\{([_^]?)([\w ]+)\}/g, (_, mark, inner) => {
    const text = expand(grammar, inner, rng);
    return mark === "^" ? text.toUpperCase() : mark === "_" ? text.toLowerCase() : text;
  });
}

export const madeUp = (grammar: Grammar, rule: string, count: number, rng: Rng): Example[] =>
  Array.from({ length: count }, () => fromBrackets(expand(grammar, rule, rng)));
