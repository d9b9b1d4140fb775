import { describe, expect, test } from "vitest";
import { read, wordsOf, write } from "./helpers.ts";

/** Rows divided by ` / `. */
const rows = (text) =>
  `${text
    .split("/")
    .map((row) => row.trim())
    .join("\n")}\n`;
const conll = (text, options) => read("a.conll", rows(text), options);

describe("conll", () => {
  test.each([
    ["IOB1", "I-PER I-PER B-PER O I-LOC"],
    ["IOB2", "B-PER I-PER B-PER O B-LOC"],
    ["BIOES", "B-PER E-PER S-PER O S-LOC"],
    ["BILOU", "B-PER L-PER U-PER O U-LOC"],
  ])("reads and writes %s", async (scheme, tags) => {
    const text = "Ann Lee Bob in Rome"
      .split(" ")
      .map((word, at) => `${word}\t${tags.split(" ")[at]}\n`)
      .join("");
    const { documents, entities } = await read("a.txt", text);
    expect(entities).toEqual(["PER:Ann Lee", "PER:Bob", "LOC:Rome"]);
    expect((await write(documents, { to: "conll", scheme: scheme.toLowerCase() })).text).toBe(`${text}\n`);
  });

  test.each([
    ["bare labels", "Ann PER / Lee PER / left O", ["PER:Ann Lee"]],
    ["lower-case marks", "Ann b-per / Lee i-per / left o", ["per:Ann Lee"]],
    ["marks with no label", "flu B / virus I / spread O", ["ENTITY:flu virus"]],
    ["the tag first", "B-PER Ann / I-PER Lee / O left", ["PER:Ann Lee"]],
    ["the paper's space between tags", "US\tB-ORG U-GPE / Court\tL-ORG", ["ORG:US Court", "GPE:US"]],
    ["a header", "Token\tPOS\tLabel / Ann\tNNP\tB-PER / left\tVBD\tO", ["PER:Ann"]],
    ["a title above a header", "My best data / word\ttag / Ann\tB-PER / left\tO", ["PER:Ann"]],
    ["a spreadsheet's quotes", '""""\tB-X / "1,5"\tI-X / "\tI-X / "a"\tI-X', ['X:" 1,5 " "a"']],
    ["tabs and spaces mixed", "Ann\tB-PER / Lee   I-PER / left\t\tO", ["PER:Ann Lee"]],
    ["a chunk column", "Ann NNP I-NP I-PER / left VBD I-VP O", ["PER:Ann"]],
    ["chunks as the only tags", "Ann NNP B-NP / left VBD B-VP", ["NP:Ann", "VP:left"]],
    ["# as a comment and a token", "# text = # 1 / # B-X / 1 I-X / # O", ["X:# 1"]],
    ["a comment as wide as a row", "# note / Ann B-PER / left O", ["PER:Ann"]],
  ])("reads %s", async (_, text, entities) => {
    expect(await conll(text)).toMatchObject({ entities, warnings: [] });
  });

  test("passes over a title, aloud", async () => {
    const { documents, warnings } = await read("a.tsv", "My report\t\t\n\t\t\n1\tAnn\tB-PER\n2\tleft\tO\n");
    expect([documents.map(({ text }) => text), warnings]).toEqual([["Ann left"], [expect.stringContaining("a title")]]);
  });

  test("a number with a decimal comma does not make the file three-line", async () => {
    expect((await read("a.txt", rows("Ann B-PER / 1,2 O"))).entities).toEqual(["PER:Ann"]);
  });

  test("finds the lemma and the POS in either order", async () => {
    for (const text of ["Dogs dog NNS O / bark bark VBP O", "Dogs NNS dog O / bark VBP bark O"]) {
      expect((await conll(text)).documents[0].sentences[0][0]).toEqual({ start: 0, end: 4, lemma: "dog", pos: "NNS" });
    }
  });

  test("groups sentences only after a document mark", async () => {
    const { documents } = await conll("a O // b O // -DOCSTART- -X- O O // c O // d O / # newdoc id = x / e O");
    expect(documents.map(({ id, text }) => [id, text])).toEqual([
      [undefined, "a"],
      [undefined, "b"],
      [undefined, "c d"],
      ["x", "e"],
    ]);
  });

  test("reads tokens with no tags as not annotated", async () => {
    const { documents } = await conll("Ann / left // Bob");
    expect(documents).toMatchObject([
      { text: "Ann left", annotated: false },
      { text: "Bob", annotated: false },
    ]);
  });

  test("takes gold or predicted tags by --columns, and warns if neither is chosen", async () => {
    const text = "Ann B-PER B-PER / met O O / Bob B-PER B-PER / Lee I-PER O";
    expect((await conll(text, { columns: ["word", "tag", "_"] })).entities).toEqual(["PER:Ann", "PER:Bob Lee"]);
    expect((await conll(text, { columns: ["word", "_", "tag"] })).entities).toEqual(["PER:Ann", "PER:Bob"]);
    expect((await conll(text)).warnings[0]).toContain("--columns word,tag,_");
    await expect(conll(text, { columns: ["word", "gold"] })).rejects.toThrow(/does not know "gold"/);
  });

  test("names numbered tags by --tag-names, and asks for them", async () => {
    const text = "Ann 1 / Lee 2 / left 0 / early 0";
    expect((await conll(text, { tagNames: ["O", "B-PER", "I-PER"] })).entities).toEqual(["PER:Ann Lee"]);
    await expect(conll(text)).rejects.toThrow(/a.conll:1: .*--tag-names/);
  });

  test.each([
    ["Ann B-PER / left O // Bob BPER / left O", /a.conll:4: "BPER" is not a tag/],
    ["Ann B-PER / left O // Bob / left O", /a.conll:4: this row has 1 column/],
  ])("refuses or skips a bad row", async (text, message) => {
    await expect(conll(text)).rejects.toThrow(message);
    const { entities, warnings } = await conll(text, { skipInvalid: true });
    expect([entities, warnings.length]).toEqual([["PER:Ann"], 1]);
  });
});

