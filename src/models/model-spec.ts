import type { FeatureSettings } from "../embeddings/feature.ts";
import { DataError } from "../errors.ts";
import type { LanguageModelRecord } from "../pretrained/open.ts";
import type { PublishedSettings } from "../pretrained/taggers/architecture.ts";
import type { Document } from "../text/document.ts";
import { packedWindows } from "../text/packed-windows.ts";
import { inPassages } from "../text/passages.ts";
import { hasOwnTokens } from "../text/tokenizer/split.ts";
import type { TokenizerRules } from "../text/tokenizer/tokenizer-rules.ts";
import { type Window, windowsOf } from "../text/windows.ts";
import type { Choose } from "./architecture.ts";
import { ARCHITECTURES, type ArchitectureName } from "./architectures.ts";
import type { Card } from "./card.ts";
import { isPublishedName, PUBLISHED, type PublishedName } from "./published.ts";

interface Description<Name, Settings> {
  architecture: Name;
  settings: Settings;
  /** In code point order. A zero-shot model's are the types that it looks for where a call names none. */
  labels: string[];
  tokenizer: TokenizerRules;
  languageModels: LanguageModelRecord[];
  card: Card;
}

export type TrainedDescription = Description<ArchitectureName, FeatureSettings>;
/** A published tagger reads only words. */
type PublishedDescription = Description<PublishedName, PublishedSettings & { pos?: false; lemmas?: false }>;
export type ModelDescription = TrainedDescription | PublishedDescription;

export const isPublished = (description: ModelDescription): description is PublishedDescription =>
  isPublishedName(description.architecture);

/** Tokens that a network runs at once: enough for full speed, and few enough to take little time and memory. */
const BATCH_TOKENS = { plain: 1024, contextual: 384 };

/** The optional inputs: the setting that asks for one, and where a token holds it. */
export const TOKEN_INPUTS = [
  { setting: "pos", field: "pos", noun: "POS tags" },
  { setting: "lemmas", field: "lemma", noun: "lemmas" },
] as const;

export function lacks(document: Document, field: "pos" | "lemma"): boolean {
  const has = document.sentences?.some((tokens) => tokens.some((token) => token[field] !== undefined));
  return !has && /\S/.test(document.text);
}

/** A model without its weights: enough to check and split its input on a thread that does not run it. */
export class ModelSpec {
  constructor(
    readonly description: ModelDescription,
    /** How many words of neighbouring sentences it reads together, or 0. */
    readonly passageWords: number,
    private readonly choose?: Choose,
  ) {}

  get chooseInContext(): Choose | undefined {
    return this.choose;
  }

  get isContextual(): boolean {
    return this.description.languageModels.length > 0;
  }

  get batchTokens(): number {
    return this.isContextual ? BATCH_TOKENS.contextual : BATCH_TOKENS.plain;
  }

  get hasThreshold(): boolean {
    const { description } = this;
    return isPublished(description) || (ARCHITECTURES[description.architecture].hasThreshold ?? false);
  }

  get takesTypes(): boolean {
    const { description } = this;
    return isPublished(description) && (PUBLISHED[description.architecture].takesTypes ?? false);
  }

  /** What it reads of a document. */
  windowsOf(document: Document): Iterable<Window> {
    const { description } = this;
    if (isPublished(description) && !hasOwnTokens(document)) {
      return packedWindows(document, { ...description.settings, word: PUBLISHED[description.architecture].word });
    }
    return inPassages(windowsOf(document, description.tokenizer), this.passageWords);
  }

  /** Refuses a document without the inputs that the model was trained on: it would score badly in silence. */
  checkInputs(document: Document): void {
    for (const { setting, field, noun } of TOKEN_INPUTS) {
      if (!this.description.settings[setting] || !lacks(document, field)) continue;
      throw new MissingInputError(
        `this model was trained with ${noun}, and the input has none. ` +
          `Give it tokens with ${noun}, or train a model with --set ${setting}=false, which needs none.`,
        document.place,
      );
    }
  }
}

export class MissingInputError extends DataError {}
