import type { Document } from "../../text/document.ts";

const charactersAhead = 256 * 1024;
const documentsAhead = 1024;

/**
 * Gives the documents in bursts, since tagging batches only those that are at hand, and each file must be waited for.
 * A failure comes after all the documents before it.
 */
export async function* readAhead(documents: AsyncIterable<Document>): AsyncGenerator<Document> {
  const held: Document[] = [];
  let characters = 0;
  try {
    for await (const document of documents) {
      held.push(document);
      characters += document.text.length;
      if (characters < charactersAhead && held.length < documentsAhead) continue;
      characters = 0;
      yield* held.splice(0);
    }
  } catch (error) {
    yield* held;
    throw error;
  }
  yield* held;
}
