import { isMail, promptOrMail } from "../../entwurf/mail";
import { withoutRolledBack } from "../../format/branches";
import { type Event, modelAndUsage } from "../../format/events";
import { CLOSES, FOLLOWS, type Grammar, IGNORED, OPENS, type Place } from "../../format/grammar";
import { filesInPatch } from "../../format/inputs";
import { asCount, asObject, asText, atTopLevel, type Entry, parseEntry, textOf } from "../../source/json";
import type { Line } from "../../source/log";

// Context that Codex sends in the user's name.
const INJECTED =
  /^\s*(?:# AGENTS\.md instructions|<(?:environment_context|user_instructions|turn_aborted|skill|subagent_notification|user_shell_command|\/?image)\b)/;
const NO_EVENT = atTopLevel('"type":"(?!event_msg")[a-z_]+","payload"');
const RESPONSE = "response";

export const BOOKKEEPING: RegExp = atTopLevel(String.raw`"type":\s*"world_state"`);

/** What differs between rollouts. */
interface Dialect {
  /** Whether turns are marked by `task_started` and `task_complete`, and their text is also written as events. */
  readonly hasTurnMarkers: boolean;
  /** A subagent's lines before this one are its parent's history. */
  readonly firstOrdinal: number;
}

/** Codex, from the bare items of its first layout to the numbered lines of today's. */
export function codexGrammar(dialect: Dialect): Grammar {
  const turnsTakenBack = (line: Line): number => {
    const body = NO_EVENT.test(line.head) ? null : bodyOf(line.entry);
    return body?.type === "thread_rolled_back" ? asCount(body.num_turns) : 0;
  };
  const startsTurn = ({ entry }: Line): boolean =>
    dialect.hasTurnMarkers
      ? bodyOf(entry).type === "task_started"
      : decodeLine(entry, dialect).some(({ kind }) => kind === "turn-start");
  return {
    bookkeeping: BOOKKEEPING,
    place: ({ entry }) => place(entry, dialect),
    decode: (entries) => decode(entries, dialect),
    idOf: ({ ordinal }) => (typeof ordinal === "number" ? `n${ordinal}` : null),
    branch: (keep) => withoutRolledBack(keep, { turnsTakenBack, startsTurn }),
  };
}

function bodyOf(entry: Entry): Entry {
  return entry.payload === undefined ? entry : asObject(entry.payload);
}

function place(entry: Entry, dialect: Dialect): Place {
  if (typeof entry.ordinal === "number" && entry.ordinal < dialect.firstOrdinal) return IGNORED;
  const { type } = bodyOf(entry);
  if (type === "thread_rolled_back") return OPENS;
  const [event] = decodeLine(entry, dialect);
  if (!event) return type === "error" ? FOLLOWS : IGNORED;
  if (event.kind === "result" || event.kind === "turn-end") return CLOSES;
  if (event.kind === "turn-start" || event.kind === "compaction") return OPENS;
  return isModelOutput(event) ? RESPONSE : FOLLOWS;
}

function isModelOutput(event: Event): boolean {
  return (
    event.kind === "call" || event.kind === "thinking" || (event.kind === "message" && event.author === "assistant")
  );
}

function decode(entries: readonly Entry[], dialect: Dialect): Event[] {
  const events = entries.flatMap((entry) => decodeLine(entry, dialect));
  const [first] = events;
  if (first && isModelOutput(first)) events.unshift({ kind: "request", at: first.at });
  const end = events.find(({ kind }) => kind === "turn-end");
  if (end?.kind !== "turn-end") return events;
  // Without markers, a reply only seemed to be the end if a call follows it.
  if (events.findLastIndex(({ kind }) => kind === "call") > events.indexOf(end))
    return events.filter((event) => event !== end);
  // 0.118 reports a failure as an `error` event, followed by an ordinary `task_complete`.
  const error = end.outcome === "finished" ? entries.map(bodyOf).findLast(({ type }) => type === "error") : undefined;
  // A tool's result can land after its turn was aborted.
  return [
    ...events.filter((event) => event !== end),
    error ? { ...end, outcome: "failed", error: asText(error.message) } : end,
  ];
}

function decodeLine(entry: Entry, dialect: Dialect): Event[] {
  const body = bodyOf(entry);
  const at = entry.timestamp;
  if (entry === body || entry.type === "response_item") return item(body, dialect, at);
  if (entry.type === "event_msg") return event(body, dialect, at);
  if (entry.type === "compacted") return [{ kind: "compaction", at }];
  if (entry.type === "turn_context") return modelAndUsage(asText(body.model), null, 0);
  if (entry.type !== "token_usage_record") return [];
  return modelAndUsage(asText(body.model), null, asCount(asObject(body.usage).input_tokens));
}

function item(body: Entry, { hasTurnMarkers }: Dialect, at: unknown): Event[] {
  const id = body.call_id;
  switch (body.type) {
    // A call says `status: "completed"` while it still runs; only its output tells.
    case "function_call":
    case "custom_tool_call":
    case "local_shell_call": {
      const name = asText(body.name) ?? "shell";
      const input = body.input ?? body.action ?? parseEntry(asText(body.arguments));
      const patch = name === "apply_patch" ? (asText(input) ?? asText(asObject(input).input) ?? "") : "";
      const edits = filesInPatch(patch);
      return [{ kind: "call", id, name, input, asks: name === "request_user_input", edits, at }];
    }
    case "function_call_output":
    case "custom_tool_call_output":
      return [{ kind: "result", id, text: textOf(body.output), failed: false, at }];
    case "reasoning":
      return [{ kind: "thinking", text: textOf(body.summary), at }];
    case "message":
      return hasTurnMarkers ? mailOnly(body, at) : unmarkedMessage(body, at);
    default:
      return [];
  }
}

// With markers the text comes from events, because these items also hold injected context and compaction summaries.
function mailOnly({ role, content }: Entry, at: unknown): Event[] {
  const text = role === "user" ? textOf(content) : "";
  return isMail(text) ? [{ kind: "mail", text, at }] : [];
}

function unmarkedMessage({ role, content, phase }: Entry, at: unknown): Event[] {
  const text = textOf(content, role === "user" ? INJECTED : undefined);
  if (role === "user") return text ? promptOrMail(text, at) : [];
  if (role !== "assistant") return [];
  const reply: Event = { kind: "message", author: "assistant", text, at };
  return phase === "commentary" ? [reply] : [reply, { kind: "turn-end", outcome: "finished", at }];
}

function event(body: Entry, { hasTurnMarkers }: Dialect, at: unknown): Event[] {
  switch (body.type) {
    case "task_started":
      return [{ kind: "turn-start", at }];
    case "turn_aborted":
      return [{ kind: "turn-end", outcome: "interrupted", at }];
    // 0.118 takes turns back by appending this, and is then at its prompt.
    case "thread_rolled_back":
      return [{ kind: "turn-end", outcome: "finished", at }];
    case "task_complete": {
      const error = asText(asObject(body.error).message) ?? asText(body.error);
      return [{ kind: "turn-end", outcome: body.error ? "failed" : "finished", error, at }];
    }
    case "thread_settings_applied":
      return modelAndUsage(asText(asObject(body.thread_settings).model), null, 0);
    case "token_count":
      return modelAndUsage(null, null, asCount(asObject(asObject(body.info).last_token_usage).input_tokens));
  }
  const completed = body.type === "item_completed" ? asObject(body.item) : body;
  if (completed.type === "McpToolCall" || completed.type === "mcp_tool_call_end") return [mcpResult(completed, at)];
  if (!hasTurnMarkers) return [];
  const text = asText(completed.message) ?? textOf(completed.content);
  if (completed.type === "UserMessage" || completed.type === "user_message") return promptOrMail(text, at);
  const isReply = completed.type === "AgentMessage" || completed.type === "agent_message";
  return isReply ? [{ kind: "message", author: "assistant", text, at }] : [];
}

// In code mode every call is named `exec`, and only this event tells which MCP tool gave a result.
function mcpResult(body: Entry, at: unknown): Event {
  const result = asObject(body.result);
  const tool = asText(body.tool ?? asObject(body.invocation).tool);
  return {
    kind: "result",
    id: null,
    tool,
    text: textOf(result.content ?? asObject(result.Ok).content),
    failed: false,
    at,
  };
}
