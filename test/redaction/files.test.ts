import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { combine, load, NameList, redactFiles, redactText } from "../../src/index.ts";
import { filesIn, folderOf, read, recordsIn } from "../jobs/folders.ts";
import { scratch } from "../training/tiny.ts";

const people = (...names) => new NameList(names.map((name) => [name, "PER"]));
const tagger = combine([people("Maria Lopez", "Renée Dubois"), await load("patterns")]);

async function masked(name, content, options = {}) {
  const output = scratch(name);
  await redactFiles(join(folderOf({ [name]: content }), name), output, { tagger, onWarning() {}, ...options });
  return readFileSync(output);
}

test.each([
  ["a.md", "\ufeffLopez\r\n\r\n**Maria Lopez**", "\ufeff[PER]\r\n\r\n**[PER]**"],
  [
    "a.vcf",
    "BEGIN:VCARD\r\nN:Li;Bo;;\r\nNOTE:Maria Lo\r\n pez\r\nNOTE;QUOTED-PRINTABLE:Ren=C3=\r\n=A9e Dubois\r\nX-A;CN=Al:1",
    "BEGIN:VCARD\r\nN:[PER];[PER];;\r\nNOTE:[PER]\r\n \r\nNOTE;QUOTED-PRINTABLE:[PER]\r\nX-A;CN=[PER]:1",
  ],
  ["a.log", 'INFO {"by":"Ren\\u00e9e Dubois"}', 'INFO {"by":"[PER]"}'],
  [
    "b.json",
    JSON.stringify({ body: '{"surname": "Li", "a": "Ren\\u00e9e Dubois"}', password: "x1", lat: 51.5 }),
    JSON.stringify({ body: '{"surname": "[PER]", "a": "[PER]"}', password: "[ID]", lat: "[ADDRESS]" }),
  ],
  [
    "a.csv",
    'Staff\r\n\r\n"id";Surname;dob;note\r\n1;"wu";1 2 80;"Lopez; ""Maria Lopez""\nleft"\r\n2;Li;n/a;ok',
    'Staff\r\n\r\n"id";Surname;dob;note\r\n1;"[PER]";[DATE];"[PER]; ""[PER]""\nleft"\r\n2;[PER];n/a;ok',
  ],
  ["b.csv", 'n, note, phone\n1, "a, b", 5551234\n', 'n, note, phone\n1, "a, b", [PHONE]\n'],
  ["c.csv", "Name,Bo Li\nPhone,5551234\nAge,40\n", "Name,[PER]\nPhone,[PHONE]\nAge,40\n"],
  ["export", "Staff,,\n,,\nFirst,Last,Acct #,\nsky,king,12\n", "Staff,,\n,,\nFirst,Last,Acct #,\n[PER],[PER],[ID]\n"],
  ["bars", "sep=|\nid|name\n1|Bo\n", "sep=|\nid|name\n1|[PER]\n"],
  [
    "pairs.json",
    '[{"value": "Li", "name": "surname"}, {"key": "zip", "value": 4000}, {"key": "size", "value": 4000}]',
    '[{"value": "[PER]", "name": "surname"}, {"key": "zip", "value": "[ADDRESS]"}, {"key": "size", "value": 4000}]',
  ],
  [
    "rows.json",
    '{"columns": ["x", "surname"], "data": [[NaN, "Li"], [null, "Wu"]], "b": [["dob", "x"], [80, -Infinity]]}',
    '{"columns": ["x", "surname"], "data": [[NaN, "[PER]"], [null, "[PER]"]], "b": [["dob", "x"], ["[DATE]", -Infinity]]}',
  ],
  [
    "parts.json",
    '{"dob": {"day": 3}, "a": "\\" NaN Lopez", "b": "Maria Lopez"}',
    '{"dob": {"day": "[DATE]"}, "a": "\\" NaN [PER]", "b": "[PER]"}',
  ],
  ["form.html", '<input id="dob" value="010280">', '<input id="dob" value="[DATE]">'],
  ["a.tsv", 'note\tname\n"5 inch\tBo\n', 'note\tname\n"5 inch\t[PER]\n'],
  [
    "a.json",
    '{"2": 12345678901234567890, "1": 1.10, "ts": 1700000000, "Maria Lopez": {"tel": 5551234}, "Ren\\u00e9e Dubois": ["Lopez"]}',
    '{"2": 12345678901234567890, "1": 1.10, "ts": 1700000000, "[PER]": {"tel": "[PHONE]"}, "[PER] 2": ["[PER]"]}',
  ],
  [
    "a.jsonl",
    '{"a":"Lopez"}\r\n\r\n{"product":{"name":"Maria Lopez mug"}}',
    '{"a":"[PER]"}\r\n\r\n{"product":{"name":"[PER] mug"}}',
  ],
  [
    "a.html",
    '<p title=Lopez>Ren&eacute;e <b>Du</b>bois &amp; <a href="mailto:x@example.org">I</a><!-- Maria Lopez --><a href="/maria%20lopez">',
    '<p title=[PER]>[PER]<b></b> &amp; <a href="mailto:[EMAIL]">I</a><!-- [PER] --><a href="/[PER]">',
  ],
  [
    "b.html",
    '<meta name="author" content="Bo"><script>f({surname: "Li"}, \'Ren\\u00e9e Dubois\')</script><img src="data:image/png;base64,AAAA" alt="Dubois',
    '<meta name="author" content="[PER]"><script>f({surname: "[PER]"}, \'[PER]\')</script><img src="data:[MASKED]" alt="[PER]',
  ],
  [
    "a.xml",
    '<r xmlns="http://example.org/a"><p surname="Li"><first_name>Bo</first_name><![CDATA[Maria Lopez]]></p></r>',
    '<r xmlns="http://example.org/a"><p surname="[PER]"><first_name>[PER]</first_name><![CDATA[[PER]]]></p></r>',
  ],
])("%s stays what it was", async (name, content, expected) => {
  expect(String(await masked(name, content))).toBe(expected);
});

