import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { load } from "../../src/api/load.ts";
import { openBackend } from "../../src/engine/open-backend.ts";
import { ModelFileError } from "../../src/errors.ts";
import { archiveOf, decodeModel, MODEL_FILE } from "../../src/models/model-file.ts";
import { isModelFile } from "../../src/models/read-model.ts";
import { decodeArchive, encodeArchive } from "../../src/weights/safetensors.ts";
import { bytesOf, corpus, scratch, trainTiny } from "../training/tiny.ts";

const encode = (archive, kind = MODEL_FILE) => Buffer.concat([...encodeArchive(archive, kind)]);
let file: Buffer;
let headerEnd: number;
beforeAll(async () => {
  file = await bytesOf((await trainTiny({ settings: { hidden: 4, wordSize: 4 } }, corpus.slice(0, 4))).model);
  headerEnd = 8 + file.readUInt32LE(0);
});

/** The file with a change, and a checksum that agrees with it. */
function rewritten(change, kind?, bytes = file) {
  const { metadata, tensors } = decodeArchive(bytes, "file", MODEL_FILE);
  const { format: _format, version: _version, ...own } = metadata;
  change(own, tensors);
  return encode({ metadata: own, tensors }, kind);
}

function withHeader(header, data = Buffer.alloc(0)) {
  const json = Buffer.from(JSON.stringify(header));
  const length = Buffer.alloc(8);
  length.writeUInt32LE(json.length);
  return Buffer.concat([length, json, data]);
}

test("a model loads from a path, a buffer or unaligned bytes, and saves as the same file", async () => {
  const unaligned = new Uint8Array([0, ...file]).subarray(1);
  for (const source of [scratch("m.laminer", file), new Uint8Array(file).buffer, unaligned]) {
    expect((await bytesOf(await load(source))).equals(file)).toBe(true);
  }
});

test("a changed file is refused or, where only padding changed, is the same model", async () => {
  const backend = await openBackend({ threads: 1 });
  const place = fc.noBias(fc.oneof(fc.nat(headerEnd), fc.nat(file.length - 1)));
  const inserted = fc.oneof(
    fc.uint8Array({ maxLength: 3 }),
    fc.constantFrom(...' 09-"{]').map((c) => Buffer.from(c)),
  );
  const removed = fc.oneof(fc.constant(undefined), fc.nat(4));
  await fc.assert(
    fc.asyncProperty(place, inserted, removed, async (at, bytes, count = bytes.length) => {
      const mutant = Buffer.concat([file.subarray(0, at), bytes, file.subarray(at + count)]);
      try {
        return encode(archiveOf(await decodeModel(mutant, "m.laminer", backend))).equals(file);
      } catch (error) {
        return error instanceof ModelFileError && error.message.startsWith("m.laminer: ");
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("a file cut short anywhere is called truncated", async () => {
  for (const length of [0, 1, 8, 9, headerEnd - 1, headerEnd, headerEnd + 1, file.length - 1]) {
    await expect(load(file.subarray(0, length))).rejects.toThrow(`truncated, and ends after ${length} bytes`);
  }
});

const tensor = { dtype: "U8", shape: [4], data_offsets: [0, 4] };
const ours = { format: "laminer", version: "1" };

test.each([
  ["a web page", () => Buffer.from("<!doctype html><title>404</title>"), "not a Laminer model"],
  ["a gzipped model", () => gzipSync(file), "not a Laminer model"],
  [
    "other safetensors",
    () => withHeader({ __metadata__: { format: "pt" }, a: tensor }, Buffer.alloc(4)),
    "not a Laminer model",
  ],
  ["a checkpoint", () => rewritten(() => {}, { format: "laminer-checkpoint", version: 1 }), "not a Laminer model"],
  ["a newer file", () => rewritten(() => {}, { ...MODEL_FILE, version: 99 }), /version 99.*Upgrade Laminer/],
  ["a new architecture", () => rewritten((own) => Object.assign(own, { architecture: '"new"' })), /"new".*Upgrade/],
  [
    "a new setting",
    () => rewritten((own) => Object.assign(own, { settings: own.settings.replace("{", '{"wings":2,') })),
    /"wings".*Upgrade/,
  ],
  ["a changed weight", () => Buffer.from(file).fill(7, headerEnd, headerEnd + 1), "checksum does not match"],
  ["two files in one", () => Buffer.concat([file, file]), "belong to no tensor"],
  ["shared bytes", () => withHeader({ __metadata__: ours, a: tensor, b: tensor }, Buffer.alloc(4)), "tensors overlap"],
  ["labels without weights", () => rewritten((own) => Object.assign(own, { labels: '["A"]' })), "missing or misshapen"],
  [
    "hashes out of order",
    () => rewritten((_, tensors) => tensors.get("forms.hashes").values.fill(255, 0, 6), undefined, Buffer.from(file)),
    "forms.hashes is missing or misshapen",
  ],
  ["no settings", () => rewritten((own) => Object.assign(own, { settings: "{" })), "description is not valid"],
])("%s is refused with the reason", async (_, bytes, reason) => {
  const loading = load(scratch("m.laminer", bytes()));
  await expect(loading).rejects.toThrow(ModelFileError);
  await expect(loading).rejects.toThrow(reason);
});

test.each([
  ["span", "tokenizer", '"version":1', '"version":2', "tokenizer.version"],
  ["span", "tokenizer", "{", '{"folds":true,', "folds"],
  ["span", "settings", /"maxLength":\d+/, '"maxLength":500', "maxLength"],
  ["mgner", "settings", '"attention"', '"gated"', "context"],
  ["span-contextual", "languageModels", "{", '{"lora":1,', "lora"],
  ["span-contextual", "languageModels", '"shape":', '"pooling":"first","shape":', "pooling"],
  ["span-contextual", "languageModels", '"heads":', '"experts":8,"heads":', "experts"],
  ["span-contextual", "languageModels", '"highways":', '"skips":false,"highways":', "skips"],
  ["span-contextual", "languageModels", '"delimiter":', '"tied":true,"delimiter":', "tied"],
])("a newer %s, with %s where %s is %s, gets a message to upgrade", async (name, key, known, newer, named) => {
  const older = readFileSync(`test/fixtures/version-1/${name}.laminer`);
  const bytes = rewritten((own) => Object.assign(own, { [key]: own[key].replace(known, newer) }), undefined, older);
  await expect(load(bytes)).rejects.toThrow(`"${named}" is from a newer Laminer. Upgrade`);
});

test("no tensor can be missing in silence", async () => {
  for (const name of decodeArchive(file, "file", MODEL_FILE).tensors.keys()) {
    await expect(load(rewritten((_, tensors) => tensors.delete(name)))).rejects.toThrow(`${name} is missing`);
  }
});

test("a path that is no file is refused with the reason", async () => {
  const absent = scratch("absent.laminer");
  await expect(load(absent)).rejects.toThrow(/absent\.laminer: cannot read the model: there is no such file/);
  await expect(load(dirname(absent))).rejects.toThrow(/no config.json or gliner_config.json.* Give a .laminer file/);
});

test("a model is known by its name or its first bytes", async () => {
  const paths = [scratch("M.LAMINER", ""), scratch("model.bin", file), scratch("a.json", '        {"text": ""}'), "-"];
  expect(await Promise.all(paths.map(isModelFile))).toEqual([true, true, false, false]);
});
