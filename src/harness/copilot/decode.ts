import { type Event, modelAndUsage, prompt } from "../../format/events";
import { FOLLOWS, type Grammar, IGNORED, OPENS, type Place } from "../../format/grammar";
import { asCount, asObject, asObjects, asText, atTopLevel, type Entry } from "../../source/json";
import type { Line } from "../../source/log";

const EDIT_TOOLS = new Set(["edit", "create"]);

export const BOOKKEEPING: RegExp = atTopLevel(String.raw`"type":\s*"(?:system\.message|model\.)`);

/** Copilot's event log. */
export const copilotGrammar: Grammar = { bookkeeping: BOOKKEEPING, place, decode, idOf: ({ id }) => asText(id) };

function place({ entry: { type, agentId } }: Line): Place {
  // A subagent's lines are inline. Only its permission prompts, which the user must answer, are the session's.
  if (type === "permission.requested" || type === "permission.completed") return FOLLOWS;
  if (agentId || typeof type !== "string") return IGNORED;
  return type === "user.message" || type === "assistant.message" ? OPENS : FOLLOWS;
}

function decode(entries: readonly Entry[]): Event[] {
  // A call is taken from the message that requests it, where that is within reach.
  const hasMessage = entries[0]?.type === "assistant.message";
  return entries.flatMap(({ type, data, timestamp }) =>
    hasMessage && type === "tool.execution_start" ? [] : decodeLine(type, asObject(data), timestamp),
  );
}

function decodeLine(type: unknown, body: Entry, at: unknown): Event[] {
  switch (type) {
    case "user.message":
      return prompt("person", asText(body.content) ?? "", at);
    case "assistant.message":
      return assistant(body, at);
    case "tool.execution_start":
      return [call(body.toolCallId, body.toolName, body.arguments, at)];
    case "tool.execution_complete": {
      const text = asText(asObject(body.result).content) ?? asText(asObject(body.error).message) ?? "";
      return [{ kind: "result", id: body.toolCallId, text, failed: body.success === false, at }];
    }
    case "permission.requested":
      return [{ kind: "approval", id: `permission ${asText(body.requestId)}`, at }];
    case "permission.completed":
      return [{ kind: "result", id: `permission ${asText(body.requestId)}`, text: "", failed: false, at }];
    case "abort":
      return [{ kind: "turn-end", outcome: "interrupted", at }];
    case "session.error":
      return [{ kind: "turn-end", outcome: "failed", error: asText(body.message), at }];
    case "session.shutdown":
      return [{ kind: "exit", at }];
    case "session.compaction_complete":
      return [{ kind: "compaction", at }];
    case "session.usage_record":
      return modelAndUsage(null, null, asCount(asObject(body.usage).inputTokens));
    case "session.start":
    case "session.model_change":
      return model(body.newModel ?? body.selectedModel);
    default:
      return [];
  }
}

function model(name: unknown): Event[] {
  return modelAndUsage(name === "auto" ? null : asText(name), null, 0);
}

// `assistant.turn_end` ends each step, so only a message without tool requests ends the turn.
function assistant(body: Entry, at: unknown): Event[] {
  const calls = asObjects(body.toolRequests).map((each) => call(each.toolCallId, each.name, each.arguments, at));
  return [
    { kind: "request", at },
    { kind: "thinking", text: asText(body.reasoningText) ?? "", at },
    { kind: "message", author: "assistant", text: asText(body.content) ?? "", at },
    ...(calls.length ? calls : [{ kind: "turn-end", outcome: "finished", at } as const]),
    ...model(body.model),
  ];
}

function call(id: unknown, written: unknown, input: unknown, at: unknown): Event {
  const name = asText(written) ?? "";
  const path = EDIT_TOOLS.has(name) ? asText(asObject(input).path) : null;
  return { kind: "call", id, name, input, asks: name === "ask_user", edits: path ? [path] : [], at };
}
