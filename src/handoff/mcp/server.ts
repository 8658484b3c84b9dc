import { existsSync } from "node:fs";
import { ProtocolError, ProtocolErrorCode, Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { name, version } from "../../../package.json";
import type { Inputs } from "../prompt/inputs";
import { Catalog, type CatalogOptions, type Key } from "./catalog";
import type { Skip } from "./offer";

const MARKDOWN = "text/markdown";

/** Serves prompts and resources on stdio until stdin closes. It has no tools, writes nothing and starts nothing. */
export function serveMcp(options: CatalogOptions, skip: Skip): void {
  for (const folder of [options.root, options.contentRoot, ...(options.skillsRoots ?? [])]) {
    if (folder !== undefined && !existsSync(folder)) skip({ reason: "not-found", message: `${folder} does not exist` });
  }
  serveStdio(() => createServer(new Catalog(options, skip)));
}

// The SDK's low-level server, because its high-level one cannot page a list.
function createServer(catalog: Catalog): Server {
  const server = new Server({ name, version }, { capabilities: { prompts: {}, resources: {} } });

  server.setRequestHandler("prompts/list", async ({ params }) => {
    const { offers, nextCursor } = await catalog.page("prompt", params?.cursor);
    const prompts = offers.map(([name, { description, inputs = [] }]) => ({
      name,
      description,
      arguments: inputs.map(({ name, required, shape }) => ({ name, required, description: shape })),
    }));
    return { prompts, nextCursor };
  });
  server.setRequestHandler("prompts/get", async ({ params }) => {
    const texts = await load(catalog, "prompt", params.name, params.arguments);
    return { messages: texts.map((text) => ({ role: "user", content: { type: "text", text } })) };
  });

  server.setRequestHandler("resources/list", async ({ params }) => {
    const { offers, nextCursor } = await catalog.page("uri", params?.cursor);
    const resources = offers.map(([uri, { title, description }]) => ({
      uri,
      name: title,
      description,
      mimeType: MARKDOWN,
    }));
    return { resources, nextCursor };
  });
  server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates: [] }));
  server.setRequestHandler("resources/read", async ({ params: { uri } }) => ({
    contents: (await load(catalog, "uri", uri)).map((text) => ({ uri, mimeType: MARKDOWN, text })),
  }));
  return server;
}

/** The SDK turns what a handler throws into the JSON-RPC error. */
async function load(catalog: Catalog, key: Key, name: string, inputs: Inputs = {}): Promise<readonly string[]> {
  const texts = await (await catalog.find(key, name))?.load(inputs);
  if (texts?.isOk()) return texts.value;
  const message = texts?.isErr() ? texts.error.message : `no such ${key === "uri" ? "resource" : "prompt"}: ${name}`;
  throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
}
