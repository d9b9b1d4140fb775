/** Controls, line separators, halves of surrogate pairs, and the marks that reorder the text after them. */
const UNSAFE = /[\p{Cc}\p{Cs}\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu;
const CONTROL_PICTURES = 0x2400;

/** Users' text on one line, with a visible stand-in for each character that a terminal would obey. */
export function printable(text: string): string {
  return text.replace(UNSAFE, (character) => {
    if (/\s/.test(character)) return " ";
    const code = character.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(CONTROL_PICTURES + code) : "\uFFFD";
  });
}
