import { ok } from "neverthrow";
import * as z from "zod/mini";
import { type Dialect, withLeadLine } from "./driver";
import { type Answer, badEnvelope, cutAnswer, type EventOf, hostError, type Reading, readEvents } from "./envelope";

const Block = z.object({
  type: z.string(),
  text: z.optional(z.string()),
  name: z.optional(z.string()),
  arguments: z.optional(z.unknown()),
});
const Reply = z.object({
  role: z.literal("assistant"),
  content: z.array(Block),
  model: z.optional(z.string()),
  stopReason: z.string(),
  errorMessage: z.optional(z.string()),
  usage: z.object({ input: z.number(), output: z.number(), cost: z.object({ total: z.number() }) }),
});
const Other = z.object({ role: z.string().check(z.refine((role) => role !== "assistant")) });
const EVENTS = {
  session: z.object({ id: z.string() }),
  message_end: z.object({ message: z.union([Reply, Other], "not a message in pi's form") }),
  agent_end: z.object({}),
};

export const pi: Dialect = {
  args: (limits, resume) => ["-p", "--mode", "json", ...limits, ...(resume ? ["--session", resume] : [])],
  reopen: (id) => ["--session", id],
  stdin: withLeadLine,
  read: (stdout) => readEvents(stdout, EVENTS, answer),
  // `agent_end` comes before each retry too.
  ending: { last: ["agent_end", "agent_settled"], unless: ["agent_start", "auto_retry_start", "compaction_start"] },
  sessionGone: /no session found matching|session found in different project/i,
  // The user's own extensions stay, since one may be their model provider; `--no-approve` drops the project's.
  restricted: { args: ["--no-tools", "--no-mcp", "--no-approve"] },
};

function answer(events: EventOf<typeof EVENTS>[]): Reading {
  const replies = events.flatMap((event) =>
    event.type === "message_end" && "usage" in event.message ? event.message : [],
  );
  const last = replies.at(-1);
  // pi exits with 0 after an API error.
  if (last?.stopReason === "error" || last?.stopReason === "aborted")
    return hostError(last.errorMessage ?? last.stopReason);
  if (!last || !events.some(({ type }) => type === "agent_end")) return badEnvelope("there is no finished reply");
  const total = (part: (usage: z.infer<typeof Reply>["usage"]) => number): number =>
    replies.reduce((sum, { usage }) => sum + part(usage), 0);
  const found: Answer = {
    text: last.content.flatMap(({ type, text = "" }) => (type === "text" ? text : [])).join("\n"),
    model: last.model ?? null,
    usage: { input_tokens: total(({ input }) => input), output_tokens: total(({ output }) => output) },
    session_id: events.find((event) => event.type === "session")?.id ?? null,
    cost_usd: total(({ cost }) => cost.total),
    num_turns: replies.length,
    tool_calls: replies
      .flatMap(({ content }) => content)
      .flatMap(({ type, name, arguments: input = null }) => (type === "toolCall" && name ? { name, input } : [])),
  };
  return last.stopReason === "length" ? cutAnswer(found) : ok(found);
}
