import { pacer } from "../engine/event-loop.ts";
import { cuedAccounts } from "../redaction/account-cues.ts";
import { LIKELY, trimmedGuess, withInitials, withoutJoinedNames } from "../redaction/guess.ts";
import { labelledValues } from "../redaction/labelled-values.ts";
import { UNREAD } from "../redaction/masker.ts";
import { cuedNames } from "../redaction/name-cues.ts";
import { type Letters, ScriptCount, unreadSpans } from "../redaction/scripts.ts";
import { cellsUnderHeadings } from "../redaction/text-tables.ts";
import { wholeAddresses } from "../redaction/whole-addresses.ts";
import { isCommonWord } from "../redaction/words.ts";
import { PERSONAL_LABELS } from "../rules/patterns/labels.ts";
import type { Document, Span } from "../text/document.ts";
import { searchableTexts } from "../text/markup/searchable.ts";
import { isPersonLabel } from "../text/person-names.ts";
import { compareLabels } from "../text/spans.ts";
import { type Find, type FindOptions, Tagger, type TagOptions } from "./tagger.ts";

/** The English model's threshold in redaction, where a missed name costs more than a masked word. */
export const RECALL_THRESHOLD = 0.001;

/** Below this, a model offers most names with the word before them too. */
const FAINT = 0.005;

/** Without weak guesses at one small letter, or faint ones that add an ordinary word to a likely name: "Call Novak". */
function withoutNoise(text: string, spans: readonly Span[]): Span[] {
  const likely = spans.filter(({ score = 1 }) => score >= LIKELY);
  const startByEnd = new Map(likely.map(({ start, end }) => [end, start]));
  return spans.filter(({ start, end, score = 1 }) => {
    if (score < LIKELY && /^\p{Ll}$/u.test(text.slice(start, end))) return false;
    if (score >= FAINT) return true;
    // Markup may stand between the word and the name.
    const added = /^(\p{L}+)(?:[\s*_]|<[^<>]*>)+$/u.exec(text.slice(start, startByEnd.get(end) ?? start));
    return !(added && isCommonWord(added[1]));
  });
}

export const cuedSpans = (text: string): Span[] => [
  ...cuedNames(text),
  ...cuedAccounts(text),
  ...cellsUnderHeadings(text),
  ...labelledValues(text),
];

export interface Scripts {
  letters: Letters;
  unread: Span[];
}

export const scriptsOf = (text: string): Scripts => ({
  letters: new ScriptCount().add(text),
  unread: unreadSpans(text),
});

/**
 * What redaction uses where no tagger is named: the English model at a threshold chosen for recall, and the patterns
 * for personal data. Whatever is in a script that the model cannot read is masked, or if that is most of it, refused.
 */
export class PersonalData extends Tagger {
  readonly #labels: string[];

  constructor(
    private readonly english: Tagger,
    private readonly patterns: Tagger,
    /** The user's own expressions. */
    private readonly added?: Tagger,
  ) {
    super();
    this.#labels = [...new Set([...english.labels, ...PERSONAL_LABELS, ...(added?.labels ?? [])])].sort(compareLabels);
  }

  get labels(): string[] {
    return [...this.#labels];
  }

  override get hasThreshold(): boolean {
    return true;
  }

  override get ownThreshold(): number {
    return RECALL_THRESHOLD;
  }

  override get threads(): number {
    return this.english.threads;
  }

  /** This and `readScripts` cannot pause, so the server runs them on another thread. */
  protected async findCued(text: string, _signal?: AbortSignal): Promise<Span[]> {
    return cuedSpans(text);
  }

  protected async readScripts(text: string, _signal?: AbortSignal): Promise<Scripts> {
    return scriptsOf(text);
  }

  open(options: FindOptions): Find {
    const guess = this.english.open({ ...options, threshold: options.threshold ?? RECALL_THRESHOLD });
    const trimmed = async (document: Document): Promise<Span[]> => {
      const [spans, pace] = [[] as Span[], pacer("items", options.signal)];
      for (const span of withoutNoise(document.text, await guess(document))) {
        spans.push(...trimmedGuess(document.text, span).map((each) => withInitials(document.text, each)));
        const pause = pace(1);
        if (pause) await pause;
      }
      return withoutJoinedNames(document.text, spans);
    };
    const finds: Find[] = [
      trimmed,
      ({ text }) => this.findCued(text, options.signal),
      (document) =>
        peopleInMarkup(document, async (hidden) => [
          ...(await trimmed(hidden)),
          ...(await this.findCued(hidden.text, options.signal)),
        ]),
      this.patterns.open({
        ...options,
        labels: PERSONAL_LABELS.filter((label) => options.labels?.includes(label) ?? true),
      }),
      ...(this.added ? [this.added.open(options)] : []),
    ];
    return async (document) => {
      const spans = (await Promise.all(finds.map((find) => find(document)))).flat();
      return spans.concat(await wholeAddresses(document.text, spans, options.signal));
    };
  }

  /** No choice of labels leaves an unread word in view, since it could have any of them. */
  override begin(options: TagOptions): ReturnType<Tagger["begin"]> {
    const tag = super.begin(options);
    const ofLines = new ScriptCount();
    return async (document, countsTokens) => {
      const { text, isLine, place } = document;
      const { letters, unread } = await this.readScripts(text, options.signal);
      // The fields of a file are counted together, by whoever reads it.
      if (!("isField" in document))
        (isLine ? ofLines : new ScriptCount()).addCounted(letters).refuseIfMostlyUnread(place);
      const tagged = await tag(document, countsTokens);
      const pace = pacer("items", options.signal);
      for (const { start, end } of unread) {
        tagged.spans.push({ start, end, label: UNREAD, text: text.slice(start, end), score: 1 });
        const pause = pace(1);
        if (pause) await pause;
      }
      return tagged;
    };
  }
}

/** A model does not read comments, attributes or links' addresses, so they are given to it as a text of their own. */
async function peopleInMarkup({ text, views }: Document, find: Find): Promise<Span[]> {
  const [, hidden] = /<[a-z!]|\]\(/i.test(text) ? (views?.searchable ?? searchableTexts(text)) : [];
  if (!hidden) return [];
  const found = await find({ text: hidden.text, spans: [] });
  return found
    .filter(({ start, label }) => isPersonLabel(label) && /\p{Lu}/u.test(hidden.text[start]))
    .map((span) => hidden.toSource(span));
}
