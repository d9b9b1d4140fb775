// scripts/inline-packages.mjs builds the package into this file, so no other may import it.
export { fromBase64, toBase64 } from "@exodus/bytes/base64.js";
