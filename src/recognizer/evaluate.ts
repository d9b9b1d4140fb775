import { DataError } from "../errors.ts";
import type { Evaluation } from "../evaluation/evaluation.ts";
import { pairDocuments } from "../evaluation/pairing.ts";
import { scoreSpans } from "../evaluation/score.ts";
import type { Document } from "../text/document.ts";
import { checkDocument } from "../text/validate.ts";
import { unreachableSpans } from "../text/windows.ts";
import { Recognizer, type TagOptions } from "./recognizer.ts";

const isAnnotated = (document: Document): boolean => document.annotated !== false;

/** Strict scores against `gold`, of a model or of documents that some system has tagged. */
export async function evaluate(
  system: Recognizer | readonly Document[],
  gold: readonly Document[],
  options: TagOptions = {},
): Promise<Evaluation> {
  for (const [index, document] of gold.entries()) checkDocument(document, index);
  const annotated = gold.filter(isAnnotated);
  if (annotated.every(({ spans }) => spans.length === 0)) {
    const file = gold[0]?.place?.file;
    throw new DataError(
      "the gold data has no entities to score against. See with `laminer inspect` how it is read; --from names its format.",
      file === undefined ? undefined : { file },
    );
  }
  const unannotated = gold.length - annotated.length;
  if (!(system instanceof Recognizer)) {
    const pairs = pairDocuments(gold, system).filter((_, index) => isAnnotated(gold[index]));
    return { ...scoreSpans(pairs), unreachable: 0, unannotated };
  }

  const { tokenizer } = system.model.description;
  const pairs = [];
  let unreachable = 0;
  for await (const { spans } of system.tagAll(annotated, options)) {
    const document: Document = annotated[pairs.length];
    pairs.push({ gold: document.spans, predicted: spans });
    unreachable += unreachableSpans(document, tokenizer).length;
  }
  return { ...scoreSpans(pairs), unreachable, unannotated };
}
