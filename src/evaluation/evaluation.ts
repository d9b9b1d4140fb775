import type { Scores } from "./score.ts";

export interface Evaluation extends Scores {
  /** Gold spans that the model's tokens or sentences cut through. They count as missed. */
  unreachable: number;
  /** Gold documents that nobody has annotated yet. They are not scored. */
  unannotated: number;
}
