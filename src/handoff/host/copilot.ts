import { ok } from "neverthrow";
import * as z from "zod/mini";
import { type Dialect, withLeadLine } from "./driver";
import { badEnvelope, type EventOf, hostError, type Reading, readEvents } from "./envelope";

const ToolRequest = z.object({ name: z.string(), arguments: z.optional(z.unknown()) });
const EVENTS = {
  "assistant.message": z.object({
    // Set on a subagent's messages.
    agentId: z.nullish(z.string()),
    data: z.object({
      messageId: z.optional(z.string()),
      content: z.string(),
      model: z.optional(z.string()),
      toolRequests: z.optional(z.array(ToolRequest)),
    }),
  }),
  "assistant.message_delta": z.object({
    agentId: z.nullish(z.string()),
    data: z.object({ messageId: z.optional(z.string()), deltaContent: z.optional(z.string()) }),
  }),
  "model.call_finished": z.object({
    agentId: z.nullish(z.string()),
    data: z.object({ outcome: z.optional(z.string()) }),
  }),
  "session.error": z.object({ agentId: z.nullish(z.string()), data: z.object({ message: z.string() }) }),
  result: z.object({ sessionId: z.string(), exitCode: z.number() }),
};
type Event = EventOf<typeof EVENTS>;

interface Stream {
  readonly id: string | undefined;
  readonly text: string;
}

export const copilot: Dialect = {
  args: (limits, resume) => ["--output-format", "json", ...limits, ...(resume ? [`--resume=${resume}`] : [])],
  reopen: (id) => [`--resume=${id}`],
  stdin: withLeadLine,
  read: (stdout) => readEvents(stdout, EVENTS, answer),
  ending: { last: ["result"] },
  sessionGone: /no session.* (matched|found)/i,
  restricted: {
    // An empty list is ignored, so this names a tool that does not exist.
    // Without `-C`, a resumed session returns to its own folder, whose hooks were not looked for.
    args: ["--available-tools=none", "--disable-builtin-mcps", "-C", "."],
    // Each of these would have the project's code loaded without its folder being trusted.
    env: {
      COPILOT_ALLOW_ALL: undefined,
      GITHUB_COPILOT_PROMPT_MODE_EXTENSIONS: undefined,
      GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS: undefined,
      GITHUB_COPILOT_PROMPT_MODE_WORKSPACE_MCP: undefined,
    },
    hookSettings: [
      ".github/hooks",
      ".github/copilot/settings.json",
      ".github/copilot/settings.local.json",
      ".claude/settings.json",
      ".claude/settings.local.json",
    ],
  },
};

function answer(events: Event[]): Reading {
  const end = events.findLast((event) => event.type === "result");
  const own = events.filter((event) => event.type !== "result").filter(({ agentId }) => !agentId);
  const last = own.findLast((event) => event.type === "assistant.message" || event.type === "session.error");
  if (last?.type === "session.error") return hostError(last.data.message);
  if (!end) return badEnvelope("there is no result event");
  if (end.exitCode !== 0) return badEnvelope(`the result event has exit code ${end.exitCode}`);
  const messages = own.filter((event) => event.type === "assistant.message");
  return ok({
    text: lastReply(own),
    model: last?.data.model ?? null,
    usage: null,
    session_id: end.sessionId,
    cost_usd: null,
    num_turns: messages.length,
    tool_calls: messages
      .flatMap(({ data }) => data.toolRequests ?? [])
      .map(({ name, arguments: input = null }) => ({ name, input })),
  });
}

/** A message that stops at the limit on output is only streamed (1.0.102); the next one continues it. */
function lastReply(events: readonly Event[]): string {
  let reply = "";
  let parts: Stream[] = [];
  let stream: Stream | undefined;
  for (const event of events) {
    if (event.type === "assistant.message_delta") {
      const { messageId: id, deltaContent = "" } = event.data;
      stream = { id, text: (stream && stream.id === id ? stream.text : "") + deltaContent };
    } else if (event.type === "model.call_finished") {
      // A call that failed is made again from its start.
      if (stream && event.data.outcome === "success") parts.push(stream);
      stream = undefined;
    } else if (event.type === "assistant.message") {
      const earlier = parts.filter(({ id }) => id !== event.data.messageId);
      reply = earlier.map(({ text }) => text).join("") + event.data.content;
      parts = [];
      stream = undefined;
    }
  }
  return reply;
}
