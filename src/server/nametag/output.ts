// NameTag's output formats. Each is written in pieces of about a token, so that a long text can pause between them.
import { withoutCrossing } from "../../formats/common/fit.ts";
import { escapeLabel, escapeSpaces } from "../../formats/conllu/misc.ts";
import { escapeXml } from "../../formats/xml/write.ts";
import type { Span, Token } from "../../text/document.ts";
import { firstWhere } from "../../text/search.ts";
import { distinctSpans } from "../../text/spans.ts";
import type { Input, InputSentence } from "./input.ts";

interface Entity extends Span {
  /** From 1, through the whole text. */
  id: number;
}

/** Its entities count tokens, and come outer before inner. */
interface TaggedSentence extends InputSentence {
  entities: Entity[];
}

export interface Output {
  write(input: Input, sentences: Iterable<TaggedSentence>, model: string): Iterable<string>;
  onlyNests?: boolean;
}

export const RECOGNIZE_OUTPUTS = new Map<string, Output>([
  ["xml", { write: writeXml, onlyNests: true }],
  ["vertical", { write: writeEntityLines }],
  ["conll", { write: writeConll, onlyNests: true }],
  ["conllu-ne", { write: writeConllu }],
]);

export const TOKENIZE_OUTPUTS = new Map<string, Output>([
  ["xml", { write: writeXml }],
  ["vertical", { write: writeTokenLines }],
]);

/** `spans` are over the text, in order. One that is within a given token takes all of that token. */
export function* withEntities(
  { sentences }: Input,
  spans: readonly Span[],
  { onlyNests }: Output,
  onCrossing: (count: number) => void,
): Iterable<TaggedSentence> {
  let [next, lastId] = [0, 0];
  for (const sentence of sentences) {
    const { tokens } = sentence;
    const overTokens: Span[] = [];
    while (next < spans.length && spans[next].start < (tokens.at(-1)?.end ?? 0)) {
      const { start, end, label } = spans[next++];
      const first = firstWhere(0, tokens.length, (index) => tokens[index].end > start);
      overTokens.push({ start: first, end: firstWhere(first, tokens.length, (at) => tokens[at].start >= end), label });
    }
    const distinct = distinctSpans(overTokens);
    const kept = onlyNests ? withoutCrossing(distinct) : distinct;
    onCrossing(distinct.length - kept.length);
    yield { ...sentence, entities: kept.map((span) => ({ ...span, id: ++lastId })) };
  }
}

/** For each token, the entities that it is in, outer before inner. */
function* coverings({ tokens, entities }: TaggedSentence): Generator<[token: Token, index: number, open: Entity[]]> {
  let [open, next] = [[] as Entity[], 0];
  for (const [index, token] of tokens.entries()) {
    open = open.filter(({ end }) => end > index);
    while (entities[next]?.start === index) open.push(entities[next++]);
    yield [token, index, open];
  }
}

const formOf = (text: string, { start, end }: Token): string => text.slice(start, end);
const asXml = (text: string): string => escapeXml(text, /[&<>"]/g);

function* writeXml({ text }: Input, sentences: Iterable<TaggedSentence>): Iterable<string> {
  let written = 0;
  for (const sentence of sentences) {
    for (const [token, index, open] of coverings(sentence)) {
      let piece = asXml(text.slice(written, token.start)) + (index === 0 ? "<sentence>" : "");
      for (const { start, label } of open) if (start === index) piece += `<ne type="${asXml(label)}">`;
      piece += `<token>${asXml(formOf(text, token))}</token>`;
      for (const { end } of open) if (end === index + 1) piece += "</ne>";
      yield index === sentence.tokens.length - 1 ? `${piece}</sentence>` : piece;
      written = token.end;
    }
  }
  yield asXml(text.slice(written));
}

/** Tokens count from 1, and the end of a sentence counts as one. */
function* writeEntityLines({ text }: Input, sentences: Iterable<TaggedSentence>): Iterable<string> {
  let first = 1;
  for (const { tokens, entities } of sentences) {
    for (const { start, end, label } of entities) {
      const members = tokens.slice(start, end);
      const numbers = members.map((_, index) => first + start + index);
      const forms = members.map((token) => formOf(text, token));
      yield `${numbers.join()}\t${label.replace(/[\t\r\n]/g, "_")}\t${forms.join(" ")}\n`;
    }
    if (tokens.length > 0) first += tokens.length + 1;
    yield "";
  }
}

function* writeTokenLines({ text }: Input, sentences: Iterable<TaggedSentence>): Iterable<string> {
  for (const { tokens } of sentences) {
    for (const token of tokens) yield `${formOf(text, token)}\n`;
    yield "\n";
  }
}

function* writeConll({ text }: Input, sentences: Iterable<TaggedSentence>): Iterable<string> {
  for (const sentence of sentences) {
    for (const [token, index, open] of coverings(sentence)) {
      const tags = open.map(({ start, label }) => `${start === index ? "B" : "I"}-${label.replace(/[|\t\r\n]/g, "_")}`);
      yield `${formOf(text, token)}\t${tags.join("|") || "O"}\n`;
    }
    if (sentence.tokens.length > 0) yield "\n";
  }
}

const miscCell = (fields: readonly string[], open: readonly Entity[]): string => {
  const names = open.map(({ label, id }) => `${escapeLabel(label)}_${id}`);
  return [...fields, ...(open.length > 0 ? [`NE=${names.join("-")}`] : [])].join("|") || "_";
};

function* writeConllu(input: Input, sentences: Iterable<TaggedSentence>, model: string): Iterable<string> {
  yield `# generator = Laminer\n# nametag_model = ${model}\n`;
  let index = 0;
  for (const sentence of sentences) {
    yield* sentence.lines ? givenLines(sentence) : newLines(input, sentence, index++);
    yield "\n";
  }
}

/** The input's own lines, with nothing changed but `NE=`. */
function* givenLines(sentence: TaggedSentence): Iterable<string> {
  const covering = Array.from(coverings(sentence), ([, , open]) => open);
  for (const { line, token } of sentence.lines ?? []) {
    if (token === undefined) yield `${line}\n`;
    else {
      const misc = line.lastIndexOf("\t") + 1;
      const kept = line
        .slice(misc)
        .split("|")
        .filter((field) => !/^(_?$|NE=)/.test(field));
      yield `${line.slice(0, misc)}${miscCell(kept, covering[token])}\n`;
    }
  }
}

/** As UDPipe writes what it has split. */
function* newLines({ text, sentences, isRaw }: Input, sentence: TaggedSentence, number: number): Iterable<string> {
  const { tokens } = sentence;
  const before = text.slice(sentences[number - 1]?.tokens.at(-1)?.end ?? 0, tokens[0].start);
  if (number === 0) yield "# newdoc\n";
  if (number === 0 || /\n.*\n/s.test(before)) yield "# newpar\n";
  yield `# sent_id = ${number + 1}\n`;
  if (isRaw) yield `# text = ${text.slice(tokens[0].start, tokens[tokens.length - 1].end).replace(/\s+/g, " ")}\n`;
  for (const [token, index, open] of coverings(sentence)) {
    const after = text.slice(token.end, (tokens[index + 1] ?? sentences[number + 1]?.tokens[0])?.start);
    const fields = after === " " ? [] : [after === "" ? "SpaceAfter=No" : `SpacesAfter=${escapeSpaces(after)}`];
    if (number === 0 && index === 0 && before !== "") fields.unshift(`SpacesBefore=${escapeSpaces(before)}`);
    yield `${index + 1}\t${formOf(text, token)}${"\t_".repeat(7)}\t${miscCell(fields, open)}\n`;
  }
}
