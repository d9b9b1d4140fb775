/** Where in the user's files something stands. Lines count from 1. */
export interface Place {
  readonly file: string;
  readonly line?: number;
}

export function describePlace({ file, line }: Place): string {
  return line === undefined ? file : `${file}:${line}`;
}

/** A failure that the user can act on. The message names the cause and the remedy. */
export class LaminerError extends Error {
  override name = "LaminerError";
}

/** An option or argument is wrong. The command exits with status 2. */
export class UsageError extends LaminerError {
  override name = "UsageError";
}

/** A corpus, text or vectors file cannot be used as it is. */
export class DataError extends LaminerError {
  override name = "DataError";
  readonly place: Place | undefined;

  constructor(problem: string, place?: Place, options?: ErrorOptions) {
    super(place ? `${describePlace(place)}: ${problem}` : problem, options);
    this.place = place;
  }
}

/** A model or checkpoint file is damaged, of another kind, or from a newer release. */
export class ModelFileError extends LaminerError {
  override name = "ModelFileError";
}
