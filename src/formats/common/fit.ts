import type { Document, Span } from "../../text/document.ts";
import type { Report } from "./report.ts";

/** Of two spans that cross, keeps the first. `spans` come outer before inner. */
export function withoutCrossing<S extends Pick<Span, "start" | "end">>(
  spans: readonly S[],
  groupOf: (span: S) => string = () => "",
): S[] {
  const openEnds = new Map<string, number[]>();
  return spans.filter((span) => {
    const ends = openEnds.get(groupOf(span)) ?? [];
    openEnds.set(groupOf(span), ends);
    while (ends.length > 0 && ends[ends.length - 1] <= span.start) ends.pop();
    if (ends.length > 0 && ends[ends.length - 1] < span.end) return false;
    ends.push(span.end);
    return true;
  });
}

/** Puts `_` for each character of a label that the format reserves. */
export function fitLabel(label: string, reserved: RegExp, document: Document, report: Report): string {
  const fitted = label.replace(reserved, "_");
  if (fitted !== label) report.count("Wrote _ for a reserved character in the label of # span(s)", document.place);
  return fitted;
}