test.each([
  ["a.csv", "a,b\nMaria Lopez,1\n", 'a,b\n"\'=<"","">",1\n'],
  ["a.html", "<p title='Lopez'>Maria Lopez", "<p title='=&#60;&#34;,&#34;&#62;'>=&#60;\",\"&#62;"],
  ["a.json", '["Maria Lopez"]', '["=<\\",\\">"]'],
])("a mask stays text in %s", async (name, content, expected) => {
  expect(String(await masked(name, content, { mask: '=<",">' }))).toBe(expected);
});

test("the encoding and the compression are kept", async () => {
  const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
  expect(await masked("a.csv", utf16("name\tx\nBo\té\n"))).toEqual(utf16("name\tx\n[PER]\té\n"));
  const latin1 = await masked("a.txt", Buffer.from("Renée Dubois à", "latin1"), { encoding: "latin1" });
  expect(latin1.toString("latin1")).toBe("[PER] à");
  expect(String(gunzipSync(await masked("a.csv.gz", gzipSync("name\nBo\n"))))).toBe("name\n[PER]\n");
});

test("a name late in a long table is masked in its first row", async () => {
  const rows = '1,"two\r\nlines"\r\n'.repeat(6000);
  expect(String(await masked("a.csv", `0,Lopez\r\n${rows}2,Maria Lopez`))).toBe(`0,[PER]\r\n${rows}2,[PER]`);
});

test("a message's encoded parts are masked, and what cannot be read is removed", async () => {
  const base64 = (text) => Buffer.from(text).toString("base64");
  const part = (headers, body) => `--b\r\n${headers.join("\r\n")}\r\n\r\n${body}\r\n`;
  const message = [
    'From: =?iso-8859-1?Q?Zo=E9_Li?= <z@example.org>\r\nSubject: =?utf-8?B?UmVuw6llIER1Ym9pcw==?=\r\nMessage-ID: <1@zoes-mac>\r\nContent-Type: multipart/mixed; boundary="b"\r\n\r\n',
    part(
      ["Content-Type: text/plain; charset=iso-8859-1", "Content-Transfer-Encoding: quoted-printable"],
      "Zo=E9 met Maria Lo=\r\npez at the caf=E9",
    ),
    part(["Content-Type: text/csv; name=maria-lopez.csv", "Content-Transfer-Encoding: base64"], base64("name\nBo\n")),
    part(["Content-Type: application/pdf; name=Lopez.pdf", "Content-Transfer-Encoding: base64"], base64("%PDF-1")),
    part(
      ["Content-Type: message/rfc822"],
      `Subject: Dubois\r\nContent-Transfer-Encoding: base64\r\n\r\n${base64("Lopez")}`,
    ),
    "--b--\r\n",
  ].join("");
  const warnings = [];
  const text = String(await masked("a.eml", message, { onWarning: (warning) => warnings.push(warning) }));
  expect(text).toMatch(/^From: "\[PER\]" <"\[EMAIL\]"@masked.invalid>\r\nSubject: \[PER\]\r\nMessage-ID: <\w+@/);
  for (const kept of [
    "[PER] met [PER] at the caf=C3=A9",
    'name="[PER].csv"',
    base64("name\n[PER]\n"),
    base64("[PER]"),
  ]) {
    expect(text).toContain(kept);
  }
  expect(text).not.toMatch(/lopez|dubois|zoe|JVBER|[^\r]\n/i);
  expect(warnings).toEqual([expect.stringMatching(/^Removed 1 attachment/)]);
});

test.each([
  ["a.pdf", "Maria", /a.pdf: this kind of file cannot be masked/],
  ["a.txt", "{\\rtf1 Maria}", /cannot be masked/],
  ["a.json", '{"a":\nMaria}', /a.json:2: this is not valid JSON/],
  ["a.jsonl", '{}\n{"a": Maria}', /a.jsonl:2: .*--skip-invalid/s],
  ["a.csv", 'a,b\n1,"Maria\n', /a.csv:2: a quotation mark/],
  ["b.txt", Buffer.from("Renée", "latin1"), /--encoding/],
])("%s is refused", (name, content, message) => expect(masked(name, content)).rejects.toThrow(message));

