// What each line of a rollout is for. A type that is not named here is bookkeeping, or repeats another line.
import { MAIL_START_PATTERN } from "../../entwurf/mail";
import { type Event, modelAndUsage } from "../../format/events";
import type { Grammar } from "../../format/grammar";
import { asCount, asObject, asText, atTopLevel, type Entry } from "../../source/json";

/** What differs between rollouts. */
export interface Dialect {
  /** Whether turns are marked by `task_started` and `task_complete`, and their text is also written as events. */
  readonly hasTurnMarkers: boolean;
  readonly isSubagent: boolean;
  /** Whether a rewind is a line, and not a new rollout. */
  readonly mayRollBack: boolean;
  /** A subagent's lines before this position are its parent's history. */
  readonly ownStart: number;
}

type Role =
  | "turn-start"
  | "turn-end"
  | "abort"
  | "error"
  | "rollback"
  | "compaction"
  | "prompt"
  | "review"
  | "goal"
  | "hook"
  | "from-agent"
  /** What the model is sent in the user's name: a prompt's copy, or context. */
  | "input"
  | "reply"
  | "thinking"
  | "call"
  | "hosted-call"
  | "output"
  /** What a call really did. */
  | "command"
  | "file-change"
  | "mcp"
  | "settings"
  | "tokens";

/** A line, without its wrappers. */
export interface Part {
  readonly role: Role | undefined;
  readonly body: Entry;
}

type Roles = ReadonlyMap<unknown, Role>;

const LINES: Roles = new Map([
  ["compacted", "compaction"],
  ["inter_agent_communication", "from-agent"],
  ["turn_context", "settings"],
  ["token_usage_record", "tokens"],
]);

const RESPONSE_ITEMS: Roles = new Map([
  ["reasoning", "thinking"],
  ["function_call", "call"],
  ["custom_tool_call", "call"],
  ["local_shell_call", "call"],
  ["tool_search_call", "call"],
  ["web_search_call", "hosted-call"],
  ["image_generation_call", "hosted-call"],
  ["function_call_output", "output"],
  ["custom_tool_call_output", "output"],
  ["tool_search_output", "output"],
  ["agent_message", "from-agent"],
]);

// Names in capitals are of `item_completed`, which has taken the place of the events beside them.
const EVENTS: Roles = new Map([
  ["task_started", "turn-start"],
  ["task_complete", "turn-end"],
  ["turn_aborted", "abort"],
  ["error", "error"],
  ["thread_rolled_back", "rollback"],
  ["thread_goal_updated", "goal"],
  ["thread_settings_applied", "settings"],
  ["token_count", "tokens"],
  ["UserMessage", "prompt"],
  ["user_message", "prompt"],
  ["AgentMessage", "reply"],
  ["agent_message", "reply"],
  ["Plan", "reply"],
  ["EnteredReviewMode", "review"],
  ["entered_review_mode", "review"],
  ["HookPrompt", "hook"],
  ["CommandExecution", "command"],
  ["exec_command_end", "command"],
  ["FileChange", "file-change"],
  ["patch_apply_end", "file-change"],
  ["McpToolCall", "mcp"],
  ["mcp_tool_call_end", "mcp"],
]);

const UNUSED_LINES = String.raw`"type":\s*"(?:world_state|session_meta)"`;
// A direct call's own output says all that its `CommandExecution` does.
const UNUSED_ITEMS = String.raw`item_completed",(?:"\w+":"[^"\\]*",)*"item":\{"type":"(?:Reasoning"|CommandExecution","id":"call_)`;
const UNUSED_EVENTS = String.raw`"type":"event_msg","payload":\{"type":"(?:agent_reasoning|${UNUSED_ITEMS})`;
const WANTED_INPUTS = String.raw`${MAIL_START_PATTERN}|<subagent_notification|<user_shell_command|<codex_internal_context source=\\"user_goal`;
const COPIED_MESSAGE = String.raw`message",(?:"id":"[^"\\]*",)?"role":"(?:assistant|developer|user","content":\[\{"type":"\w+","\w+":"(?!${WANTED_INPUTS}))`;
const UNUSED_RESPONSES = String.raw`"type":"response_item","payload":\{"type":"(?:additional_tools|${COPIED_MESSAGE})`;
const FACTS = String.raw`"type":"(?:turn_context|token_usage_record|event_msg","payload":\{"type":"(?:token_count|thread_settings_applied))"`;

type Bookkeeping = Pick<Grammar, "bookkeeping" | "bookkeepingForItems">;

/** The long lines that have no role, which are most of a rollout's bytes. */
export const MARKED_BOOKKEEPING: Bookkeeping = bookkeepingOf(`${UNUSED_LINES}|${UNUSED_EVENTS}|${UNUSED_RESPONSES}`);
export const UNMARKED_BOOKKEEPING: Bookkeeping = bookkeepingOf(UNUSED_LINES);

function bookkeepingOf(unused: string): Bookkeeping {
  return { bookkeeping: atTopLevel(unused), bookkeepingForItems: atTopLevel(`${FACTS}|${unused}`) };
}

/**
 * Text is written twice. With turn markers it is taken from the events, because the response items also hold injected
 * context and compaction summaries.
 */
export function partOf(entry: Entry, hasTurnMarkers: boolean): Part {
  const isBare = entry.payload === undefined;
  const payload = isBare ? entry : asObject(entry.payload);
  if (isBare || entry.type === "response_item") {
    const isSummary = asObject(entry.metadata).compaction_output === true;
    return { role: isSummary ? undefined : roleOfResponse(payload, hasTurnMarkers), body: payload };
  }
  if (entry.type !== "event_msg") return { role: LINES.get(entry.type), body: payload };
  const body = payload.type === "item_completed" ? asObject(payload.item) : payload;
  const role = EVENTS.get(body.type);
  return { role: !hasTurnMarkers && (role === "prompt" || role === "reply") ? undefined : role, body };
}

function roleOfResponse({ type, role }: Entry, hasTurnMarkers: boolean): Role | undefined {
  if (type !== "message") return RESPONSE_ITEMS.get(type);
  if (role === "user") return "input";
  return role === "assistant" && !hasTurnMarkers ? "reply" : undefined;
}

/** Whether the model wrote it. */
export function isResponse(role: Role | undefined): boolean {
  return role === "reply" || role === "thinking" || role === "call" || role === "hosted-call";
}

/** The model and the size of the context. After a compaction the new size stands as the total of no request. */
export function modelAndSize(body: Entry): Event[] {
  const { input_tokens, total_tokens } = asObject(body.usage ?? asObject(body.info).last_token_usage);
  const model = asText(body.model) ?? asText(asObject(body.thread_settings).model);
  return modelAndUsage(model, null, asCount(input_tokens) || asCount(total_tokens));
}
