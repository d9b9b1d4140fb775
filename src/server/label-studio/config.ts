// Reads a project's labelling config: which texts it shows, and which labels it offers for them.
import { SaxesParser } from "saxes";
import { quoted } from "../../formats/common/report.ts";
import { isObject, type JsonObject } from "../../formats/json/values.ts";
import { Refusal } from "../refusal.ts";

type Attributes = Partial<Record<string, string>>;

/** A `<Labels>` tag, with the `<Label>` tags inside it. */
export interface Control {
  name: string;
  labels: Attributes[];
  /** Where each task lists further labels of its own. */
  value?: string;
}

/** A `<Text>` tag, with the controls that label it. */
export interface TextView {
  name: string;
  /** Such as `$text`. */
  value: string;
  controls: Control[];
}

/** Each has all tasks read once more. */
const MAX_FIELDS = 100;
const VARIABLE = /\$[\w[\].]+/g;

function tagsOf(config: string): { texts: Attributes[]; controls: (Control & { toName: string })[] } {
  const { texts, controls }: ReturnType<typeof tagsOf> = { texts: [], controls: [] };
  let open: Control | undefined;
  const parser = new SaxesParser({ fragment: true, xmlns: false } as const);
  parser.on("opentag", ({ name: tag, attributes }) => {
    const { name = "", toName = "", value }: Attributes = attributes;
    if (/^text$/i.test(tag)) texts.push(attributes);
    else if (/^label$/i.test(tag)) open?.labels.push(attributes);
    else if (/^labels$/i.test(tag)) {
      controls.push({ name, toName, value, labels: [] });
      open = controls.at(-1);
    }
  });
  parser.on("closetag", ({ name }) => {
    if (/^labels$/i.test(name)) open = undefined;
  });
  try {
    parser.write(config.replace(/^\s*<\?xml[^>]*>/, "")).close();
  } catch (error) {
    throw new Refusal(400, `The labelling config is not valid XML: ${(error as Error).message}`);
  }
  return { texts, controls };
}

export function textViewsOf(config: string): TextView[] {
  const { texts, controls } = tagsOf(config);
  const fields = texts.reduce((sum, { value }) => sum + (value?.match(VARIABLE)?.length ?? 1), 0);
  if (Math.max(fields, controls.length) > MAX_FIELDS) {
    throw new Refusal(400, `The labelling config has more than ${MAX_FIELDS} text fields or <Labels> tags. Use fewer.`);
  }
  const views = texts.flatMap(({ name = "", value = "", valueType }): TextView[] => {
    const own = controls.filter(({ toName }) => toName.split(",").some((each) => each.trim() === name));
    if (own.length === 0) return [];
    if (valueType?.toLowerCase() !== "url") return [{ name, value, controls: own }];
    const remedy = "Laminer fetches nothing: import the texts themselves.";
    throw new Refusal(400, `<Text name=${quoted(name)}> takes its text from a URL. ${remedy}`);
  });
  if (views.length > 0) return views;
  throw new Refusal(400, "The labelling config has no <Labels> tag whose toName is a <Text> tag. Add both.");
}

/** The value of a variable such as `$article.parts[0]`. */
function lookUp(data: JsonObject, variable: string): unknown {
  const name = variable.slice(1);
  let value: unknown = data;
  for (const step of Object.hasOwn(data, name) ? [name] : (name.match(/\w+/g) ?? [])) {
    const holder = value as JsonObject;
    value = typeof holder === "object" && holder !== null && Object.hasOwn(holder, step) ? holder[step] : undefined;
  }
  return value;
}

/** What the view shows of a task. Undefined if a field is missing or is not text. */
export function textOf({ value }: TextView, data: JsonObject): string | undefined {
  let isWhole = true;
  const fill = (variable: string): string => {
    const field = lookUp(data, variable);
    isWhole &&= field === null || (field !== undefined && typeof field !== "object");
    return isWhole ? String(field ?? "") : "";
  };
  const isOneField = value.startsWith("$") && Object.hasOwn(data, value.slice(1));
  const text = isOneField ? fill(value) : value.replace(VARIABLE, fill);
  return isWhole ? text : undefined;
}

/** The labels that a task lists for itself. */
export function ownLabelsOf({ value }: Control, data: JsonObject): Attributes[] {
  const listed = value?.startsWith("$") ? lookUp(data, value) : undefined;
  if (!Array.isArray(listed)) return [];
  const stringsOf = (label: JsonObject) => Object.entries(label).filter(([, each]) => typeof each === "string");
  return listed.filter(isObject).map((label) => Object.fromEntries(stringsOf(label)) as Attributes);
}

/**
 * What a result calls each of the model's labels that is on offer. A `<Label>` claims those in its `predicted_values`,
 * and failing that the one that is its value or alias, first exactly and then in any case.
 */
export function labelNames(offered: readonly Attributes[], modelLabels: readonly string[]): Map<string, string> {
  const matchers: ((tag: Attributes, label: string) => boolean | undefined)[] = [
    (tag, label) => tag.predicted_values?.split(",").some((each) => each.trim() === label),
    ({ value, alias }, label) => value === label || alias === label,
    ({ value, alias }, label) => [value, alias].some((each) => each?.toLowerCase() === label.toLowerCase()),
  ];
  return new Map(
    modelLabels.flatMap((label) => {
      const tag = matchers.map((matches) => offered.find((each) => matches(each, label))).find(Boolean);
      const name = tag?.alias || tag?.value;
      return name ? [[label, name]] : [];
    }),
  );
}
