// The teacher: a span model over roberta-large's frozen features.
import type { Recognizer, Span } from "../../src/index.ts";
import { type Corpora, FEW_NERD } from "./corpora.ts";
import { type Example, holds, innerOnes, nameOf, outermost, tagged, withoutParts, wordCount } from "./example.ts";
import { type Grammar, madeUp } from "./made-up.ts";
import { Rng, sample } from "./rng.ts";
import { sentencesOf } from "./words.ts";

/** Most corpora are flat. Inner names have labels of their own, so that they can be unknown there. */
const INNER = "inner ";
const NAMES = ["PER", "ORG", "LOC"];
/** The samples on which the package's head for this encoder was trained. */
const FEW_NERD_SENTENCES = [4500, 3000, 4000];
const [MULTICONER_SENTENCES, NEWS_SENTENCES] = [4000, 1500];
/** MultiCoNER gives these types to common nouns too, and has no capitals to tell them by. */
const OFTEN_COMMON = /^(?:Facility|Station|OtherLOC|OtherPROD|Software|Vehicle|ArtWork|WrittenWork)$/;
const FUNCTION_WORDS = `a about according after all also although an and another as at because before between both but by
  despite during each for from he her his how however i if in it its many most my of on one other our over several she since
  so some that the their then there these they this those though to two under we what when where which while who with you`;
const PLAIN_OPENING = new RegExp(`^(?:[^\\p{L}\\p{N}]|(?:${FUNCTION_WORDS.replaceAll(/\s+/g, "|")})[ ,'’])`, "iu");
/** The encoder's middle layers can keep little of a text's first word. Unless that is surely no name, this goes before it. */
const LEAD = ". ";
const LINK = /\S@|:\/\/|^www\./;

const opensPlainly = ({ text }: Example): boolean => PLAIN_OPENING.test(text);
const shifted = <T extends { start: number; end: number }>(ranges: readonly T[], by: number): T[] =>
  ranges.map((range) => ({ ...range, start: range.start + by, end: range.end + by }));

/** The teacher learns other rules from its corpora, so it is given the tokens that the student will see. */
export function forTeacher(example: Example): Example {
  const { text, spans, sentences = sentencesOf(text) } = example;
  if (opensPlainly(example)) return { ...example, sentences };
  const moved = sentences.map((tokens) => shifted(tokens, LEAD.length));
  moved[0]?.unshift({ start: 0, end: 1 });
  return { ...example, text: LEAD + text, spans: shifted(spans, LEAD.length), sentences: moved };
}

const marked = (examples: readonly Example[], annotated: Example["annotated"]): Example[] =>
  examples.map((example) => ({ ...example, annotated }));

/** What the teacher learns from the flat corpora. */
export async function flatLessons(corpora: Corpora): Promise<Example[]> {
  const fewNerd = FEW_NERD.map(async (file, at) => sample(await corpora.fewNerd(file), file, FEW_NERD_SENTENCES[at]));
  const multiconer = sample(await corpora.read("multiconer2-en/train.conll.gz"), "multiconer", MULTICONER_SENTENCES)
    .filter(({ spans }) => !spans.some(({ label }) => OFTEN_COMMON.test(label)))
    .map((each) => corpora.names(each, false));
  const named = (examples: Example[]) => examples.filter(({ spans }) => spans.length > 0);
  const wnut = await corpora.tweets("wnut17");
  const filings = (await corpora.filings()).filter(({ text }) => wordCount(text) <= 40);
  const plenty = [
    ...marked([...(await Promise.all(fewNerd)).flat(), ...multiconer], "partly"),
    ...marked(sample(named(await corpora.tweets("broad-twitter")), "tweets", 600), "partly"),
    ...marked(sample(await corpora.reDocRed(), "redocred", 1300), [...NAMES, "MISC"]),
    // The filings mark no laws, and WNUT no events.
    ...marked(sample(filings, "filings", 150), NAMES),
  ];
  const tweets = marked([...new Set([...named(wnut), ...sample(wnut, "wnut", 300)])], NAMES);
  return [...plenty.filter(opensPlainly), ...tweets].filter((example) => !hasDescription(example));
}

/** Whether a name runs on into common nouns, as "Ontario courts" does. The corpora differ on those. */
export const hasDescription = (example: Example): boolean =>
  example.spans.some((span) => span.label !== "PER" && /\p{Lu}.* \p{Ll}{3,}$/u.test(nameOf(example, span)));

/** A tagger that was trained on CoNLL shows how news is labelled. Its MISC is mostly nationalities, so that stays unknown. */
export async function newsLessons(
  corpora: Corpora,
  tagger: Recognizer,
  sentences: readonly Example[],
): Promise<Example[]> {
  const texts = sample(sentences, "news", NEWS_SENTENCES);
  const found = (await tagged(tagger, texts)).map(({ text, spans }) =>
    corpora.names({ text, spans: spans.filter(({ label }) => label !== "MISC") }),
  );
  return marked(found, NAMES);
}

/** From GUM and made-up text, in which names are marked at all depths. */
export function nestedLessons(gum: readonly Example[], grammar: Grammar): Example[] {
  const rng = new Rng("lessons");
  const nameless = gum.filter(({ text, spans }) => spans.length === 0 && wordCount(text) <= 8);
  const examples = [
    ...gum.filter(({ spans }) => spans.length > 0),
    ...sample(nameless, "nameless", 400),
    ...madeUp(grammar, "about a long name", 1100, rng),
    ...madeUp(grammar, "everyday", 1200, rng),
  ];
  const lessons = examples.map(({ text, spans }) => {
    const inner = innerOnes(spans).map((span) => ({ ...span, label: INNER + span.label }));
    return { text, spans: [...outermost(spans), ...inner] };
  });
  // The flat corpora are far larger.
  return [...lessons, ...lessons.filter(({ spans }) => spans.some(({ label }) => label.startsWith(INNER)))];
}

/** The least probability of each kind of span. The teacher is too ready with words in lower case, and slow with inner names. */
const THRESHOLDS = { name: 0.45, lowerCase: 0.55, inner: 0.07, doubt: 0.3 };

/** The teacher's names, with the English model's labels. An example is in doubt if a name may have been missed. */
export async function taught(teacher: Recognizer, corpora: Corpora, examples: readonly Example[]) {
  const found = await tagged(teacher, examples.map(forTeacher), THRESHOLDS.inner);
  return examples.map(({ text, sentences }, at) => {
    const example = { text, sentences, spans: shifted(found[at].spans, text.length - found[at].text.length) };
    const spans = example.spans.filter((span) => {
      const name = nameOf(example, span);
      const isLost = span.start < 0 || (span.start === 0 && opensPlainly(example) && wordCount(name) === 1);
      return !isLost && !LINK.test(name) && (/\p{Lu}/u.test(name) || (span.score ?? 1) > THRESHOLDS.lowerCase);
    });
    const above = (least: number): Span[] => {
      const likely = spans.filter(({ label, score = 1 }) => !label.startsWith(INNER) && score > least);
      return corpora.names({ text, spans: likely }, false).spans;
    };
    const outer = above(THRESHOLDS.name);
    const inner = spans
      .filter((span) => span.label.startsWith(INNER) && !corpora.isNationality(nameOf(example, span)))
      .filter((span) => outer.some((other) => holds(other, span)))
      .map(({ start, end, label }) => ({ start, end, label: label.slice(INNER.length) }));
    const isInDoubt = above(THRESHOLDS.doubt).length > outer.length;
    return { ...withoutParts({ ...example, spans: [...outer, ...inner] }), isInDoubt };
  });
}