describe("three-line", () => {
  test("reads records with and without POS, spans and empty lines", async () => {
    const { documents, entities } = await read(
      "a.txt",
      "a b\nX Y\n0,2,1,2 PER|1,2 G#x\nc d\nX Y\n\n\n5 e\n0,1 N\n\nf\n",
    );
    expect(documents.map(({ text }) => text)).toEqual(["a b", "c d", "5 e", "f"]);
    expect(entities).toEqual(["PER:a b", "G#x:b", "N:5"]);
  });

  test.each([
    ["a b\n0,3 X\n", /a.data:2: span 0–3 is outside its sentence of 2 tokens/],
    ["a b\n0;1 X\n", /a.data:2: "0;1 X" is not a span/],
    ["a b\nX\n0,1 X\n", /a.data:2: expected a POS tag for each of the 2 tokens/],
  ])("refuses %j", (text, message) => expect(read("a.data", text)).rejects.toThrow(message));
});

describe("conllu", () => {
  /** Each row is `id form misc`. */
  const conllu = (text, options) =>
    read("a.conllu", rows(text).replace(/^(\d\S*) (\S+) (\S+)$/gm, `$1\t$2${"\t_".repeat(7)}\t$3`), options);

  test("closes brackets by id, in the declared order of fields, across sentences", async () => {
    const { entities } = await conllu(
      "# global.Entity = entity-GRP / 1 a Entity=(org-1 / 2 b Entity=(new%2Dtype-2 / 3 c Entity=1) // 1 d Entity=2)",
    );
    expect(entities).toEqual(["org:a b c", "new-type:b c d"]);
  });

  test("builds the text from surface tokens", async () => {
    const { documents, entities } = await conllu(
      "1-2 Ann's _ / 1 Ann NE=PER_1 / 2 's _ / 2.1 x _ / 3-4 du SpaceAfter=No / 3 de _ / 4 le NE=X_2 / 5 . _",
    );
    expect([documents[0].text, wordsOf(documents[0])]).toEqual(["Ann's du.", [["Ann", "'s", "du", "."]]]);
    expect(entities).toEqual(["PER:Ann", "X:du"]);
  });

  test("counts a mention of only an empty node", async () => {
    const { entities, warnings } = await conllu("1 a Entity=(e1-x / 1.1 y Entity=(e2-x)e1) / 2 b _");
    expect([entities, warnings]).toEqual([["x:a"], [expect.stringMatching(/1 span of zero length/)]]);
  });

  test("leaves out a discontinuous mention, once", async () => {
    const row = (id, misc) => `${id}\tw${"\t_".repeat(7)}\t${misc}\n`;
    const text = row(1, "Entity=(e1[1/2]-x)") + row(2, "_") + row(3, "Entity=(e1[2/2]-x)");
    expect(await read("a.conllu", text)).toMatchObject({
      entities: [],
      warnings: [expect.stringMatching(/1 span with a gap/)],
    });
  });

  test.each([
    ["1 a Entity=(e1-x / 2 b _", /a.conllu:1: mention "e1" is never closed/],
    ["1 a _ / 2 b Entity=e1)", /a.conllu:2: "e1\)" closes no open mention/],
    ["1 a Entity=(e1-x)|NE=Y_1", /both Entity= and NE=.*--layer/],
  ])("refuses %s", (text, message) => expect(conllu(text)).rejects.toThrow(message));

  test("chooses a layer, and takes a plain treebank as not annotated", async () => {
    expect((await conllu("1 a Entity=(e1-x)|NE=Y_1", { layer: "NE" })).entities).toEqual(["Y:a"]);
    expect((await conllu("1 a _")).documents[0].annotated).toBe(false);
  });
});

