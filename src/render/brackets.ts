import stringWidth from "string-width";
import { shorten } from "./cells.ts";

/** The part of an entity that lies on one line, in columns, end exclusive. */
export interface Stretch {
  left: number;
  right: number;
  label: string;
  /** Whether the entity begins, and ends, on this line. */
  opens: boolean;
  closes: boolean;
}

/** A bracket with its label, and the columns that they fill together. */
export interface Mark {
  left: number;
  right: number;
  label: string;
  drawn: string;
}

/** Rows of marks, each from left to right. An entity lies below all that it holds. `stretches` come inner first. */
export function stackBrackets(stretches: readonly Stretch[], columns: number): Mark[][] {
  const rows: { marks: Mark[]; taken: boolean[] }[] = [];
  // For each column, the first row under the brackets so far.
  const floors: number[] = [];
  for (const stretch of stretches) {
    const mark = markOf(stretch, columns);
    // A label outside its bracket keeps a column clear, or it could belong to the next bracket.
    const from = mark.left < stretch.left ? Math.max(0, mark.left - 1) : mark.left;
    const to = mark.right > stretch.right ? mark.right + 1 : mark.right;
    let at = 0;
    for (let column = stretch.left; column < stretch.right; column++) at = Math.max(at, floors[column] ?? 0);
    while (rows[at]?.taken.slice(from, to).includes(true)) at++;

    rows[at] ??= { marks: [], taken: [] };
    rows[at].marks.push(mark);
    for (let column = from; column < to; column++) rows[at].taken[column] = true;
    for (let column = stretch.left; column < stretch.right; column++) floors[column] = at + 1;
  }
  return rows.map(({ marks }) => marks.sort((a, b) => a.left - b.left));
}

/** The label goes inside the bracket if it fits, or else after it, or else before it. */
function markOf(stretch: Stretch, columns: number): Mark {
  const { left, right, label } = stretch;
  const inside = right - left - 2;
  const shown = shorten(label, Math.max(inside, columns - right, left));
  const width = stringWidth(shown);
  if (width <= inside) return { left, right, label, drawn: bracket(stretch, shown, inside - width) };
  const bare = bracket(stretch, "", inside);
  return right + width <= columns
    ? { left, right: right + width, label, drawn: bare + shown }
    : { left: left - width, right, label, drawn: shown + bare };
}

function bracket({ left, right, opens, closes }: Stretch, middle: string, rule: number): string {
  const first = opens ? "└" : "┄";
  const last = closes ? "┘" : "┄";
  if (right - left > 1)
    return first + "─".repeat(Math.floor(rule / 2)) + middle + "─".repeat(Math.ceil(rule / 2)) + last;
  if (opens && closes) return "┴";
  return opens ? first : last;
}
