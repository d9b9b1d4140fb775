import { createHash } from "node:crypto";
import { ModelFileError } from "../errors.ts";
import type { Document } from "../text/document.ts";

/** What must be the same for a run to continue another, by the name that a message gives it. */
export type Fingerprint = Record<string, string>;

export function digestOf(documents: readonly Document[]): string {
  const hash = createHash("sha256");
  for (const { text, spans, sentences, annotated } of documents) {
    hash.update(JSON.stringify(annotated === false ? [text] : [text, spans, sentences]));
  }
  return hash.digest("hex");
}

export function checkSameRun(path: string, saved: Fingerprint, current: Fingerprint): void {
  const changed = Object.keys(current).filter((key) => saved[key] !== current[key]);
  if (changed.length === 0) return;
  throw new ModelFileError(
    `${path}: this checkpoint is of another run, which differs in: ${changed.join(", ")}. ` +
      "Repeat that run's command with --resume, or leave --resume out to start afresh.",
  );
}
