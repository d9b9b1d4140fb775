// Copies of a text with other names or in another letter case, so that the student learns from context too.
import { type Example, fromBrackets, recased, toBrackets } from "./example.ts";
import type { Rng } from "./rng.ts";
import { COUNTRIES } from "./words.ts";

const CHANCE = { swap: 0.7, nest: 0.15, invent: 0.08, noStop: 0.1, lowerCase: 0.12, upperCase: 0.05, titleCase: 0.04 };

const partsOf = (name: string) => ({
  label: name.slice(1, name.indexOf(" ")),
  text: name.slice(name.indexOf(" ") + 1, -1),
});

function add(lists: Map<string, string[]>, key: string, ...items: string[]): void {
  if (!lists.get(key)?.push(...items)) lists.set(key, items);
}

function formOf(text: string): string {
  if (text.includes("]")) return "nested";
  if (!/\p{Ll}/u.test(text)) return "acronym";
  if (!/\p{Lu}/u.test(text)) return "lower case";
  return text.includes(" ") ? "phrase" : "word";
}

export class Variants {
  /** A name's kind is its form and its usual label, so a club that goes by its town's name is of the town's kind. */
  private readonly kinds = new Map<string, string>();
  private readonly members = new Map<string, string[]>();

  constructor(
    examples: readonly Example[],
    private readonly rng: Rng,
  ) {
    const uses = new Map<string, string[]>();
    for (const example of examples) {
      toBrackets(example, (name) => {
        const { label, text } = partsOf(name);
        add(uses, text, label);
        return name;
      });
    }
    for (const [text, labels] of uses) {
      const votes = (label: string): number => labels.filter((each) => each === label).length;
      const [label] = ["LOC", "ORG", "PER", "MISC"].sort((a, b) => votes(b) - votes(a));
      const kind = COUNTRIES.includes(text) ? "country" : `${label} ${formOf(text)}`;
      this.kinds.set(text, kind);
      // Well-known names are drawn more often, but far from in proportion.
      const copies = Array.from({ length: Math.round(Math.sqrt(labels.length)) }, () => text);
      add(this.members, kind, ...copies);
      // People go by their surnames.
      if (kind === "PER phrase" && / \p{Lu}\p{Ll}{2,}$/u.test(text))
        add(this.members, "PER word", text.replace(/.* /, ""));
    }
  }

  private another(name: string, isInner: boolean): string {
    const { rng } = this;
    const { label, text } = partsOf(name);
    if (formOf(text) === "nested") {
      return `[${label} ${toBrackets(fromBrackets(text), (inner) => this.another(inner, true))}]`;
    }
    const kind = this.kinds.get(text) ?? `${label} ${formOf(text)}`;
    const draw = (of: string): string => rng.pick(this.members.get(of) ?? [text]);
    const mayNest = !isInner && label !== "PER" && kind === `${label} phrase`;
    if (mayNest && rng.chance(CHANCE.nest)) return `[${label} ${draw(`${label} nested`)}]`;
    if (!rng.chance(CHANCE.swap)) return name;
    if (!/word|PER phrase/.test(kind) || !rng.chance(CHANCE.invent)) return `[${label} ${draw(kind)}]`;
    // A word that no vector knows: the start of one name and the end of another.
    const ending = /\p{Ll}{0,4}$/u.exec(draw(kind))?.[0] ?? "";
    return `[${label} ${draw(kind).replace(/(?<=\p{Lu}\p{Ll}{2})\p{Ll}+$/u, ending)}]`;
  }

  renamed(example: Example): Example {
    return fromBrackets(toBrackets(example, (name) => this.another(name, false)));
  }

  /** As it might be typed in haste, or as a heading. Most often it is left as it is. */
  restyled({ text, spans }: Example): Example {
    const { rng } = this;
    const losesStop = text.endsWith(".") && spans.every(({ end }) => end < text.length) && rng.chance(CHANCE.noStop);
    const example = { text: losesStop && text.length > 1 ? text.slice(0, -1) : text, spans };
    if (rng.chance(CHANCE.lowerCase)) return recased(example, (all) => all.toLowerCase());
    // Headings are short.
    const isShort = text.length < 90;
    if (rng.chance(CHANCE.upperCase * (isShort ? 1 : 0.4))) return recased(example, (all) => all.toUpperCase());
    if (!rng.chance(CHANCE.titleCase * (isShort ? 1 : 0.2))) return example;
    const initials = rng.pick([/(?<= )\p{Ll}(?=\p{Ll}{3})/gu, /(?<= )\p{Ll}/gu]);
    return recased(example, (all) => all.replace(initials, (letter) => letter.toUpperCase()));
  }
}
