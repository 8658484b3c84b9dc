import { ok } from "neverthrow";
import * as z from "zod/mini";
import type { Driver } from "./driver";
import { badEnvelope, type EventOf, hostError, type Reading, readEvents, Usage } from "./envelope";

const Block = z.object({ type: z.string(), name: z.optional(z.string()), input: z.optional(z.unknown()) });
const EVENTS = {
  assistant: z.object({
    message: z.object({ model: z.nullish(z.string()), content: z.array(Block) }),
    parent_tool_use_id: z.nullish(z.string()),
  }),
  // A failed turn also says `subtype: "success"`; only `is_error` tells.
  result: z.object({
    is_error: z.boolean(),
    subtype: z.optional(z.string()),
    result: z.optional(z.string()),
    errors: z.optional(z.array(z.string())),
    session_id: z.nullish(z.string()),
    usage: z.nullish(Usage),
    total_cost_usd: z.nullish(z.number()),
    num_turns: z.nullish(z.number()),
  }),
};

export const claudeCode: Driver = {
  cli: "claude",
  args: (limits, resume) => [
    ...["-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"],
    ...limits,
    ...(resume ? ["--resume", resume] : []),
  ],
  // `client_composed` (2.1.248 and later) stops `@path` and `/command`; the variable stops `@path` before that too.
  env: { CLAUDE_CODE_DISABLE_ATTACHMENTS: "1" },
  stdin: (content) =>
    `${JSON.stringify({ type: "user", message: { role: "user", content }, client_composed: true })}\n`,
  read: (stdout) => readEvents(stdout, EVENTS, answer),
  sessionGone: /no conversation found with session|does not match any session/i,
  restricted: { args: ["--tools", "", "--strict-mcp-config", "--setting-sources", "user"] },
};

function answer(events: EventOf<typeof EVENTS>[]): Reading {
  const end = events.findLast((event) => event.type === "result");
  if (!end) return badEnvelope("there is no result event");
  if (end.is_error) return hostError(end.result || end.errors?.join("; ") || end.subtype || "no reason given");
  if (end.result === undefined) return badEnvelope("the result event has no result");
  const messages = events.filter((event) => event.type === "assistant");
  return ok({
    text: end.result,
    model: messages.findLast((event) => !event.parent_tool_use_id)?.message.model ?? null,
    usage: end.usage ?? null,
    session_id: end.session_id ?? null,
    cost_usd: end.total_cost_usd ?? null,
    num_turns: end.num_turns ?? null,
    tool_calls: messages
      .flatMap(({ message }) => message.content)
      .flatMap(({ type, name, input = null }) => (type === "tool_use" && name ? { name, input } : [])),
  });
}
