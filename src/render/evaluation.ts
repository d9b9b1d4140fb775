import type { Evaluation } from "../evaluation/evaluation.ts";
import { describeScores } from "./scores.ts";
import { grouped } from "./table.ts";

export function describeEvaluation(evaluation: Evaluation): string {
  const { unreachable, unannotated } = evaluation;
  const notes = [
    unreachable > 0 &&
      `Gold spans that the model's tokens or sentences cut through, counted as missed: ${grouped(unreachable)}\n`,
    unannotated > 0 && `Gold documents that are not yet annotated, and so not scored: ${grouped(unannotated)}\n`,
  ];
  return [describeScores(evaluation), ...notes.filter(Boolean)].join("\n");
}