test("a copy replaces an earlier copy, but no other file", async () => {
  const folder = folderOf({ "a.txt": "Maria Lopez", "b.txt": "My notes", "c.txt": "[PER_1]" });
  const into = (name) => redactFiles(join(folder, "a.txt"), join(folder, name), { tagger });
  await expect(into("a.txt")).rejects.toThrow(/also an input/);
  await expect(into("b.txt")).rejects.toThrow(/--force/);
  await expect(into("d.json")).rejects.toThrow(/does not suit/);
  await into("c.txt");
  expect(read(folder, "c.txt")).toBe("[PER]");
});

describe("a folder", () => {
  const options = { tagger, recipe: "1", onWarning() {} };

  test("has its names masked, and each keeps its number", async () => {
    const input = folderOf({
      "Maria_Lopez_CV.txt": "one",
      "renee-dubois/a.md": "Renée Dubois",
      "renee-dubois/README": "two",
      "wu.csv": "surname\nWu\n",
      "a.png": "x",
    });
    const [output, warnings, states] = [scratch("out"), [], []];
    await redactFiles(input, output, { ...options, onWarning: (warning) => warnings.push(warning) });
    expect(warnings).toEqual([expect.stringMatching(/Left out 1 file.*a\.png/)]);
    writeFileSync(join(input, "MariaLopez_CV.txt"), "new");
    writeFileSync(join(input, "Maria_Lopez_CV.txt"), "changed");
    await redactFiles(input, output, {
      ...options,
      onPlan: (tasks) => states.push(...tasks.map(({ state }) => state)),
    });
    expect(states).toEqual(["new", "stale", "done", "done", "done"]);
    expect(filesIn(output)).toEqual(["[PER].csv", "[PER]/README", "[PER]/a.md", "[PER]_CV-2.txt", "[PER]_CV.txt"]);
    expect(read(output, "[PER]_CV.txt")).toBe("changed");
    expect(recordsIn(output)).not.toMatch(/maria|lopez|dubois|wu/i);
  });

  test("loses an output whose name is now masked", async () => {
    const [input, output] = [folderOf({ "bo-li/a.txt": "Bo Li" }), scratch("out")];
    await redactFiles(input, output, options);
    await redactFiles(input, output, { ...options, tagger: people("Bo Li"), recipe: "2" });
    expect(filesIn(output)).toEqual(["[PER]/a.txt"]);
    expect(recordsIn(output)).not.toContain("bo-li");
  });
});

describe("with no tagger named", () => {
  test("names, personal data and unread words are masked, and amounts are not", async () => {
    expect(await redactText("Yesterday Maria Lopez paid $5 to 山田太郎, so call +44 20 7946 0958 about α.")).toBe(
      "Yesterday [PER] paid $5 to [MASKED], so call [PHONE] about α.",
    );
    expect(await redactText("We met Иван Петров today.", { labels: ["DATE"] })).toBe("We met [MASKED] today.");
  });

  test("a column of people is masked in every row, even with no header", async () => {
    const rows = (...names) => names.map((name, row) => `${row},${name},red\n`).join("");
    const table = rows("green", "Maria Lopez", "John Smith", "little bear");
    expect(String(await masked("a.csv", table, { tagger: undefined }))).toBe(rows(...Array(4).fill("[PER]")));
  });

  test.each([
    ["| name | count |\n|--|--|\n| bright day | 4 |", "| name | count |\n|--|--|\n| [PER] | 4 |"],
    ["ask @will if he will", "ask @[ID] if he will"],
    ["see /home/bear/notes, where the password is tiger77.", "see /home/[ID]/notes, where the password is [ID]."],
    ["my password is wrong", "my password is wrong"],
    ['<img alt="Tariq Mansour"><!-- seen by Wei Jie -->', '<img alt="[PER]"><!-- seen by [PER] -->'],
    ["she went with ben", "she went with [PER]"],
    ["He left Bank of Ireland for University of Leeds.", "He left [ORG] for [ORG]."],
    ["Smith v Jones was heard in Leeds.", "[PER] v [PER] was heard in [LOC]."],
  ])("%j becomes %j", async (text, expected) => expect(await redactText(text)).toBe(expected));

  test("a text that is mostly unread is refused, but not a cell, nor with a tagger of one's own", async () => {
    const text = "Иван Петров живёт в Москве.";
    await expect(redactText(text)).rejects.toThrow(/mostly in a script.*--model/);
    await expect(masked("a.txt", text, { tagger: undefined })).rejects.toThrow(/a.txt: .*mostly in a script/);
    const table = `a,b\n${text},this is a much longer note about nothing at all\n`;
    expect(String(await masked("a.csv", table, { tagger: undefined }))).toContain("\n[MASKED].,this");
    expect(await redactText(text, { tagger: people("Иван Петров") })).toBe("[PER] живёт в Москве.");
  });
});
