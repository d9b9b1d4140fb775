import type { Architecture } from "./architecture.ts";
import { lstmCrf } from "./lstm-crf.ts";
import { seq2seq } from "./seq2seq/index.ts";

const TABLE = { seq2seq, "lstm-crf": lstmCrf };

export type ArchitectureName = keyof typeof TABLE;
export const ARCHITECTURES: Record<ArchitectureName, Architecture> = TABLE;
export const ARCHITECTURE_NAMES = Object.keys(TABLE) as ArchitectureName[];
export const DEFAULT_ARCHITECTURE: ArchitectureName = "seq2seq";
