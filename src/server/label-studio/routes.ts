// An ML backend for Label Studio, after ml/api_connector.py and ml/models.py in its source. It keeps no state.
import { z } from "zod";
import { printable, quoted } from "../../formats/common/report.ts";
import { roundScore } from "../../formats/json/fields.ts";
import { isObject, type JsonObject } from "../../formats/json/values.ts";
import type { Span } from "../../text/document.ts";
import { mapOffsets } from "../../text/offsets.ts";
import { distinctSpans } from "../../text/spans.ts";
import { checked, listOf, parseJson } from "../json-body.ts";
import { pacer } from "../pace.ts";
import { type Log, Refusal } from "../refusal.ts";
import { type Answer, type App, type Handler, jsonResponse, route, type Service } from "../service.ts";
import type { ServedModel } from "../tagging/served-model.ts";
import { type Control, labelNames, ownLabelsOf, type TextView, textOf, textViewsOf } from "./config.ts";

const configSchema = z.string().max(500_000);
const setupSchema = z.object({ schema: configSchema });
const predictSchema = z.object({
  label_config: configSchema,
  tasks: listOf(z.object({ id: z.unknown().optional(), data: z.custom<JsonObject>(isObject, "expected an object") })),
});

/** Label Studio asks again for a task's predictions only if this has changed. */
const versionOf = ({ name, version }: ServedModel): string => `${name}-${version}`;

/** The default model is at the root, and each is under /label-studio/NAME, since `/predict` can name none. */
export function addLabelStudioApi(app: App, service: Service): void {
  const { models, guarded, limited } = service;
  const log = withoutRepeats(service.log);
  const forModel = (handlerOf: (model: ServedModel) => Handler): Handler => {
    const handlers = new Map(models.map((model) => [model.name, handlerOf(model)]));
    return (context) => {
      const name = context.req.param("model") ?? models[0].name;
      const handler = handlers.get(name);
      if (handler) return handler(context);
      throw new Refusal(404, `There is no model ${quoted(name)}. There are: ${[...handlers.keys()].join(", ")}.`);
    };
  };
  const posts = {
    setup: forModel((model) => guarded(setup(model, log))),
    predict: forModel((model) => guarded(predict(model, service))),
    webhook: forModel(() => limited(webhook)),
  };
  for (const root of ["", "/label-studio/:model"]) {
    for (const [name, handler] of Object.entries(posts)) route(app, ["POST"], `${root}/${name}`, handler);
  }
  route(
    app,
    ["GET"],
    "/label-studio/:model/health",
    forModel(() => service.health),
  );
}

/** Label Studio calls `/setup` before every prediction. */
function withoutRepeats(log: Log): Log {
  let last: string | undefined;
  return (line) => {
    if (line !== last) log(line);
    last = line;
  };
}

/** The views that the model has something for, and the model's labels that no control offers. */
function usableViews(config: string, { name, labels }: ServedModel): { views: TextView[]; leftOut: string[] } {
  const offers = (control: Control): string[] =>
    control.value ? labels : [...labelNames(control.labels, labels).keys()];
  const views = textViewsOf(config).filter(({ controls }) => controls.some((control) => offers(control).length > 0));
  const offered = new Set(views.flatMap(({ controls }) => controls.flatMap(offers)));
  if (offered.size > 0) return { views, leftOut: labels.filter((label) => !offered.has(label)) };
  const remedy = `Use those, or name them as in <Label value="…" predicted_values=${quoted(labels[0])}/>.`;
  throw new Refusal(400, `The labelling config has none of the labels of ${name}: ${labels.join(", ")}. ${remedy}`);
}

function setup(model: ServedModel, log: Log): Answer {
  return async (context, { body }) => {
    const { schema } = checked(parseJson(body), setupSchema);
    try {
      const { leftOut } = usableViews(schema, model);
      const notice = `a Label Studio project has no label for ${leftOut.join(", ")}, so ${model.name} leaves those out`;
      if (leftOut.length > 0) log(`note: ${printable(notice)}.`);
      return context.json({ model_version: versionOf(model) });
    } catch (error) {
      // Label Studio shows only the status, and sends its user to our log. A config holds no task's text.
      if (error instanceof Refusal) log(`warning: refused a Label Studio project. ${printable(error.message)}`);
      throw error;
    }
  };
}

function predict(model: ServedModel, { tag }: Service): Answer {
  return async (_, { body, signal }) => {
    const { label_config, tasks } = checked(parseJson(body), predictSchema);
    const { views } = usableViews(label_config, model);
    const pace = pacer(signal);
    const predictions = tasks.map(() => ({ regions: [] as string[], total: 0 }));

    for (const view of views) {
      const documents = tasks.map(({ data }, index) => {
        const text = textOf(view, data);
        if (text !== undefined) return { text, spans: [] };
        throw new Refusal(400, `tasks[${index}].data has no text for ${quoted(view.value)}. Give it that field.`);
      });
      const found = await tag(model, documents, signal);
      const shared = view.controls.map(({ labels }) => labelNames(labels, model.labels));
      for (const [index, prediction] of predictions.entries()) {
        const names = view.controls.map((control, at) => {
          const own = ownLabelsOf(control, tasks[index].data);
          return own.length > 0 ? labelNames([...control.labels, ...own], model.labels) : shared[at];
        });
        for (const region of regionsOf(view, names, documents[index].text, found[index])) {
          prediction.regions.push(JSON.stringify({ id: `laminer-${prediction.regions.length + 1}`, ...region }));
          prediction.total += region.score;
          await pace(1);
        }
        await pace(1);
      }
    }
    const results = predictions.map(({ regions, total }) => {
      const score = regions.length > 0 ? roundScore(total / regions.length) : undefined;
      return `${JSON.stringify({ model_version: versionOf(model), score }).slice(0, -1)},"result":[${regions.join()}]}`;
    });
    return jsonResponse(`{"results":[${results.join()}]}`);
  };
}

/** `names[i]` has what the view's control `i` calls the model's labels. A span goes to the first that offers its own. */
function* regionsOf(view: TextView, names: readonly Map<string, string>[], text: string, spans: readonly Span[]) {
  const { fromUtf16 } = mapOffsets(text);
  const named = spans.flatMap((span) => {
    const control = names.findIndex((each) => each.has(span.label));
    return control < 0 ? [] : { ...span, label: names[control].get(span.label) as string, control };
  });
  for (const { start, end, label, score, control } of distinctSpans(named)) {
    yield {
      from_name: view.controls[control].name,
      to_name: view.name,
      type: "labels",
      value: { start: fromUtf16(start), end: fromUtf16(end), text: text.slice(start, end), labels: [label] },
      score: roundScore(score) ?? 1,
    };
  }
}

/** Label Studio reports every change in a project here, with no password, and logs an error if nobody listens. */
const webhook: Answer = async (context, { body }) => {
  const event = parseJson(body);
  if (!isObject(event) || event.action !== "START_TRAINING") return context.json({});
  throw new Refusal(409, "This server does not train. Export the project as JSON, and give it to `laminer train`.");
};
