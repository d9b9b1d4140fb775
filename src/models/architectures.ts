import type { Architecture } from "./architecture.ts";
import { lstmCrf } from "./lstm-crf.ts";
import { mgner } from "./mgner/index.ts";
import { seq2seq } from "./seq2seq/index.ts";
import { span } from "./span/index.ts";

const TABLE = { span, seq2seq, "lstm-crf": lstmCrf, mgner };

export type ArchitectureName = keyof typeof TABLE;
export const ARCHITECTURES: Record<ArchitectureName, Architecture> = TABLE;
export const ARCHITECTURE_NAMES = Object.keys(TABLE) as ArchitectureName[];
export const DEFAULT_ARCHITECTURE: ArchitectureName = "span";