describe("csv", () => {
  test.each([",", ";", "\t", "|"])("reads a token table with %j, a title and empty rows", async (separator) => {
    const text = rows("My data,, / ,, / Sentence #,WORD,Tag / 1,Ann,B-PER / ,, / ,Lee,I-PER / 2,NA,B-ORG");
    const { documents, entities } = await read("a.csv", text.replaceAll(",", separator));
    expect([documents.length, entities]).toEqual([2, ["PER:Ann Lee", "ORG:NA"]]);
  });

  test.each([
    ["no header", "Ann,B-PER / left,O / , / Bob,B-PER", 2],
    ["a header in another language", "Wort,Klasse / Ann,B-PER / left,O // Bob,B-PER", 2],
    ["a column of documents", "doc,sent,token,ner / d,1,Ann,B-PER / d,2,Bob,B-PER", 1],
    ["token numbers", "token_id,text,label / 1,Ann,B-PER / 2,left,O / 1,Bob,B-PER", 2],
  ])("reads a token table with %s", async (_, text, count) => {
    const { documents, entities } = await read("a.csv", rows(text));
    expect([documents.length, entities]).toEqual([count, ["PER:Ann", "PER:Bob"]]);
  });

  test("reads tabs with every cell quoted", async () => {
    expect((await read("a.tsv", '"Ann"\t"B-PER"\n"left"\t"O"\n')).entities).toEqual(["PER:Ann"]);
  });

  test("refuses a token table with no column of words", () =>
    expect(read("a.csv", "sentence,pos,tag\n1,NNP,B-PER\n")).rejects.toThrow(/--columns/));

  test("refuses a stray quote that swallows rows", async () => {
    const text = 'word,tag\nAnn,B-PER\n",O\nhi,O\n",O\n';
    await expect(read("a.csv", text)).rejects.toThrow(/a.csv:3: .*""""/);
  });

  test("reads texts, and passes the other columns through", async () => {
    const { documents } = await read("a.csv", 'id,Text,n,__proto__\n007,"a,\n""b""",1.50,x\n8,c,,\n');
    expect(documents).toMatchObject([{ id: "007", text: 'a,\n"b"', annotated: false }, { place: { line: 4 } }]);
    expect(Object.entries(documents[0].fields)).toEqual([
      ["n", "1.50"],
      ["__proto__", "x"],
    ]);
  });

  test("finds the only column of words, or asks for --text-field", async () => {
    expect((await read("a.csv", "n,body\n1,Hello you\n")).documents[0].text).toBe("Hello you");
    const text = "title,body\nHi,Hello you\n";
    await expect(read("a.csv", text)).rejects.toThrow(/--text-field/);
    expect((await read("a.csv", text, { textField: "body" })).documents[0].text).toBe("Hello you");
  });

  test.each([
    ["ids that look like tags", "key,text\nS-1,One here\nS-2,Two here\n"],
    ["a count of words", "id,body,words\n1,One here,2\n2,Two here,2\n"],
  ])("reads texts beside %s", async (_, text) => {
    expect((await read("a.csv", text)).documents.map((document) => document.text)).toEqual(["One here", "Two here"]);
  });

  test("does not take a row of data for the header", () =>
    expect(read("a.csv", "kind,body\nmail,One here\ntext,Two here\n")).rejects.toThrow(/a.csv:1: .*--text-field/));

  test("never cuts a text short at an unquoted separator", async () => {
    await expect(read("a.csv", "id,text\n1,Hello\n2,Hello, you\n")).rejects.toThrow(/a.csv:3: this row has 3 cell/);
  });
});
