import { type Context, Hono } from "hono";
import * as z from "zod/mini";
import { messageOf } from "../../failure";
import { detectHost, listHosts } from "../host/detect";
import { parseJsonAs } from "../input/shape";
import { launch } from "../launch";
import type { LaunchFailure, LaunchOptions } from "../launch-types";
import { InputsSchema } from "../prompt/inputs";
import { renderPrompt } from "../prompt/roles";
import { readInbox, writeInbox } from "../state/inbox";
import { readLog } from "../state/log";
import { readBody } from "./body";
import { guard } from "./guards";
import type { Handler, HandlerOptions } from "./options";
import { answer, refuse, reply } from "./reply";

const DEFAULT_MAX_DRIVES = 4;
const LOOKUP = { "invalid-id": 400, "not-found": 404 };
// An object that is shared with other calls may hold these, which must not reach every request.
const OF_ONE_LAUNCH = { from: undefined, inputs: undefined, resume: undefined };

// These schemas drop every other key, so nothing else in a body reaches the library's options.
const RenderBody = z.object({ role: z.string(), prompt: z.string(), inputs: z.optional(InputsSchema) });
const LaunchBody = z.extend(RenderBody, { host: z.string().check(z.regex(/./s, "must not be empty")) });
const InboxBody = z.object({
  role: z.string(),
  task: z.string(),
  prompt: z.string(),
  skill_hint: z.nullish(z.string()),
});

export function createRoutes(token: string, given: HandlerOptions): Handler {
  const options = { ...given, ...OF_ONE_LAUNCH };
  const launchWithinBound = boundedLaunch(options.maxDrives ?? DEFAULT_MAX_DRIVES);
  const app = new Hono()
    .basePath("/api/v1/workspace")
    .post(
      "/render",
      withBody(RenderBody, async (body) =>
        answer(await renderPrompt({ ...options, ...body }), 400, { unreadable: 500, "system-error": 500 }),
      ),
    )
    .post(
      "/inbox",
      withBody(InboxBody, async ({ role, task, prompt: body, skill_hint: skillHint }) =>
        answer(await writeInbox({ ...options, role, task, body, skillHint }), 400, {
          "write-failed": 500,
          "system-error": 500,
        }),
      ),
    )
    // The request's own signal is left out on purpose: a turn outlives a client that hangs up, and is logged.
    .post(
      "/launch",
      withBody(LaunchBody, (body) => launchWithinBound({ ...options, ...body })),
    )
    .get("/hosts", async () => answer(await listHosts(options).map((hosts) => ({ hosts })), 500))
    .get("/inbox/:id", async ({ req }) => answer(await readInbox(req.param("id"), options), 500, LOOKUP))
    .get("/log/:id", async ({ req }) => answer(await readLog(req.param("id"), options), 500, LOOKUP))
    .notFound(({ req }) => refuse(404, { reason: "no-route", message: `no route ${req.method} ${req.path}` }))
    .onError((thrown) => refuse(500, { reason: "internal", message: messageOf(thrown) }));
  return async (request) => guard(request, token, options) ?? app.fetch(request);
}

function withBody<Body>(
  schema: z.ZodMiniType<Body>,
  respond: (body: Body) => Promise<Response>,
): (context: Context) => Promise<Response> {
  return async ({ req }) => {
    const read = await readBody(req.raw);
    if (read.isErr() && read.error.reason === "too-large") return refuse(413, read.error);
    const body = read.andThen((text) => parseJsonAs(schema, text));
    return body.isOk()
      ? respond(body.value)
      : refuse(400, { reason: "bad-body", message: `bad body: ${body.error.message}` });
  };
}

function boundedLaunch(maxDrives: number): (options: LaunchOptions) => Promise<Response> {
  let drives = 0;
  return async (options) => {
    const slots = await detectHost(options.host, options)
      .map(({ mode }) => (mode === "drive" ? 1 : 0))
      .unwrapOr(0);
    if (drives + slots > maxDrives) {
      return refuse(429, { reason: "busy", message: `${drives} turns are under way already` }, { "retry-after": "5" });
    }
    drives += slots;
    try {
      return await launch(options).match(
        (record) => reply(200, record),
        (failure) => reply(launchStatus(failure), failure.launch),
      );
    } finally {
      drives -= slots;
    }
  };
}

/** A failed turn is no failed request: its task is in the inbox, and the record says so. */
function launchStatus({ reason, launch: { error_kind } }: LaunchFailure): number {
  if (reason === "write-failed" || reason === "unreadable" || reason === "system-error") return 500;
  if (error_kind === "render-error") return 400;
  return reason === "timeout" ? 202 : 200;
}
