// SentencePiece models, with the ids and the steps that the fast tokenisers of transformers 4 give them.

import { DataError } from "../../errors.ts";
import { toBase64 } from "../../io/base64.ts";
import { damagedFile, placeOf, type Repository, readBytes } from "../../io/repository.ts";
import type { ScoredPiece, Step, TokenizerFile } from "./file.ts";
import { ALGORITHMS, decodeSentencePiece, PIECE_TYPES } from "./sentencepiece-model.ts";
import type { Settings } from "./settings.ts";

interface Layout {
  file: string;
  /** The pieces in the order of the encoder's embeddings. */
  arrange(pieces: ScoredPiece[]): ScoredPiece[];
  /** Default: the model's own. */
  unknown?: string;
  normalizers(characterMap: Step[], settings: Settings): Step[];
}

const marks = (...texts: string[]): ScoredPiece[] => texts.map((text) => [text, 0]);
const strip = (left: boolean): Step => ({ type: "Strip", strip_left: left, strip_right: true });
const joinSpaces = (content: string): Step => ({ type: "Replace", pattern: { Regex: " {2,}" }, content });

const DEBERTA: Layout = {
  file: "spm.model",
  arrange: (pieces) => pieces,
  normalizers: (characterMap, { do_lower_case }) => [
    ...(do_lower_case ? [{ type: "Lowercase" }] : []),
    strip(true),
    ...characterMap,
    joinSpaces(" "),
  ],
};

/** Fairseq put four marks of its own in place of the model's first three. */
const XLM_ROBERTA: Layout = {
  file: "sentencepiece.bpe.model",
  arrange: (pieces) => marks("<s>", "<pad>", "</s>", "<unk>").concat(pieces.slice(3), marks("<mask>")),
  unknown: "<unk>",
  normalizers: (characterMap) => [...characterMap, strip(false), joinSpaces("▁")],
};

/** Here the four marks come before all of the model's pieces. */
const CAMEMBERT: Layout = {
  ...XLM_ROBERTA,
  arrange: (pieces) =>
    marks("<s>NOTUSED", "<pad>", "</s>NOTUSED", "<unk>").concat(
      [["<unk>NOTUSED", -100]],
      pieces.slice(1),
      marks("<mask>"),
    ),
};

/** The model stores no merges. Any two pieces that make a third may merge, and the best score goes first. */
function mergesOf(pieces: readonly ScoredPiece[], ids: ReadonlyMap<string, number>): string[][] {
  const merges = pieces.flatMap(([piece, score]) => {
    const characters = [...piece];
    return characters
      .map((_, at) => ({ pair: [characters.slice(0, at).join(""), characters.slice(at).join("")], score, at }))
      .filter(({ pair }) => pair.every((part) => ids.has(part)));
  });
  return merges.sort((a, b) => b.score - a.score || b.at - a.at).map(({ pair }) => pair);
}

async function read(layout: Layout, repository: Repository, settings: Settings): Promise<TokenizerFile | undefined> {
  const [bytes, place] = [await readBytes(repository, layout.file), placeOf(repository, layout.file)];
  if (!bytes) return undefined;
  const decoded = decodeSentencePiece(bytes);
  if (!decoded) throw damagedFile("this file is cut short, or is not a SentencePiece model", place);
  const { pieces, algorithm, characterMap } = decoded;
  if (!Object.values(ALGORITHMS).includes(algorithm)) {
    throw new DataError(
      "this SentencePiece model is of whole words or characters. Only unigram and BPE are read.",
      place,
    );
  }

  const vocab = layout.arrange(pieces.map(({ text, score }) => [text, score]));
  const ids = new Map(vocab.map(([piece], id) => [piece, id]));
  const unknown = layout.unknown ?? pieces.find(({ type }) => type === PIECE_TYPES.unknown)?.text ?? "";
  const added = pieces.flatMap(({ text: content, type }) => {
    const [id, special] = [ids.get(content), type === PIECE_TYPES.control];
    return id !== undefined && (special || type === PIECE_TYPES.userDefined)
      ? [{ id, content, special, normalized: false }]
      : [];
  });
  const precompiled =
    characterMap.length > 0 ? [{ type: "Precompiled", precompiled_charsmap: toBase64(characterMap) }] : [];
  const punctuation = settings.split_by_punct ? [{ type: "Punctuation", behavior: "Isolated" }] : [];
  const metaspace = { type: "Metaspace", replacement: "▁", prepend_scheme: "always", split: true };
  return {
    added_tokens: added,
    normalizer: { type: "Sequence", normalizers: layout.normalizers(precompiled, settings) },
    pre_tokenizer: { type: "Sequence", pretokenizers: [...punctuation, metaspace] },
    post_processor: null,
    model:
      algorithm === ALGORITHMS.unigram
        ? { type: "Unigram", unk_id: ids.get(unknown), vocab }
        : {
            type: "BPE",
            unk_token: unknown,
            fuse_unk: true,
            vocab: Object.fromEntries(ids),
            merges: mergesOf(vocab, ids),
          },
  };
}

export const readDeberta = read.bind(undefined, DEBERTA);
export const readXlmRoberta = read.bind(undefined, XLM_ROBERTA);
export const readCamembert = read.bind(undefined, CAMEMBERT);
