// The models of `laminer serve`.
import type { Span } from "../../src/text/document.ts";
import type { ModelChoice } from "./tagger.ts";
import { askForToken } from "./token.ts";

/** Kept only while the page is open. */
let token: string | undefined;

async function request<Answer>(path: string, body?: object, signal?: AbortSignal): Promise<Answer> {
  for (;;) {
    const sent = token;
    const response = await fetch(path, {
      method: body ? "POST" : "GET",
      headers: {
        ...(body && { "content-type": "application/json" }),
        ...(sent && { authorization: `Bearer ${sent}` }),
      },
      body: body && JSON.stringify(body),
      signal,
    }).catch(() => {
      throw new Error("The server does not answer. Check that it is running.");
    });
    if (response.ok) return response.json();
    if (response.status !== 401) {
      // A proxy's refusal need not be JSON.
      const answer = await response.json().catch(() => undefined);
      throw new Error(`The server answered ${response.status}: ${answer?.error?.message ?? response.statusText}`);
    }
    if (token === sent) token = await askForToken(sent !== undefined);
    if (token === undefined) throw new Error("The server needs its token.");
  }
}

export async function serverModels(): Promise<ModelChoice[]> {
  const { models } = await request<{ models: { name: string; labels: string[] }[] }>("v1/models");
  return models.map(({ name, labels }) => ({
    name,
    remote: true,
    open: async () => ({
      labels,
      tag: async (text, signal) =>
        (await request<{ spans: Span[] }>("v1/tag", { text, model: name, offsets: "utf16" }, signal)).spans,
      close() {},
    }),
  }));
}
