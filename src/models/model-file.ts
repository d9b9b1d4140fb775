// The .laminer file. docs/models.md describes it.
import { z } from "zod";
import type { Backend } from "../engine/backend.ts";
import { ModelFileError } from "../errors.ts";
import { Materials, MissingMaterial } from "../store/materials.ts";
import { type Archive, type ArchiveKind, damaged, decodeArchive } from "../store/safetensors.ts";
import { habitSchema } from "../text/habit.ts";
import { ARCHITECTURE_NAMES, ARCHITECTURES } from "./architectures.ts";
import { cardSchema } from "./card.ts";
import { Model } from "./model.ts";

/**
 * A version fixes all that turns a file into spans, constants in the features and networks included. A new setting
 * needs only a schema default that behaves as before; any other change needs a new version, migrated in `decodeModel`.
 */
export const MODEL_FILE: ArchiveKind = {
  format: "laminer",
  version: 1,
  noun: "model",
  remedy: "Copy or download it again, or train it anew.",
};

const headSchema = z.object({
  architecture: z.string(),
  settings: z.record(z.string(), z.unknown()),
  labels: z.array(z.string()).min(1),
  tokenizer: habitSchema,
  facts: z.record(z.string(), z.unknown()),
  card: cardSchema,
});

export function archiveOf(model: Model): Archive {
  const { tensors, facts } = model.materials.toStock();
  const head = headSchema.parse({ ...model.description, facts });
  const metadata = Object.fromEntries(Object.entries(head).map(([key, value]) => [key, JSON.stringify(value)]));
  return { metadata, tensors };
}

/** `name` is for messages. */
export function decodeModel(bytes: Uint8Array, name: string, backend: Backend): Model {
  const { metadata, tensors } = decodeArchive(bytes, name, MODEL_FILE);
  const newer = (what: string): ModelFileError =>
    new ModelFileError(`${name}: this model has the ${what}, which is from a newer Laminer. Upgrade Laminer.`);
  try {
    const fields = Object.keys(headSchema.shape).map((key) => [key, JSON.parse(metadata[key] ?? "null")]);
    const { facts, ...head } = headSchema.parse(Object.fromEntries(fields));
    const architecture = ARCHITECTURE_NAMES.find((known) => known === head.architecture);
    if (!architecture) throw newer(`architecture ${metadata.architecture}`);
    const unknown = Object.keys(head.settings).find(
      (key) => !Object.hasOwn(ARCHITECTURES[architecture].settings.shape, key),
    );
    if (unknown !== undefined) throw newer(`setting ${JSON.stringify(unknown)}`);
    const settings = ARCHITECTURES[architecture].settings.parse(head.settings);
    return new Model({ ...head, architecture, settings }, new Materials(backend, { tensors, facts }));
  } catch (error) {
    if (error instanceof MissingMaterial) throw damaged(name, MODEL_FILE, `${error.message} is missing or misshapen`);
    if (error instanceof z.ZodError || error instanceof SyntaxError) {
      throw damaged(name, MODEL_FILE, "its description is not valid");
    }
    throw error;
  }
}
