import type { Document } from "../../text/document.ts";
import { mapOffsets, type OffsetUnit } from "../../text/offsets.ts";
import type { Draft, DraftSpan, Writing } from "../common/format.ts";
import { fieldOf, identityOf, type RecordReading, readSpans, roundScore, textFieldOf, withFields } from "./fields.ts";
import { severalAnnotators, spanFieldOf } from "./standoff.ts";
import {
  asName,
  asNumber,
  isObject,
  type JsonObject,
  labelOf,
  listOf,
  objectOf,
  offsetOf,
  stringifyRecord,
} from "./values.ts";

/** Code points, but UTF-16 units in early versions. Regions quote their text, which decides. */
const units: OffsetUnit[] = ["code-points", "utf-16", "code-points-lf"];

/** String fields that a minimal export adds to the task's own. */
const bookkeeping = ["annotator", "annotation_id", "created_at", "updated_at", "lead_time"];

export function isLabelStudio(record: JsonObject): boolean {
  if (isObject(record.data)) {
    const hasOwnText = Object.entries(record).some(([key, value]) => key !== "id" && typeof value === "string");
    if (!hasOwnText || ["annotations", "completions", "predictions"].some((key) => key in record)) return true;
  }
  return Object.values(record).some(isRegionList) || ("annotation_id" in record && spanFieldOf(record) === undefined);
}

export function isRegionList(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.some((item) => isObject(item) && "start" in item && Array.isArray(item.labels));
}

export function readLabelStudio(record: JsonObject, reading: RecordReading): Draft {
  return isObject(record.data) ? readTask(record, record.data, reading) : readMinimal(record, reading);
}

function readTask(task: JsonObject, data: JsonObject, reading: RecordReading): Draft {
  const { options, report, place } = reading;
  const submitted = task.annotations ?? task.completions;
  const annotations = listOf(submitted, "annotations")
    .map((item) => objectOf(item, "an annotation"))
    .filter((annotation) => annotation.was_cancelled !== true && annotation.skipped !== true);
  if (annotations.length > 1) report.count(severalAnnotators, place);
  const annotation = annotations.findLast((item) => item.ground_truth === true) ?? annotations.at(-1);
  // An export always lists annotations. A file with only predictions is one made for import, and they are its spans.
  const prediction = submitted === undefined ? listOf(task.predictions, "predictions").findLast(isObject) : undefined;

  const results = listOf((annotation ?? prediction)?.result, "result")
    .map((item) => objectOf(item, "a result"))
    .filter(({ value }) => isObject(value) && "start" in value)
    .filter((result) => options.layer === undefined || result.from_name === options.layer);
  const named = results.map((result) => result.to_name).find((name) => typeof fieldOf(data, String(name)) === "string");
  const textField = textFieldOf(data, options.textField ?? (named === undefined ? undefined : String(named)));
  const isOnOtherText = ({ to_name: name }: JsonObject): boolean =>
    name !== textField && typeof name === "string" && typeof fieldOf(data, name) === "string";
  const spans = readSpans(withoutAttributes(results), reading, (item) => {
    const result = item as JsonObject;
    if (!isOnOtherText(result)) return readRegion(result.value, asNumber(result.score));
    report.count("Left out # span(s) on another of the task's texts", place, "Choose the text with --text-field.");
    return [];
  });
  return {
    ...identityOf(task, ["annotations", "completions", "predictions", "drafts"], task.id ?? data.id),
    text: data[textField] as string,
    spans,
    annotated: annotation !== undefined,
    units,
    place,
  };
}

/** A labelled region's choices and comments come as results of their own, with its offsets and no labels. */
function withoutAttributes(results: readonly JsonObject[]): JsonObject[] {
  const regionOf = (result: JsonObject): JsonObject => result.value as JsonObject;
  const rangeOf = (result: JsonObject): string => [regionOf(result).start, regionOf(result).end].map(asName).join();
  const hasLabels = (result: JsonObject): boolean => "labels" in regionOf(result);
  const labelled = new Set(results.filter(hasLabels).map(rangeOf));
  return results.filter((result) => hasLabels(result) || !labelled.has(rangeOf(result)));
}

/** The minimal export has a row for each annotation, with the regions under the name of their `<Labels>` tag. */
function readMinimal(row: JsonObject, reading: RecordReading): Draft {
  const { layer, textField: asked } = reading.options;
  const textField = textFieldOf(row, asked, bookkeeping);
  const lists = Object.keys(row).filter((key) => isRegionList(row[key]));
  const cancelled = row.was_cancelled === true;
  const read = cancelled ? [] : lists.filter((key) => layer === undefined || key === layer);
  return {
    ...identityOf(row, textField === "text" ? [...lists, textField] : lists),
    text: row[textField] as string,
    spans: readSpans(
      read.flatMap((key) => row[key]),
      reading,
      (item) => readRegion(item),
    ),
    annotated: !cancelled && (lists.length > 0 || Boolean(row.annotation_id)),
    units,
    place: reading.place,
  };
}

/** A span for each label, or one with no label, which is then counted as left out. */
function readRegion(value: unknown, score?: number): DraftSpan[] {
  const region = objectOf(value, "a region");
  const [start, end] = [offsetOf(region.start, "start"), offsetOf(region.end, "end")];
  const quote = typeof region.text === "string" ? region.text : undefined;
  const labels = listOf(region.labels, "labels");
  return (labels.length === 0 ? [""] : labels).map((label) => ({ start, end, label: labelOf(label), quote, score }));
}

/** An array of tasks to import, with the spans as predictions for annotators to correct. */
export async function* writeLabelStudio(
  documents: AsyncIterable<Document>,
  { options }: Writing,
): AsyncGenerator<string> {
  const [labelsName, textName] = options.studioNames ?? ["label", "text"];
  let opening = "[\n";
  for await (const document of documents) {
    const { text, fields } = document;
    const { fromUtf16 } = mapOffsets(text);
    const result = document.spans.map(({ start, end, label, score }, index) => ({
      id: `laminer-${index + 1}`,
      from_name: labelsName,
      to_name: textName,
      type: "labels",
      value: { start: fromUtf16(start), end: fromUtf16(end), text: text.slice(start, end), labels: [label] },
      score: roundScore(score),
    }));
    const isBare = document.annotated === false && result.length === 0;
    const predictions = isBare ? [] : [{ model_version: "laminer", result }];
    const wasTask = isObject(fields?.data) && Object.values(fields.data).includes(text);
    const task = wasTask
      ? withFields(document, { predictions }, ["annotations"])
      : { data: withFields(document, { text }), predictions };
    yield opening + stringifyRecord(task);
    opening = ",\n";
  }
  yield opening === ",\n" ? "\n]\n" : "[]\n";
}
