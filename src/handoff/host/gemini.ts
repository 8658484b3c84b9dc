import { ok } from "neverthrow";
import * as z from "zod/mini";
import { MIB } from "../../system/limits";
import { type Dialect, withLeadLine } from "./driver";
import { badEnvelope, type EventOf, hostError, type Reading, readEvents, Usage } from "./envelope";

const Stats = z.extend(Usage, { models: z.optional(z.record(z.string(), Usage)) });
const EVENTS = {
  init: z.object({ session_id: z.string() }),
  message: z.object({ role: z.string(), content: z.string() }),
  tool_use: z.object({ tool_name: z.string(), parameters: z.optional(z.unknown()) }),
  error: z.object({ message: z.string() }),
  result: z.object({
    status: z.string(),
    error: z.optional(z.object({ message: z.string() })),
    stats: z.optional(Stats),
  }),
};

// The API is reported to refuse the empty tool list that denying everything sends, so the one tool that only
// sets the conversation's title stays.
const POLICY = `[[rule]]
toolName = "*"
decision = "deny"
priority = 998

[[rule]]
toolName = "update_topic"
decision = "allow"
priority = 999
`;

export const gemini: Dialect = {
  args: (limits, resume) => ["--output-format", "stream-json", ...limits, ...(resume ? ["--resume", resume] : [])],
  reopen: (id) => ["--resume", id],
  // Gemini attaches the file of any `@path` that has no backslash before it, even in mid-word.
  stdin: (prompt) => withLeadLine(prompt).replace(/(?<!\\)@/g, "\\@"),
  maxStdinBytes: 8 * MIB,
  read: (stdout) => readEvents(stdout, EVENTS, answer),
  ending: { last: ["result"] },
  sessionGone: /invalid session identifier|no previous sessions found/i,
  restricted: {
    // Not plan mode, which the model may leave by itself. No server is called "none".
    args: ["--allowed-mcp-server-names", "none"],
    policy: { flag: "--policy", name: "gemini-no-tools.toml", content: POLICY },
    hookSettings: [".gemini/settings.json"],
  },
};

function answer(events: EventOf<typeof EVENTS>[]): Reading {
  const end = events.findLast((event) => event.type === "result");
  if (!end) return badEnvelope("there is no result event");
  if (end.status !== "success") {
    return hostError((end.error ?? events.findLast((event) => event.type === "error"))?.message ?? end.status);
  }
  const afterTools = events.slice(events.findLastIndex(({ type }) => type === "tool_use") + 1);
  // The statistics also count a routing model. The one that answered read the most, or came last.
  const models = Object.entries(end.stats?.models ?? {}).sort(([, a], [, b]) => a.input_tokens - b.input_tokens);
  return ok({
    text: afterTools
      .map((event) => (event.type === "message" && event.role === "assistant" ? event.content : ""))
      .join(""),
    model: models.at(-1)?.[0] ?? null,
    usage: end.stats ? { input_tokens: end.stats.input_tokens, output_tokens: end.stats.output_tokens } : null,
    session_id: events.find((event) => event.type === "init")?.session_id ?? null,
    cost_usd: null,
    num_turns: null,
    tool_calls: events.flatMap((event) =>
      event.type === "tool_use" ? { name: event.tool_name, input: event.parameters ?? null } : [],
    ),
  });
}
