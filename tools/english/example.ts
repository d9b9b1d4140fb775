// What the recipe's steps pass to each other: texts with their names.
import type { Document, Recognizer, Span } from "../../src/index.ts";
import { EditedText } from "../../src/text/edited-text.ts";

export type Example = Pick<Document, "text" | "spans" | "sentences" | "annotated">;

export const nameOf = ({ text }: Example, { start, end }: Span): string => text.slice(start, end);

export const holds = (outer: Span, inner: Span): boolean =>
  outer.start <= inner.start && inner.end <= outer.end && inner.end - inner.start < outer.end - outer.start;

export const outermost = (spans: readonly Span[]): Span[] =>
  spans.filter((span) => !spans.some((other) => holds(other, span)));

export const innerOnes = (spans: readonly Span[]): Span[] =>
  spans.filter((span) => spans.some((other) => holds(other, span)));

/** Only people, places and organisations count as inner names. */
export const withoutInnerMisc = (spans: readonly Span[]): Span[] =>
  spans.filter((span) => span.label !== "MISC" || !spans.some((other) => holds(other, span)));

/** A place's name with only these added is still that place's. */
const PART_OF_PLACE =
  /^(?:(?:New|North|South|East|West|Nova|Lake|Mount|Fort|San|St\.) | (?:City|County|District|Province|River|Islands?|Township))$/;

/** Without inner spans that are no names of their own: MISC, a part of a person's name, or "York" in "New York". */
export function withoutParts(example: Example): Example {
  const isPart = (span: Span, outer: Span): boolean => {
    const rest = example.text.slice(outer.start, span.start) + example.text.slice(span.end, outer.end);
    return outer.label === "PER" || (outer.label === "LOC" && PART_OF_PLACE.test(rest));
  };
  const spans = example.spans.filter(
    (span) => !example.spans.some((other) => holds(other, span) && isPart(span, other)),
  );
  return { ...example, spans: withoutInnerMisc(spans) };
}

export const wordCount = (text: string): number => text.split(/\s+/).length;

export const isCapitalised = (word: string): boolean => /^\p{Lu}/u.test(word);

/** A part of an example, with the spans that lie in it. */
export function sliced({ text, spans }: Example, from: number, to: number): Example {
  const inside = spans.filter(({ start, end }) => from <= start && end <= to);
  return {
    text: text.slice(from, to),
    spans: inside.map(({ start, end, label }) => ({ start: start - from, end: end - from, label })),
  };
}

export const linesOf = (example: Example): Example[] =>
  [...example.text.matchAll(/[^\n]+/g)].map(({ 0: line, index }) => sliced(example, index, index + line.length));

/** `pattern` must be global. */
export function replaced({ text, spans }: Example, pattern: RegExp, by: string): Example {
  const edits = [...text.matchAll(pattern)].map(({ 0: found, index }) => ({
    start: index,
    end: index + found.length,
    text: by,
  }));
  const edited = new EditedText(text, edits);
  const moved = spans.map((span) => edited.fromSource(span));
  return { text: edited.text, spans: moved.filter(({ start, end }) => start < end) };
}

/** Leaves alone a text whose length would change, as "ß" does in capitals. */
export function recased(example: Example, recase: (text: string) => string): Example {
  const text = recase(example.text);
  return text.length === example.text.length ? { text, spans: example.spans } : example;
}

/** From the form `[ORG Bank of [LOC China]]`. Other square brackets are text. */
export function fromBrackets(line: string): Example {
  const example: Example = { text: "", spans: [] };
  const open: Span[] = [];
  for (const [piece, label] of line.matchAll(/\[(PER|ORG|LOC|MISC) |[[\]]|[^[\]]+/g)) {
    const closed = piece === "]" && open.pop();
    if (label) open.push({ start: example.text.length, end: 0, label });
    else if (closed) example.spans.push({ ...closed, end: example.text.length });
    else example.text += piece;
  }
  return example;
}

/** The inverse of `fromBrackets`. `rewrite` is given each outermost name, in brackets. */
export function toBrackets(example: Example, rewrite = (name: string): string => name): string {
  let [line, end] = ["", 0];
  for (const span of outermost(example.spans).sort((a, b) => a.start - b.start)) {
    if (span.start < end) continue;
    const inner = { text: example.text, spans: example.spans.filter((other) => holds(span, other)) };
    const interior = toBrackets(sliced(inner, span.start, span.end));
    line += example.text.slice(end, span.start) + rewrite(`[${span.label} ${interior}]`);
    end = span.end;
  }
  return line + example.text.slice(end);
}

/** The examples with the model's spans in place of their own. */
export async function tagged(model: Recognizer, examples: readonly Example[], threshold?: number): Promise<Example[]> {
  const result: Example[] = [];
  const inputs = examples.map(({ text, sentences }) => ({ text, sentences, spans: [] }));
  for await (const { spans } of model.tagAll(inputs, { threshold })) {
    const bare = spans.map(({ start, end, label, score }) => ({ start, end, label, score }));
    result.push({ ...inputs[result.length], spans: bare });
  }
  return result;
}
