/** One of the annotations that a cell stacks with `|`. Those of several tokens share an id: `PER[3]`. */
export interface Annotation {
  /** Empty for `*`, an annotation whose feature has no value. */
  value: string;
  id: string | undefined;
}

const controls: Record<string, string> = { t: "\t", n: "\n", r: "\r", f: "\f", b: "\b" };

/** In a `#Text=` line, a backslash escapes itself and control characters. Before version 3.2, also `\uXXXX`. */
export function unescapeText(text: string): string {
  return text.replace(/\\(u[0-9a-fA-F]{4}|[tnrfb\\]|\p{Cc})/gu, (_, code: string) =>
    code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (controls[code] ?? code),
  );
}

/** In a cell, it also escapes the characters that the format reserves. */
export function unescapeCell(cell: string): string {
  return cell.replace(/\\([tn\\[\]|_;*]|-(?=>))/g, (_, code: string) => controls[code] ?? code);
}

export function parseCell(cell = "_"): Annotation[] {
  const items = cell.trim().match(/(?:[^|\\]+|\\.?)+/gs) ?? [];
  return items
    .filter((item) => item !== "_")
    .map((item) => {
      const id = /\[(\d+)\]$/.exec(item);
      const value = id ? item.slice(0, id.index) : item;
      return { value: value === "*" ? "" : unescapeCell(value), id: id?.[1] };
    });
}
