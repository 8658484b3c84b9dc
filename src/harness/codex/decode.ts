import { modelAndUsage, promptOrMail, type TranscriptEvent } from "../events";
import { asCount, asObject, asText, type Entry, parseEntry, textOf } from "../json";

// Context that Codex sends in the user's name.
const INJECTED =
  /^\s*(?:# AGENTS\.md instructions|<(?:environment_context|user_instructions|turn_aborted|skill|subagent_notification|user_shell_command|\/?image)\b)/;

/** What differs between rollouts. */
interface Dialect {
  /** Whether turns are marked by `task_started` and `task_complete`, and their text is also written as events. */
  readonly hasTurnMarkers: boolean;
  /** A subagent's lines before this one are its parent's history. */
  readonly firstOrdinal: number;
}

/** Codex, from the bare items of its first layout to the numbered lines of today's. */
export function* decodeCodex(entries: Iterable<Entry>, dialect: Dialect): Generator<TranscriptEvent> {
  const turn = new Turn();
  let rolledBack = 0;
  for (const entry of entries) {
    if (typeof entry.ordinal === "number" && entry.ordinal < dialect.firstOrdinal) continue;
    const body = entry.payload === undefined ? entry : asObject(entry.payload);
    const at = entry.timestamp;
    yield* facts(entry.type, body);
    if (body.type === "thread_rolled_back") {
      // 0.118 takes turns back by appending this, and is then at its prompt.
      rolledBack += asCount(body.num_turns);
      yield { kind: "turn-end", outcome: "finished", at };
    }
    const isItem = entry === body || entry.type === "response_item";
    const events = isItem ? item(body, dialect, at) : entry.type === "event_msg" ? event(body, dialect, at) : [];
    if (rolledBack === 0) yield* turn.order(body, events);
    else if (dialect.hasTurnMarkers ? body.type === "task_started" : events.some(({ kind }) => kind === "request"))
      rolledBack--;
  }
  yield* turn.release();
}

function facts(type: unknown, body: Entry): TranscriptEvent[] {
  if (type === "turn_context") return modelAndUsage(asText(body.model), null, 0);
  if (type === "token_usage_record")
    return modelAndUsage(asText(body.model), null, asCount(asObject(body.usage).input_tokens));
  if (body.type === "thread_settings_applied")
    return modelAndUsage(asText(asObject(body.thread_settings).model), null, 0);
  if (body.type !== "token_count") return [];
  return modelAndUsage(null, null, asCount(asObject(asObject(body.info).last_token_usage).input_tokens));
}

function item(body: Entry, { hasTurnMarkers }: Dialect, at: unknown): TranscriptEvent[] {
  const id = body.call_id;
  switch (body.type) {
    // A call says `status: "completed"` while it still runs; only its output tells.
    case "function_call":
    case "custom_tool_call":
    case "local_shell_call": {
      const name = asText(body.name) ?? "shell";
      const input = body.input ?? body.action ?? parseEntry(asText(body.arguments));
      return [{ kind: "call", id, name, input, asks: name === "request_user_input", at }];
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
function mailOnly({ role, content }: Entry, at: unknown): TranscriptEvent[] {
  return role === "user" ? promptOrMail(textOf(content), at).filter(({ kind }) => kind === "mail") : [];
}

function unmarkedMessage({ role, content, phase }: Entry, at: unknown): TranscriptEvent[] {
  const text = textOf(content, role === "user" ? INJECTED : undefined);
  if (role === "user") return text ? promptOrMail(text, at) : [];
  if (role !== "assistant") return [];
  const reply: TranscriptEvent = { kind: "message", author: "assistant", text, at };
  return phase === "commentary" ? [reply] : [{ kind: "turn-end", outcome: "finished", at }, reply];
}

function event(body: Entry, { hasTurnMarkers }: Dialect, at: unknown): TranscriptEvent[] {
  if (body.type === "task_started") return [{ kind: "request", at }];
  if (body.type === "turn_aborted") return [{ kind: "turn-end", outcome: "interrupted", at }];
  if (body.type === "task_complete") {
    const error = asText(asObject(body.error).message) ?? asText(body.error);
    return [{ kind: "turn-end", outcome: body.error ? "failed" : "finished", error, at }];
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
function mcpResult(body: Entry, at: unknown): TranscriptEvent {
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

/** Adds what only neighbouring lines can tell: where a step began, and whether an error came just before the turn's end. */
class Turn {
  private end: TranscriptEvent | null = null;
  private hasModelOutput = false;

  order(body: Entry, events: TranscriptEvent[]): TranscriptEvent[] {
    // 0.118 reports a failure as an `error` event, followed by an ordinary `task_complete`.
    if (body.type === "error" && this.end) {
      this.end = { kind: "turn-end", outcome: "failed", error: asText(body.message), at: this.end.at };
    }
    const first = events[0];
    if (!first) return events;
    const before = this.release();
    if (body.type === "task_complete") {
      this.end = first;
      return before;
    }
    // A request waits for every result, so one that is older than the model's output closed the step before.
    if (first.kind === "result" && this.hasModelOutput) before.push({ kind: "request", at: first.at });
    this.hasModelOutput = first.kind === "call" || first.kind === "message" || first.kind === "thinking";
    return before.concat(events);
  }

  release(): TranscriptEvent[] {
    const end = this.end;
    this.end = null;
    return end ? [end] : [];
  }
}
