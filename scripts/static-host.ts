import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";

const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};
/** Not the root, so that a URL that is not relative fails. */
const PREFIX = "/some/folder/";

/** Serves a folder on loopback as the plainest of hosts would, for tests and screenshots. */
export async function hostFolder(
  folder: string,
  headers: Record<string, string> = {},
): Promise<{ url: string; requests: string[]; close: () => void }> {
  const requests: string[] = [];
  const server = createServer(async (request, response) => {
    requests.push(`${request.method} ${request.url}`);
    const { pathname } = new URL(request.url ?? "/", "http://host");
    const name = pathname.slice(PREFIX.length) || "index.html";
    const content = pathname.startsWith(PREFIX) && (await readFile(join(folder, name)).catch(() => undefined));
    for (const [header, value] of Object.entries(headers)) response.setHeader(header, value);
    if (content) response.setHeader("content-type", TYPES[extname(name)] ?? "application/octet-stream").end(content);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${PREFIX}`;
  return { url, requests, close: () => server.close().closeAllConnections() };
}
