import { modelAndUsage, prompt, type TranscriptEvent } from "../events";
import { asCount, asObject, asObjects, asText, type Entry } from "../json";

/** Copilot's event log. */
export function* decodeCopilot(entries: Iterable<Entry>): Generator<TranscriptEvent> {
  const decided = new Set<unknown>();
  const started = new Map<unknown, TranscriptEvent>();
  for (const { type, data, agentId, timestamp: at } of entries) {
    const body = asObject(data);
    if (type === "permission.completed") decided.add(body.requestId);
    else if (type === "permission.requested" && !decided.has(body.requestId)) yield { kind: "approval", at };
    // A subagent's lines are inline. Only its permission prompts, which the user must answer, are the session's.
    else if (agentId) continue;
    else if (type === "tool.execution_start")
      started.set(body.toolCallId, call(body.toolCallId, body.toolName, body.arguments, at));
    else {
      if (type === "assistant.message") started.clear();
      yield* decodeLine(type, body, at);
    }
  }
  // A call is normally taken from the message that requests it; these had none within reach.
  yield* started.values();
}

function decodeLine(type: unknown, body: Entry, at: unknown): TranscriptEvent[] {
  switch (type) {
    case "user.message":
      return prompt("person", asText(body.content) ?? "", at);
    case "assistant.message":
      return assistant(body, at);
    case "tool.execution_complete": {
      const text = asText(asObject(body.result).content) ?? asText(asObject(body.error).message) ?? "";
      return [{ kind: "result", id: body.toolCallId, text, failed: body.success === false, at }];
    }
    case "abort":
      return [{ kind: "turn-end", outcome: "interrupted", at }];
    case "session.error":
      return [{ kind: "turn-end", outcome: "failed", error: asText(body.message), at }];
    case "session.shutdown":
      return [{ kind: "exit", at }];
    case "session.usage_record":
      return modelAndUsage(null, null, asCount(asObject(body.usage).inputTokens));
    case "session.start":
    case "session.model_change":
      return model(body.newModel ?? body.selectedModel);
    default:
      return [];
  }
}

function model(name: unknown): TranscriptEvent[] {
  return modelAndUsage(name === "auto" ? null : asText(name), null, 0);
}

// `assistant.turn_end` ends each step, so only a message without tool requests ends the turn.
function assistant(body: Entry, at: unknown): TranscriptEvent[] {
  const calls = asObjects(body.toolRequests).map((each) => call(each.toolCallId, each.name, each.arguments, at));
  return model(body.model).concat(
    calls.length ? calls.reverse() : { kind: "turn-end", outcome: "finished", at },
    { kind: "message", author: "assistant", text: asText(body.content) ?? "", at },
    { kind: "thinking", text: asText(body.reasoningText) ?? "", at },
    { kind: "request", at },
  );
}

function call(id: unknown, name: unknown, input: unknown, at: unknown): TranscriptEvent {
  return { kind: "call", id, name: asText(name) ?? "", input, asks: name === "ask_user", at };
}
