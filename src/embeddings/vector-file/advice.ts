export const EXPECTED =
  "Give word vectors as a word2vec (text or binary), GloVe or fastText .vec file, gzipped or not.";
export const DOWNLOAD_AGAIN = "Was it cut short? Download or export it again.";
