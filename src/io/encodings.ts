// The WHATWG encodings. scripts/inline-packages.mjs builds the package into this file, so no other may import it.
export { getBOMEncoding, legacyHookDecode, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
