import { ok } from "neverthrow";
import * as z from "zod/mini";
import type { Dialect } from "./driver";
import {
  type Answer,
  badEnvelope,
  cutAnswer,
  type EventOf,
  hostError,
  type Reading,
  readEvents,
  Usage,
} from "./envelope";

const Block = z.object({
  type: z.string(),
  text: z.optional(z.string()),
  name: z.optional(z.string()),
  input: z.optional(z.unknown()),
});
const EVENTS = {
  assistant: z.object({
    message: z.object({
      id: z.optional(z.string()),
      model: z.nullish(z.string()),
      stop_reason: z.nullish(z.string()),
      content: z.array(Block),
    }),
    parent_tool_use_id: z.nullish(z.string()),
  }),
  user: z.object({
    message: z.optional(z.object({ content: z.optional(z.union([z.string(), z.array(Block)])) })),
    parent_tool_use_id: z.nullish(z.string()),
  }),
  // A failed turn also says `subtype: "success"`; only `is_error` tells.
  result: z.object({
    is_error: z.boolean(),
    subtype: z.optional(z.string()),
    stop_reason: z.nullish(z.string()),
    result: z.optional(z.string()),
    errors: z.optional(z.array(z.string())),
    session_id: z.nullish(z.string()),
    usage: z.nullish(Usage),
    total_cost_usd: z.nullish(z.number()),
    num_turns: z.nullish(z.number()),
  }),
};
type Event = EventOf<typeof EVENTS>;

// The model named on a message that Claude Code wrote itself, such as an API error.
const SYNTHETIC = "<synthetic>";
const ASKS_TO_CONTINUE = /^Output token limit hit/;
const GAVE_UP_CONTINUING = /exceeded the \d+ output token maximum/;

export const claudeCode: Dialect = {
  args: (limits, resume) => [
    ...["-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"],
    ...limits,
    ...(resume ? ["--resume", resume] : []),
  ],
  reopen: (id) => ["--resume", id],
  // `client_composed` (2.1.248 and later) stops `@path` and `/command`; the variable stops `@path` before that too.
  env: { CLAUDE_CODE_DISABLE_ATTACHMENTS: "1" },
  stdin: (content) =>
    `${JSON.stringify({ type: "user", message: { role: "user", content }, client_composed: true })}\n`,
  read: (stdout) => readEvents(stdout, EVENTS, answer),
  ending: { last: ["result"], unless: ["assistant", "user"] },
  sessionGone: /no conversation found with session|does not match any session/i,
  restricted: { args: ["--tools", "", "--strict-mcp-config", "--setting-sources", "user"] },
};

function answer(events: Event[]): Reading {
  const end = events.findLast((event) => event.type === "result");
  if (!end) return badEnvelope("there is no result event");
  const isCut = end.is_error ? GAVE_UP_CONTINUING.test(end.result ?? "") : end.stop_reason === "max_tokens";
  if (end.is_error && !isCut)
    return hostError(end.result || end.errors?.join("; ") || end.subtype || "no reason given");
  if (end.result === undefined) return badEnvelope("the result event has no result");
  const { earlier, blocks } = lastReply(events.slice(0, events.lastIndexOf(end)));
  const messages = events.filter((event) => event.type === "assistant");
  const own = messages.filter(({ parent_tool_use_id, message }) => !parent_tool_use_id && message.model !== SYNTHETIC);
  const found: Answer = {
    // `result` holds only the last block of the last part.
    text: earlier + (end.is_error || blocks.at(-1) === end.result ? blocks.join("\n") : end.result),
    model: own.at(-1)?.message.model ?? null,
    usage: end.usage ?? null,
    session_id: end.session_id ?? null,
    cost_usd: end.total_cost_usd ?? null,
    num_turns: end.num_turns ?? null,
    tool_calls: messages
      .flatMap(({ message }) => message.content)
      .flatMap(({ type, name, input = null }) => (type === "tool_use" && name ? { name, input } : [])),
  };
  return isCut ? cutAnswer(found, end.is_error ? end.result : undefined) : ok(found);
}

/** The text blocks of the last message, and the text of the cut messages that it continues. */
function lastReply(events: readonly Event[]): { readonly earlier: string; readonly blocks: readonly string[] } {
  let earlier = "";
  let blocks: string[] = [];
  let messageId: string | undefined;
  let goesOn = false;
  for (const event of events) {
    if (event.type === "result" || event.parent_tool_use_id) continue;
    if (event.type === "user") {
      goesOn ||= ASKS_TO_CONTINUE.test(textsOf(event.message?.content ?? [])[0] ?? "");
      messageId = undefined;
    } else if (event.message.model !== SYNTHETIC) {
      const { id, content, stop_reason } = event.message;
      // Each block of a message is an event of its own.
      if (id === undefined || id !== messageId) {
        earlier = goesOn ? earlier + blocks.join("\n") : "";
        blocks = [];
      }
      for (const text of textsOf(content)) blocks.push(text);
      messageId = id;
      goesOn = stop_reason === "max_tokens";
    }
  }
  return { earlier, blocks };
}

function textsOf(content: string | readonly z.infer<typeof Block>[]): string[] {
  return typeof content === "string"
    ? [content]
    : content.flatMap(({ type, text }) => (type === "text" && text ? text : []));
}
