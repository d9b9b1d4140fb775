// SentencePiece's normaliser, applied as the Rust tokenizers library applies it. Its table is a 32-bit length, a
// double-array trie over UTF-8 in the layout of darts-clone, and then the replacements, each ended by a zero.
import { fromBase64 } from "../../io/base64.ts";

/** A longer grapheme is looked up one character at a time. */
const MAX_GRAPHEME_BYTES = 5;
/** Each short grapheme of several characters has one of these. Other text skips the segmenter, which is slow. */
const MAY_COMBINE = /[\r\p{M}\p{Cf}\p{Grapheme_Extend}\u0d4e\u0e33\u0eb3\u{10000}-\u{10ffff}]/u;

export function characterMap(base64: string): (text: string) => string {
  const table = fromBase64(base64);
  const trieBytes = new DataView(table.buffer, table.byteOffset).getUint32(0, true);
  const units = new Uint32Array(Uint8Array.from(table.subarray(4, 4 + trieBytes)).buffer);
  const replacements = table.subarray(4 + trieBytes);
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder("utf-8", { ignoreBOM: true })];
  const segmenter = new Intl.Segmenter("en");
  const offsetOf = (unit: number): number => (unit >>> 10) << ((unit & 0x200) >>> 6);

  /** The replacement of the shortest key with which `part` begins. It stands for all of `part`. */
  function lookUp(part: string): string | undefined {
    const bytes = encoder.encode(part);
    if (bytes.length > MAX_GRAPHEME_BYTES) return undefined;
    let node = offsetOf(units[0]);
    for (const byte of bytes) {
      const unit = units[node ^ byte];
      if (byte === 0 || (unit & 0x800000ff) !== byte) return undefined;
      node ^= byte ^ offsetOf(unit);
      if (unit & 0x100) {
        const start = units[node] & 0x7fffffff;
        return decoder.decode(replacements.subarray(start, replacements.indexOf(0, start)));
      }
    }
    return undefined;
  }

  const ascii = Array.from({ length: 128 }, (_, code) => String.fromCharCode(code)).map((each) => lookUp(each) ?? each);
  function byCharacter(text: string): string {
    let result = "";
    for (const character of text) result += ascii[character.charCodeAt(0)] ?? lookUp(character) ?? character;
    return result;
  }

  return (text) =>
    MAY_COMBINE.test(text)
      ? Array.from(segmenter.segment(text), ({ segment }) => lookUp(segment) ?? byCharacter(segment)).join("")
      : byCharacter(text);
}
