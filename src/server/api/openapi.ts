import { createRequire } from "node:module";
import { z } from "zod";
import type { Service } from "../service.ts";
import { requestSchemas, responseSchemas } from "./schemas.ts";

type SchemaName = keyof typeof responseSchemas | keyof ReturnType<typeof requestSchemas>;

const uri = (name: string): string => `#/components/schemas/${name}`;

function json(description: string, ...names: SchemaName[]): object {
  const references = names.map((name) => ({ $ref: uri(name) }));
  const schema = names.length === 1 ? references[0] : { oneOf: references };
  return { description, content: { "application/json": { schema } } };
}

function componentSchemas(schemas: Record<string, z.ZodType>): object {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries(schemas)) registry.add(schema, { id });
  const converted = Object.entries(z.toJSONSchema(registry, { io: "input", uri }).schemas);
  return Object.fromEntries(converted.map(([name, { $schema, $id, ...schema }]) => [name, schema]));
}

/** Describes Laminer's own API. NameTag and Label Studio describe theirs. */
export function openApiDocument({ models, needsToken }: Service): object {
  const { version } = createRequire(import.meta.url)("../../../package.json");
  const tag = {
    operationId: "tag",
    summary: "Find the entities in one text or many",
    ...(needsToken && { security: [{ bearer: [] }, { basic: [] }] }),
    requestBody: { required: true, ...json("Either `text` or `texts`.", "OneText", "ManyTexts") },
    responses: {
      200: json("A document for `text`, or a list of them for `texts`.", "Document", "Documents"),
      400: json("The request is wrong.", "Error"),
      ...(needsToken && { 401: json("The token is missing or wrong.", "Error") }),
      408: json("The request ran out of time.", "Error"),
      413: json("The body is too large.", "Error"),
      500: json("The server failed on this text.", "Error"),
      503: json("The queue is full, or the server is stopping. `Retry-After` says when to try again.", "Error"),
    },
  };
  const listModels = {
    operationId: "listModels",
    summary: "List the served models",
    responses: { 200: json("The models.", "Models") },
  };
  const health = {
    operationId: "health",
    summary: "Tell whether the server can tag",
    responses: { 200: json("It can.", "Health"), 503: json("It is stopping, or no worker will start.", "Error") },
  };
  const securitySchemes = {
    bearer: { type: "http", scheme: "bearer" },
    basic: { type: "http", scheme: "basic", description: "Any user name, with the token as the password." },
  };
  return {
    openapi: "3.1.0",
    info: { title: "Laminer", version, description: "Finds named entities that nest and overlap." },
    paths: { "/v1/tag": { post: tag }, "/v1/models": { get: listModels }, "/health": { get: health } },
    components: {
      schemas: componentSchemas({ ...requestSchemas(models), ...responseSchemas }),
      ...(needsToken && { securitySchemes }),
    },
  };
}
