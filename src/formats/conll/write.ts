import type { Document, Sentence, Span } from "../../text/document.ts";
import { distinctSpans } from "../../text/spans.ts";
import { spellTags, tagJoint } from "../columns/tags.ts";
import { fitLabel, withoutCrossing } from "../common/fit.ts";
import type { Writing } from "../common/format.ts";
import { sentencesToWrite, tabbedWord } from "../common/tokenize.ts";

/** Exactly this, with spaces: spaCy's converter knows no other spelling. */
const documentStart = "-DOCSTART- -X- O O\n\n";
const reservedInLabel = new RegExp(`[\\t\\r\\n]|${tagJoint.source}`, "g");

/** The word, the lemma and the POS if the first document has them, and the tags. */
export async function* writeConll(documents: AsyncIterable<Document>, writing: Writing): AsyncGenerator<string> {
  let features: ("lemma" | "pos")[] | undefined;
  // Single sentences need no marks between them, but once there is one mark, every document needs its own.
  let grouped = false;
  for await (const document of documents) {
    const sentences = sentencesToWrite(document, tabbedWord);
    if (sentences.length === 0) continue;
    grouped ||= sentences.length > 1;
    features ??= (["lemma", "pos"] as const).filter((name) => sentences.some((s) => s.tokens.some((t) => t[name])));
    const lines = [grouped ? documentStart : ""];
    for (const sentence of sentences) {
      const tags = tagsOf(sentence, document, writing);
      for (const [at, token] of sentence.tokens.entries()) {
        const cells = features.map((name) => token[name]?.replace(/[\t\r\n]/g, " ") || "_");
        lines.push(`${[sentence.words[at], ...cells, tags[at]].join("\t")}\n`);
      }
      lines.push("\n");
    }
    yield lines.join("");
  }
}

function tagsOf(sentence: Sentence, document: Document, { options, report }: Writing): string[] {
  const { scheme = "iob2" } = options;
  const fit = (span: Span): Span => ({ ...span, label: fitLabel(span.label, reservedInLabel, document, report) });
  const spans = distinctSpans(sentence.spans.map(fit));
  // With no mark for a span's end, a reader cannot tell which of two open spans of one label ends first.
  const held = scheme === "iob1" || scheme === "iob2" ? withoutCrossing(spans, (span) => span.label) : spans;
  for (let lost = held.length; lost < spans.length; lost++) {
    report.count("Left out # span(s) crossing another of the same label", document.place, "--scheme bilou holds them.");
  }
  return spellTags(held, sentence.words.length, scheme);
}
