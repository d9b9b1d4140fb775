/**
 * What each threshold leaves of the people, and masks of the other letters, in corpora that redaction is not scored on.
 *
 *     tsx tools/bench/redaction/threshold.ts CORPUS...
 */
import { load, readCorpus } from "../../../src/index.ts";
import { PersonalData } from "../../../src/tagging/personal-data.ts";
import { maskedRanges } from "./mask.ts";
import { percent, scoreRedaction } from "./score.ts";

const THRESHOLDS = [0.5, 0.1, 0.02, 0.005, 0.001];
/** Tweets and forum posts have many handles and links, which these corpora label unevenly. */
const HANDLE_OR_LINK = /@ ?\w|https?:|www\./;

const paths = process.argv.slice(2);
if (paths.length === 0) {
  console.error("Usage: tsx tools/bench/redaction/threshold.ts CORPUS...");
  process.exit(2);
}
const tagger = new PersonalData(await load("english", { threads: 1 }), await load("patterns"));
for (const path of paths) {
  const sentences = (await readCorpus(path, { onWarning() {} })).flatMap(({ text, spans, sentences = [] }) =>
    sentences.map((tokens) => {
      const [from, to] = [tokens[0].start, tokens[tokens.length - 1].end];
      const inside = spans.filter(({ start, end }) => from <= start && end <= to);
      const shifted = inside.map(({ start, end, label }) => ({ start: start - from, end: end - from, label }));
      return { text: text.slice(from, to), spans: shifted };
    }),
  );
  const documents = sentences.filter(({ text }) => !HANDLE_OR_LINK.test(text));
  console.log(`${path}\n  threshold  people left  other letters masked`);
  for (const threshold of THRESHOLDS) {
    const { people, otherLetters } = scoreRedaction(
      documents,
      await maskedRanges(documents, { tagger, threshold }),
    ).figures;
    const cells = [people, otherLetters].map((share) => `${percent(share).toFixed(1)}%`.padStart(11));
    console.log(`  ${String(threshold).padEnd(9)}  ${cells.join("  ")}  (${people.of} people)`);
  }
}
