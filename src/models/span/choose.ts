import { fitsAmong, type Overlap } from "../../text/overlap.ts";
import type { Choose } from "../architecture.ts";
import { type Calibration, calibrated } from "./calibration.ts";
import { bestConsistentSet } from "./consistent-set.ts";

/** Another threshold starts from the model's own choice, so that a lower one never takes an entity away. */
export function chooser(calibration: Calibration, overlap: Overlap): Choose {
  return (candidates, threshold) => {
    const chosen = bestConsistentSet(candidates, calibration.threshold, overlap);
    const doubtful = candidates.filter(({ score = 0 }) => threshold !== undefined && score <= calibration.threshold);
    for (const span of doubtful.sort((a, b) => (b.score ?? 0) - (a.score ?? 0))) {
      if (fitsAmong(span, chosen, overlap)) chosen.push(span);
    }
    return chosen
      .map((span) => ({ ...span, score: calibrated(span.score ?? 0, calibration) }))
      .filter(({ score }) => score > (threshold ?? 0));
  };
}
