import { existsSync } from "node:fs";
import { ProtocolError, ProtocolErrorCode, ResourceNotFoundError, Server } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { name, version } from "../../../package.json";
import { MIB } from "../../system/limits";
import { parseJson } from "../input/shape";
import { tooLarge } from "../input/text";
import type { Inputs } from "../prompt/inputs";
import { Catalog, type CatalogOptions, type Key, type Page } from "./catalog";
import type { Skip } from "./offer";
import { linesWithin } from "./requests";

const MARKDOWN = "text/markdown";
// The most that the SDK's clients take in a reply, which is about as long as its request.
const MAX_REQUEST_BYTES = 10 * MIB;
// The failures that a client can mend by asking otherwise; any other is a fault in a file here.
const BAD_PARAMS = ["missing-input", "unknown-input", "bad-inputs", "too-large", "not-found"];

/** Serves prompts and resources on stdio until stdin closes. It has no tools, writes nothing and starts nothing. */
export function serveMcp(options: CatalogOptions, skip: Skip): void {
  for (const folder of [options.root, options.contentRoot, ...(options.skillsRoots ?? [])]) {
    if (folder !== undefined && !existsSync(folder)) skip({ reason: "not-found", message: `${folder} does not exist` });
  }
  serveStdio(() => createServer(new Catalog(options, skip)), { transport: boundedTransport(skip) });
}

// The SDK's own limit ends the server, and answers nothing.
function boundedTransport(skip: Skip): StdioServerTransport {
  const failure = tooLarge("the request", MAX_REQUEST_BYTES);
  const requests = linesWithin(MAX_REQUEST_BYTES, (json) => {
    skip(failure);
    const id = parseJson(json ?? "").unwrapOr(undefined);
    const error = { code: ProtocolErrorCode.InvalidRequest, message: failure.message };
    const about = typeof id === "string" || typeof id === "number" ? { id } : {};
    transport.send({ jsonrpc: "2.0", ...about, error }).catch(() => {});
  });
  const transport = new StdioServerTransport(process.stdin.pipe(requests), process.stdout, {
    maxBufferSize: Number.POSITIVE_INFINITY,
  });
  // The transport pauses its input when the client has gone, and stdin would then keep the process alive.
  process.stdout.once("error", () => process.stdin.destroy());
  return transport;
}

// The SDK's low-level server, because its high-level one cannot page a list.
function createServer(catalog: Catalog): Server {
  const server = new Server({ name, version }, { capabilities: { prompts: {}, resources: {} } });

  server.setRequestHandler("prompts/list", async ({ params }) => {
    const { offers, nextCursor } = await page(catalog, "prompt", params?.cursor);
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
    const { offers, nextCursor } = await page(catalog, "uri", params?.cursor);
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
  const { reason, message } = texts?.isErr()
    ? texts.error
    : { reason: "not-found", message: `no such ${key === "uri" ? "resource" : "prompt"}: ${name}` };
  if (key === "uri" && reason === "not-found") throw new ResourceNotFoundError(name, message);
  throw new ProtocolError(ProtocolErrorCode[BAD_PARAMS.includes(reason) ? "InvalidParams" : "InternalError"], message);
}

async function page(catalog: Catalog, key: Key, cursor: string | undefined): Promise<Page> {
  const found = await catalog.page(key, cursor);
  if (!found) throw new ProtocolError(ProtocolErrorCode.InvalidParams, "the cursor is not one that this list gave");
  return found;
}
