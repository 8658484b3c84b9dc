// A scripted model on loopback.
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { anthropic, google, openaiChat, openaiResponses, type Reply } from "./dialects";

export type Step = Reply | { readonly refusal: string };

export interface Model {
  readonly url: string;
  /** The body of every request so far. */
  readonly heard: string[];
  /** One step is used up by each request, but for the last, which repeats. */
  script: Step[];
}

const DIALECTS = [
  [/\/v1\/messages(\?|$)/, anthropic],
  [/\/responses$/, openaiResponses],
  [/\/chat\/completions$/, openaiChat],
  [/:streamGenerateContent/, google],
] as const;

export async function startModel(script: readonly Step[]): Promise<Model> {
  const server = createServer(async (request, response) => {
    const body = await text(request);
    model.heard.push(body);
    const dialect = DIALECTS.find(([route]) => route.test(request.url ?? ""))?.[1];
    const step = dialect && (model.script.length > 1 ? model.script.shift() : model.script[0]);
    if (!dialect || !step) return refuse(response, 404, "no such route");
    if ("refusal" in step) return refuse(response, 400, step.refusal);
    response.setHeader("content-type", "text/event-stream");
    for (const event of dialect(step, JSON.parse(body).model)) {
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end(dialect === openaiChat ? "data: [DONE]\n\n" : "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const model: Model = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    heard: [],
    script: [...script],
  };
  return model;
}

function refuse(response: ServerResponse, code: number, message: string): void {
  response.writeHead(code, { "content-type": "application/json" });
  response.end(JSON.stringify({ type: "error", error: { type: "invalid_request_error", code, message } }));
}
