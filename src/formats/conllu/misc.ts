// The MISC column: `Key=value|Key=value`, and the escapes that its values use.

export function parseMisc(cell: string): Map<string, string> {
  const pairs = cell.split("|").filter((pair) => pair.includes("="));
  return new Map(pairs.map((pair) => [pair.slice(0, pair.indexOf("=")), pair.slice(pair.indexOf("=") + 1)]));
}

/** UDPipe's escapes, for `SpacesBefore` and `SpacesAfter`. */
const escapedSpaces = { s: " ", t: "\t", r: "\r", n: "\n", p: "|", "\\": "\\" };
const letterOfSpace = new Map(Object.entries(escapedSpaces).map(([letter, space]) => [space, letter]));

export function unescapeSpaces(value: string): string {
  return value.replace(/\\([strnp\\])/g, (_, letter: keyof typeof escapedSpaces) => escapedSpaces[letter]);
}

export function escapeSpaces(spaces: string): string {
  return spaces.replace(/[ \t\r\n|\\]/g, (space) => `\\${letterOfSpace.get(space)}`);
}

/** CorefUD and GUM write a reserved character as a URL does. */
export function unescapeLabel(value: string): string {
  return value.replace(/%([0-7][0-9A-F])/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
}

/** A hyphen stays, unless it could be taken for the one that joins two names. */
export function escapeLabel(label: string): string {
  const hexOf = (character: string): string => character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0");
  return label.replace(/[%|= \t\r\n]|(?<=\d)-/g, (character) => `%${hexOf(character)}`);
}
