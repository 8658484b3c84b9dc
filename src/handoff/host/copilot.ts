import { ok } from "neverthrow";
import * as z from "zod/mini";
import { type Driver, withLeadLine } from "./driver";
import { badEnvelope, type EventOf, hostError, type Reading, readEvents } from "./envelope";

const ToolRequest = z.object({ name: z.string(), arguments: z.optional(z.unknown()) });
const EVENTS = {
  "assistant.message": z.object({
    // Set on a subagent's messages.
    agentId: z.nullish(z.string()),
    data: z.object({
      content: z.string(),
      model: z.optional(z.string()),
      toolRequests: z.optional(z.array(ToolRequest)),
    }),
  }),
  "session.error": z.object({ agentId: z.nullish(z.string()), data: z.object({ message: z.string() }) }),
  result: z.object({ sessionId: z.string(), exitCode: z.number() }),
};

export const copilot: Driver = {
  cli: "copilot",
  args: (limits, resume) => ["--output-format", "json", ...limits, ...(resume ? [`--resume=${resume}`] : [])],
  stdin: withLeadLine,
  read: (stdout) => readEvents(stdout, EVENTS, answer),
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

function answer(events: EventOf<typeof EVENTS>[]): Reading {
  const end = events.findLast((event) => event.type === "result");
  const own = events.filter((event) => event.type !== "result").filter(({ agentId }) => !agentId);
  const last = own.at(-1);
  if (last?.type === "session.error") return hostError(last.data.message);
  if (!end) return badEnvelope("there is no result event");
  if (end.exitCode !== 0) return badEnvelope(`the result event has exit code ${end.exitCode}`);
  const messages = own.filter((event) => event.type === "assistant.message");
  return ok({
    text: last?.data.content ?? "",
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
