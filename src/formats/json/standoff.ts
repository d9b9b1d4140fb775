import type { Token } from "../../text/document.ts";
import type { OffsetUnit } from "../../text/offsets.ts";
import type { Draft, DraftSpan } from "../common/format.ts";
import { identityOf, type RecordReading, readSpans, textFieldOf } from "./fields.ts";
import { asName, asNumber, isObject, type JsonObject, labelOf, listOf, objectOf, offsetOf } from "./values.ts";

// A text with character offsets beside it: our own JSONL, Prodigy's, and doccano's.

/** Where spans may stand. The first that a record has is read, so ours is never hidden by an older one. */
export const spanFields = ["spans", "label", "labels", "entities", "annotations"];

/** doccano's editor counts UTF-16 units, but it keeps imported offsets as they came, mostly from Python. */
const doccanoUnits: OffsetUnit[] = ["utf-16", "code-points"];

export const severalAnnotators = "Took one annotator's work in # document(s) that several annotated";

export function spanFieldOf(record: JsonObject): string | undefined {
  if (Array.isArray(record.spans)) return "spans";
  const lists = spanFields.filter((name) => Array.isArray(record[name]));
  const firstItem = (name: string): unknown => (record[name] as unknown[])[0];
  // A list of strings under `label` holds a whole document's categories.
  return (
    lists.find((name) => typeof firstItem(name) === "object") ?? lists.find((name) => firstItem(name) === undefined)
  );
}

export function readStandoff(record: JsonObject, reading: RecordReading): Draft {
  const { options, report, place } = reading;
  const textField = textFieldOf(record, options.textField, ["answer", "spans", "_view_id", "_session_id"]);
  const spanField = spanFieldOf(record);
  const sentences = sentencesOf(record.sentences);
  const declined = isDeclined(record.answer);
  if (declined) report.count('Took # task(s) answered "reject" or "ignore" as not annotated', place);
  const items = declined ? [] : lastAnnotatorsItems(listOf(record[spanField ?? "spans"], "spans"), reading);
  const spans = readSpans(items, reading, readSpan);

  const used = [spanField ?? "spans"];
  if (textField === "text") used.push(textField);
  if (sentences) used.push("sentences");
  if (record.annotated === false) used.push("annotated");
  return {
    ...identityOf(record, used),
    text: record[textField] as string,
    spans,
    ...(sentences ? { sentences } : {}),
    annotated: !declined && record.annotated !== false && (spanField !== undefined || record.answer === "accept"),
    units: options.from === "doccano" ? doccanoUnits : unitsOf(spanField, items[0], spans),
    place,
  };
}

function unitsOf(spanField: string | undefined, firstItem: unknown, spans: readonly DraftSpan[]): OffsetUnit[] {
  if (spans.some((span) => span.quote !== undefined)) return ["code-points", "utf-16"];
  // Triples under `entities` are spaCy's way, not doccano's.
  const isDoccano = isObject(firstItem) ? "start_offset" in firstItem : spanField === "label" || spanField === "labels";
  return isDoccano ? doccanoUnits : ["code-points"];
}

/** Prodigy's answers that say the task's spans are not to be learnt. */
export function isDeclined(answer: unknown): boolean {
  return answer === "reject" || answer === "ignore";
}

/** Old doccano exports list all annotators' spans together, each with its `user`. */
function lastAnnotatorsItems(items: unknown[], { report, place }: RecordReading): unknown[] {
  const userOf = (item: unknown): string | undefined => (isObject(item) ? asName(item.user) : undefined);
  const last = userOf(items.at(-1));
  const kept = items.filter((item) => userOf(item) === undefined || userOf(item) === last);
  if (kept.length < items.length) report.count(severalAnnotators, place);
  return kept;
}

function readSpan(item: unknown): DraftSpan | DraftSpan[] {
  if (Array.isArray(item)) {
    // Some exports put the span's id first.
    const [start, end, label] = item.length === 4 && asNumber(item[2]) !== undefined ? item.slice(1) : item;
    return { start: offsetOf(start, "start"), end: offsetOf(end, "end"), label: labelOf(label) };
  }
  const span = objectOf(item, "a span");
  if (isDeclined(span.answer)) return [];
  return {
    start: offsetOf(span.start ?? span.start_offset, "start"),
    end: offsetOf(span.end ?? span.end_offset, "end"),
    label: labelOf(span.label ?? span.type),
    score: asNumber(span.score),
    quote: typeof span.text === "string" ? span.text : undefined,
  };
}

/** Our own `sentences`: lists of tokens with offsets. A field of that name in any other shape is the user's. */
function sentencesOf(value: unknown): Token[][] | undefined {
  const isToken = (token: unknown): boolean =>
    isObject(token) && Number.isInteger(token.start) && Number.isInteger(token.end);
  const isSentence = (tokens: unknown): tokens is JsonObject[] => Array.isArray(tokens) && tokens.every(isToken);
  if (!Array.isArray(value) || !value.every(isSentence) || !value.some((tokens) => tokens.length > 0)) return undefined;
  return value.map((tokens) =>
    tokens.map(({ start, end, pos, lemma }) => ({
      start: start as number,
      end: end as number,
      ...(typeof pos === "string" ? { pos } : {}),
      ...(typeof lemma === "string" ? { lemma } : {}),
    })),
  );
}
