// The word and the numbers of one row of text.

export const [LF, SPACE] = Buffer.from("\n ");
const [TAB, CR, MINUS, POINT, ZERO] = Buffer.from("\t\r-.0");

/**
 * Puts each number's start and end in `bounds`, and returns the word, or nothing if the count of numbers is wrong.
 * It works from the right, because some words hold spaces (GloVe 840B has ". . .") and some are only a space.
 */
export function splitRow(text: Buffer, bounds: Int32Array): Buffer | undefined {
  let at = text.length;
  for (let field = bounds.length - 2; field >= 0; field -= 2) {
    while (at > 0 && isBlank(text[at - 1])) at--;
    bounds[field + 1] = at;
    while (at > 0 && !isBlank(text[at - 1])) at--;
    bounds[field] = at;
  }
  if (at === 0) return undefined;
  while (at > 0 && isBlank(text[at - 1])) at--;
  let start = 0;
  while (start < at && isBlank(text[start])) start++;
  const word = text.subarray(start, at);
  return word.some(isBlank) && countNumbers(fieldsOf(word.toString())) > 0 ? undefined : word;
}

const POWERS_OF_TEN = Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));

/** `Number` of the bytes. Plain decimals of up to 15 digits, which are exact in a double, never become strings. */
export function parseNumber(text: Buffer, start: number, end: number): number {
  const negative = text[start] === MINUS;
  const first = negative ? start + 1 : start;
  let digits = 0;
  let point = -1;
  let plain = end - first >= 2 && end - first <= 15;
  for (let at = first; plain && at < end; at++) {
    const digit = text[at] - ZERO;
    if (digit >= 0 && digit <= 9) digits = 10 * digits + digit;
    else if (text[at] === POINT && point < 0) point = at;
    else plain = false;
  }
  if (!plain) return Number(text.toString("latin1", start, end));
  return (negative ? -digits : digits) / POWERS_OF_TEN[point < 0 ? 0 : end - point - 1];
}

export function isBlank(byte: number): boolean {
  return byte <= SPACE && (byte === SPACE || byte === TAB || byte === CR || byte === LF);
}

export function fieldsOf(line: string): string[] {
  return line.match(/[^ \t\r]+/g) ?? [];
}

/** How many fields at the end are numbers. The first field is the word, whatever it looks like. */
export function countNumbers(fields: readonly string[]): number {
  const isNumber = (field: string): boolean => /^[-+]?(nan|inf)$/i.test(field) || !Number.isNaN(Number(field));
  return fields.length - 1 - fields.findLastIndex((field, index) => index === 0 || !isNumber(field));
}
