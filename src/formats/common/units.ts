import { mapOffsets, type OffsetMap } from "../../text/offsets.ts";
import type { Draft, DraftSpan, Reading } from "./format.ts";

/**
 * Decides what a document's offsets count. Units differ only after an emoji or a CRLF. There, quoted text decides;
 * without it, the format's usual unit stands unless only another puts every span on the edges of words.
 */
export function chooseOffsets(draft: Draft, { options, report }: Reading): OffsetMap {
  const { text, spans } = draft;
  if (draft.units === undefined) return mapOffsets(text, "utf-16");
  const units = options.offsets ? [options.offsets] : draft.units;
  const maps = units.map((unit) => mapOffsets(text, unit));
  const differs = (map: OffsetMap): boolean =>
    spans.some(({ start, end }) => [start, end].some((offset) => map.toUtf16(offset) !== maps[0].toUtf16(offset)));
  if (maps.length === 1 || !maps.slice(1).some(differs)) return maps[0];

  if (spans.some((span) => span.quote !== undefined)) {
    const fitting = maps.map((map) => spans.filter((span) => fits(text, span, map)).length);
    return maps[fitting.indexOf(Math.max(...fitting))];
  }
  const inText = maps.filter((map) => spans.every((span) => fits(text, span, map)));
  const onEdges = inText.filter((map) => spans.every((span) => isOnWordEdges(text, span, map)));
  const chosen = onEdges[0] ?? inText[0] ?? maps[0];
  const isPlain = onEdges[0] === maps[0] && !onEdges.some(differs);
  if (!isPlain && inText.length > 0) {
    const template = `Took offsets to count ${units[maps.indexOf(chosen)]} in # document(s) where the unit matters`;
    report.count(template, draft.place, "If that is wrong, name the unit with --offsets.");
  }
  return chosen;
}

function fits(text: string, span: DraftSpan, map: OffsetMap): boolean {
  return isWithin(text, span, map) && agreesWithQuote(text, span, map);
}

export function isWithin(text: string, { start, end }: { start: number; end: number }, map: OffsetMap): boolean {
  const splitsCharacter = (offset: number): boolean => (text.codePointAt(map.toUtf16(offset) - 1) ?? 0) > 0xffff;
  return start >= 0 && start <= end && end <= map.length && !splitsCharacter(start) && !splitsCharacter(end);
}

export function coveredText(text: string, span: DraftSpan, map: OffsetMap): string {
  return (span.fragments ?? [span]).map(({ start, end }) => text.slice(map.toUtf16(start), map.toUtf16(end))).join(" ");
}

/** White space is not compared: tools trim it, and write a line break as a space or as the two characters `\n`. */
export function agreesWithQuote(text: string, span: DraftSpan, map: OffsetMap): boolean {
  if (span.quote === undefined) return true;
  const covered = coveredText(text, span, map);
  const ink = (words: string): string => words.replace(/\\n|\s/g, "").normalize();
  return covered === span.quote || ink(covered) === ink(span.quote);
}

function isOnWordEdges(text: string, { start, end }: DraftSpan, map: OffsetMap): boolean {
  const isInsideWord = (at: number): boolean => at > 0 && /^[\p{L}\p{M}\p{N}]{2}$/u.test(text.slice(at - 1, at + 1));
  return !isInsideWord(map.toUtf16(start)) && !isInsideWord(map.toUtf16(end));
}
