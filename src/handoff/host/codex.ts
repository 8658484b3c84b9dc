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

const EVENTS = {
  "thread.started": z.object({ thread_id: z.string() }),
  "item.completed": z.object({ item: z.looseObject({ type: z.string(), text: z.optional(z.string()) }) }),
  "turn.completed": z.object({ usage: z.nullish(Usage) }),
  "turn.failed": z.object({ error: z.object({ message: z.string() }) }),
  // Also sent for a retry that goes on to succeed.
  error: z.object({ message: z.string() }),
};
const NOT_TOOLS = new Set(["agent_message", "reasoning", "error"]);
const INCOMPLETE = "Incomplete response returned";
const WORD_JOINER = "\u2060";

// Set with `-c`: `--disable` fails on a feature that the installed version does not know.
const FEATURES_OFF = [
  ...["shell_tool", "code_mode_host", "view_image", "image_generation", "goals", "multi_agent"],
  ...["apps", "plugins", "hooks"],
];
const SETTINGS = [
  'approval_policy="never"',
  'web_search="disabled"',
  ...FEATURES_OFF.map((name) => `features.${name}=false`),
];

export const codex: Dialect = {
  args: (limits, resume) => ["exec", "--json", ...limits, ...(resume ? ["resume", resume] : []), "-"],
  reopen: (id) => ["resume", id],
  // `$name` pulls in the installed skill of that name, and only an invisible character after the sign stops it.
  stdin: (prompt) => prompt.replace(/\$(?=[\d_:-]*[A-Za-z])/g, `$&${WORD_JOINER}`),
  read: (stdout) => readEvents(stdout, EVENTS, answer),
  ending: { last: ["turn.completed", "turn.failed"] },
  // Anything else is taken for a thread's name, and an unknown name silently starts a new thread.
  sessionId: /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i,
  sessionGone: /no rollout found for thread|thread\/resume failed|session not found/i,
  restricted: { args: ["--sandbox", "read-only", ...SETTINGS.flatMap((setting) => ["-c", setting])] },
};

function answer(events: EventOf<typeof EVENTS>[]): Reading {
  const end = events.findLast(({ type }) => type !== "item.completed" && type !== "thread.started");
  if (end?.type === "error") return hostError(end.message);
  if (end?.type === "turn.completed") return ok(answerIn(events, end.usage ?? null));
  if (end?.type !== "turn.failed") return badEnvelope("there is no turn.completed event");
  const { message } = end.error;
  return message.includes(INCOMPLETE) ? cutAnswer(answerIn(events, null), message) : hostError(message);
}

function answerIn(events: EventOf<typeof EVENTS>[], usage: Answer["usage"]): Answer {
  const items = events.flatMap((event) => (event.type === "item.completed" ? event.item : []));
  const text = items.findLast(({ type }) => type === "agent_message")?.text ?? "";
  return {
    // Code that the model quotes back must run, so our invisible character goes again.
    text: text.replaceAll(`$${WORD_JOINER}`, "$"),
    model: null,
    usage,
    session_id: events.find((event) => event.type === "thread.started")?.thread_id ?? null,
    cost_usd: null,
    num_turns: null,
    tool_calls: items.flatMap(({ type, ...input }) => (NOT_TOOLS.has(type) ? [] : { name: type, input })),
  };
}
