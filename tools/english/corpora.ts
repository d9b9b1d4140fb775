// The annotated corpora, with their labels and edges mapped to the English model's.
import { join } from "node:path";
import nlp from "compromise";
import { type Document, readCorpus, type Span } from "../../src/index.ts";
import { closeUp } from "../bench/close-up.ts";
import { type Example, isCapitalised, nameOf, outermost, replaced, sliced } from "./example.ts";
import type { Gum } from "./gum.ts";
import { COUNTRIES, displayNames } from "./words.ts";

export const FEW_NERD = ["inter-train-a", "inter-train-b", "inter-test"];
/** The first row that matches a corpus's label gives ours. A label that none matches is no name. */
const LABELS: [string, RegExp][] = [
  ["PER", /^(?:PER$|person|other_god|Artist|Athlete|Cleric|OtherPER|Politician|Scientist|SportsManager)/],
  ["ORG", /^(?:ORG$|organization|building_restaurant|corporation|group)|(?:Corp|Manufacturer|GRP)$/],
  ["LOC", /^(?:LOC$|location|building|other_astronomything|HumanSettlement|Facility|Station|OtherLOC)/],
  ["MISC", /^(?:MISC$|art_|event|product(?!_food)|other_(?:law|award)|creative-work|Software|Vehicle)|Work$/],
];
/** An article, or a person's title. */
const OPENING = {
  any: /^[Tt]he (?!Hague)(?=.)/,
  PER: /^(?:(?:Mrs?|Ms|Miss|Dr|Sir|Dame|Lord|Lady|King|Queen|Prince|Princess|Emperor|Pope|President|General|Professor|Senator) ?\.? )+(?!of )(?=.)/,
};
const ADHERENTS = `Anglican Arab Arabic Baptist Briton Byzantine Catholic Celtic Communist Conservative Dane Democrat
  Democratic Finn Flemish Germanic Islamist Jew Kurd Kurdish Lutheran Methodist Mongol Norman Ottoman Pole Sanskrit Scot
  Serb Shia Sikh Slavic Sunni Swede Turk Victorian Welsh Rican Lankan Shiite Zionist`;
const COUNTRY_NAMES = new Set([...COUNTRIES, "Wales", "Czech Republic", "U.S."].map((name) => name.toLowerCase()));
const QUALIFIER = /^(?:Ancient|Central|Costa|Middle|Native|Old|Puerto|Sri|(?:East|West|North|South)(?:ern|east)?)$/;

/** Nationalities, faiths and languages, in lower case. Most corpora mark them, but they are not names. */
function nationalitiesOf({ lexicon }: Gum): Set<string> {
  const known = (nlp.model() as { one: { lexicon: Record<string, unknown> } }).one.lexicon;
  const words = [
    ...Object.keys(known).filter((word) => String(known[word]).includes("Demonym")),
    ...displayNames("language"),
    ...lexicon.nationalities,
    ...ADHERENTS.split(/\s+/),
    ...COUNTRIES.flatMap((country) =>
      ["an", "ian", "ean", "ese"].map((ending) => country.replace(/(?:i?a|[eoy])$/, "") + ending),
    ),
  ];
  const places = /^(?:Antarctic|Atlantic|Caribbean|Nauru|Stuart|OK)$/i;
  return new Set(words.filter((word) => !places.test(word)).map((word) => word.toLowerCase()));
}

/** A sentence each, spaced as people write. */
export function asProse(documents: readonly Example[]): Example[] {
  return documents.flatMap((document) => {
    if (!document.sentences) return document;
    const closed = closeUp([document]);
    return (closed.sentences ?? []).map((tokens) => {
      const sentence = sliced(closed, tokens[0].start, tokens[tokens.length - 1].end);
      return replaced(replaced(sentence, /`` ?| ?''/g, '"'), /’ (?=s\b)/g, "'");
    });
  });
}

export class Corpora {
  private readonly nationalities: Set<string>;

  constructor(
    private readonly data: string,
    gum: Gum,
  ) {
    this.nationalities = nationalitiesOf(gum);
  }

  /** As the corpus has it. */
  read(path: string): Promise<Document[]> {
    return readCorpus(join(this.data, path), { onWarning() {} });
  }

  isNationality(name: string): boolean {
    const isOne = (word: string) => [word, word.replace(/s$/, "")].some((form) => this.nationalities.has(form));
    const words = name.split(/[\s-]+/).filter((word) => !QUALIFIER.test(word));
    return words.length > 0 && words.every((word) => isOne(word.toLowerCase()));
  }

  /** The outermost names, with our labels. In text that `hasCase`, a name has a capital. */
  names(example: Example, hasCase = true): Example {
    const spans = outermost(example.spans).flatMap((span): Span[] => {
      const label = LABELS.find(([, theirs]) => theirs.test(span.label))?.[0];
      const text = nameOf(example, span);
      const name = text.replace(label === "PER" ? OPENING.PER : OPENING.any, "");
      const isPlain =
        hasCase && !name.split(/[\s-]/).some((word) => isCapitalised(word) || /^\p{Ll}\p{Lu}/u.test(word));
      if (!label || isPlain || (label !== "PER" && this.isNationality(name))) return [];
      // Some corpora take a country for its team or its government.
      const isCountry = label === "ORG" && COUNTRY_NAMES.has(name.toLowerCase());
      return [{ start: span.end - name.length, end: span.end, label: isCountry ? "LOC" : label }];
    });
    return { text: example.text, spans, ...(example.sentences && { sentences: example.sentences }) };
  }

  /** Each of its files marks only some types. */
  async fewNerd(file: string): Promise<Example[]> {
    return (await this.read(`fewnerd/${file}.txt.gz`)).map((each) => this.names(each));
  }

  async reDocRed(): Promise<Example[]> {
    const documents = [...(await this.read("redocred/dev.json.gz")), ...(await this.read("redocred/test.json.gz"))];
    return asProse(documents).map((each) => this.names(each));
  }

  /** Without links, and without the tweets in which a handle or a hashtag is marked. */
  async tweets(corpus: "wnut17" | "broad-twitter"): Promise<Example[]> {
    return asProse(await this.read(`${corpus}/train.conll`))
      .filter((each) => !each.spans.some((span) => /[@#]/.test(nameOf(each, span))))
      .map((each) => this.names(replaced(each, /^RT @ ?\w+: | ?https?:\S+/g, ""), false))
      .filter(({ text }) => /\w/.test(text));
  }

  /** The corpus marks the parties' roles too. */
  async filings(): Promise<Example[]> {
    const role = /^(?:borrowers?|lenders?|bank|agent|company)$/i;
    return asProse(await this.read("sec-filings/train.conll")).map((each) =>
      this.names({ ...each, spans: each.spans.filter((span) => !role.test(nameOf(each, span))) }),
    );
  }
}
