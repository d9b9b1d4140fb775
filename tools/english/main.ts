/**
 * Builds the English model. Run it again after a stop, and it goes on from the last whole work file.
 * docs/english.md describes the steps.
 */
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { Command } from "commander";
import { writeCorpus } from "../../src/index.ts";
import { HEAD_PATH } from "../../src/io/package-files.ts";
import { LONGEST_SPAN } from "../../src/text/windows.ts";
import { asProse, Corpora, FEW_NERD } from "./corpora.ts";
import { type Example, innerOnes, tagged, withoutParts } from "./example.ts";
import { openGum } from "./gum.ts";
import { madeUp, readGrammar } from "./made-up.ts";
import { PRIVATE, QUOTAS, rankedSentences, SOURCES, type Source, upTo } from "./raw-text.ts";
import { Rng, sample } from "./rng.ts";
import { byDoubt, completed, studentCorpus, withSoundInnerNames } from "./student.ts";
import { flatLessons, forTeacher, hasDescription, nestedLessons, newsLessons, taught } from "./teacher.ts";
import { WorkFolder } from "./work-folder.ts";

const TEACHER = { coverage: 0.08, dropout: 0.2, learningRate: 0.002, maxLength: 16, batch: 16, neighbourSize: 0 };
const SHAPE = { wordSize: 0, charSize: 16, affixSize: 16, hidden: 128, layers: 2, spanSize: 96, vectorWords: "all" };
const BOTH = { ...SHAPE, dropout: 0.15, wordDropout: 0.3, learningRate: 0.004, nextWordWeight: 0, threshold: 0.45 };
const DRAFT = { ...BOTH, batch: 32, maxLength: 12, neighbourSize: 0, pruning: false };
const STUDENT = { ...BOTH, batch: 48, maxLength: LONGEST_SPAN, weightDecay: 0.02, documentContext: true };
/** The draft reads this many words for each that it passes to the teacher. */
const POOL = 6.25;
/** They join GUM's dev set, which alone has too few names to choose a threshold by. */
const HELD_OUT_SENTENCES = 1500;

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

const command = new Command("npm run english --")
  .argument("<folder>", "where to keep the work files")
  .requiredOption("--data <dir>", "the folder that holds the corpora and the unlabelled text")
  .option("--python <path>", "a Python with en_core_web_lg, spacy-lookups-data, scikit-learn and Faker", "python3")
  .option("--threads <n>", "to compute on", Number, 1)
  .option("-o, --output <model>", "the file to write", here("../../models/english.laminer"))
  .parse();
type Flags = Record<"data" | "python" | "output", string> & { threads: number };
const { data, python, threads, output } = command.opts<Flags>();
const work = new WorkFolder(command.args[0], threads);
const lexicon = (...args: string[]) => execFileSync(python, [here("lexicon.py"), ...args]);
const gum = openGum(data);
const gold = gum.names("train");
const corpora = new Corpora(data, gum);
const grammar = await readGrammar(corpora, await work.file("people.json", (path) => lexicon("people", path)));

async function ranked(source: Source): Promise<Example[]> {
  const write = (path: string) => writeFileSync(path, rankedSentences(data, source).join("\n"));
  const lines = readFileSync(await work.file(`ranked/${basename(source).split(".")[0]}.txt`, write), "utf8");
  return lines.split("\n").map((text) => ({ text, spans: [] }));
}

const news = await work.examples("news-lessons", async () => {
  const texts = upTo(await ranked("open-text/news-wikinews-2004-2018.txt.gz"), 96);
  return newsLessons(corpora, await work.load("dslim/bert-base-NER"), texts);
});
const teacher = await work.model(
  "teacher",
  async () => [...(await flatLessons(corpora)), ...nestedLessons(gold, grammar), ...news].map(forTeacher),
  { init: HEAD_PATH, epochs: 4, settings: TEACHER },
);

/** The teacher's labels for what `choose` takes from each source. */
function labelled(name: string, choose: (source: Source) => Promise<Example[]>, more: Example[] = []) {
  return work.examples(name, async () => {
    const texts = [...(await Promise.all(SOURCES.map(choose))).flat(), ...more];
    const found = await taught(await work.load(teacher), corpora, texts);
    const sure = asProse(found.filter(({ isInDoubt }) => !isInDoubt)).map(({ text, spans }) => ({ text, spans }));
    return sample(sure, "taught", sure.length).filter((each) => !PRIVATE.test(each.text) && !hasDescription(each));
  });
}

const richest = async (source: Source) => upTo(await ranked(source), QUOTAS[source][0]);
const first = await labelled("first-taught", richest, await flatLessons(corpora));
const dev = [...gum.names("dev"), ...first.splice(0, HELD_OUT_SENTENCES)];
const fewNerd = (await Promise.all(FEW_NERD.map((file) => corpora.fewNerd(file)))).flat();
const flat = [...asProse(fewNerd), ...(await corpora.reDocRed())].filter(
  (each) => each.spans.length > 0 && !hasDescription(each),
);
const vectors = await work.file("vectors.bin", async (path) => {
  const all = [...gold, ...first, ...flat.map((each) => ({ ...each, annotated: "partly" as const }))];
  lexicon("vectors", path, await work.file("for-vectors.jsonl", (to) => writeCorpus(all, to)));
});
const draft = await work.model("draft", () => studentCorpus([...gold, ...first], 0.7, [], grammar), {
  vectors,
  epochs: 2,
  settings: DRAFT,
});

// The draft is quick enough to choose what else the teacher should read, and to complete the flat corpora.
const drafted = await work.load(draft);
const second = await labelled("second-taught", async (source) => {
  const unread = (await ranked(source)).slice((await richest(source)).length);
  return upTo(await byDoubt(drafted, upTo(unread, POOL * QUOTAS[source][1])), QUOTAS[source][1]);
});
const whole = await work.examples("completed", async () => {
  const seen = new Set([...first, ...dev].map(({ text }) => text));
  const unseen = flat.filter(({ text }) => !seen.has(text));
  return (await tagged(drafted, unseen)).flatMap((found, at) => completed(unseen[at], found)).map(withoutParts);
});

const sound = withSoundInnerNames([...whole, ...first, ...second]);
const once = sound.splice(0, whole.length);
const lessons = () => studentCorpus([...gold, ...gold, ...gold, ...sound], 1.15, once, grammar);
const student = await work.model("student", lessons, { vectors, dev, epochs: 3, settings: STUDENT });

// It ends on more of what is rare: inner names, and lines that give no context. A continued run stresses what the model
// gets wrong, which in the usual mix is mostly noise, so the student labels that part itself.
async function lastLessons(): Promise<Example[]> {
  const usual = await tagged(await work.load(student), studentCorpus(sample(sound, "last", 10_000), 0.8, [], grammar));
  const nested = sound.filter(({ spans }) => innerOnes(spans).length > 0);
  return [...usual, ...gold, ...sample(nested, "last", 5000), ...madeUp(grammar, "bare line", 5500, new Rng("bare"))];
}
const settings = { ...STUDENT, learningRate: 0.0004 };
const finished = await work.model("finished", lastLessons, { init: student, dev, epochs: 1, settings });
await (await work.load(finished)).save(output, { bits: 8, about: readFileSync(here("about.txt"), "utf8").trimEnd() });
