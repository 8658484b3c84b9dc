import { type Event, modelAndUsage, type Outcome, splitModel } from "../../format/events";
import { asCount, asObject, asObjects, asText, blocksOf, type Entry, parseEntry, textOf } from "../../source/json";
import { approvalClosed, compactedTo, modelNamed, replyText, thought } from "../events";
import { messageOf } from "./prompts";

const EDIT_TOOLS = new Set(["Edit", "Write"]);
// A turn is `blocked` when a hook refuses its prompt.
const OUTCOMES = new Map<unknown, Outcome>([
  ["completed", "finished"],
  ["cancelled", "interrupted"],
  ["failed", "failed"],
  ["blocked", "failed"],
]);

/** An approval is written before its call, so until that follows, it stands in for it. */
export function decodeStep(entries: readonly Entry[]): Event[] {
  const called = new Set(entries.map(({ event }) => asObject(event).toolCallId));
  return entries.flatMap((entry) => {
    const { type, kind, toolCallId, request, time } = entry;
    const isUncalled = type === "interaction.request" && kind === "approval" && !called.has(toolCallId);
    const { toolName, display } = asObject(request);
    return isUncalled ? [callOf(toolCallId, toolName, display, time), ...decodeLine(entry)] : decodeLine(entry);
  });
}

function decodeLine(entry: Entry): Event[] {
  const at = entry.time;
  switch (entry.type) {
    case "turn.prompt":
      return [{ kind: "turn-start", at }, ...messageOf(entry)];
    case "turn.steer":
      return messageOf(entry);
    case "turn.ended": {
      const error = asText(asObject(entry.error).message);
      return [{ kind: "turn-end", outcome: OUTCOMES.get(entry.reason) ?? "unknown", error, at }];
    }
    case "context.append_loop_event":
      return loopEvents(asObject(entry.event), at);
    case "context.append_message":
      return messageEvents(asObject(entry.message), at);
    // A question is told by its call.
    case "interaction.request":
      return entry.kind === "approval"
        ? [{ kind: "approval", id: entry.id, question: askedIn(asObject(entry.request)), at }]
        : [];
    case "interaction.resolved":
      return [approvalClosed(entry.id, at)];
    case "usage.record": {
      // Any other scope is a compaction's or a title's request.
      const { inputOther, inputCacheRead, inputCacheCreation } = asObject(entry.usage);
      const tokens = asCount(inputOther) + asCount(inputCacheRead) + asCount(inputCacheCreation);
      return entry.usageScope === "session" ? [] : [...aliased(entry.model), ...modelAndUsage(null, null, tokens)];
    }
    case "profile.bind":
    case "config.update":
      return aliased(entry.modelAlias);
    case "context.apply_compaction":
      return compactedTo(entry.tokensAfter, at);
    // Taking back a message that steered a turn also takes back the end of that turn.
    case "context.undo":
      return [{ kind: "exit", at }];
    default:
      return [];
  }
}

/** Where a protocol before 1.5 has no `turn.ended`, the last response or a cancel ends the turn. */
export function endOfOldTurn(entries: readonly Entry[]): Event[] {
  const last = entries.findLast(
    ({ type, event }) => type === "turn.ended" || type === "turn.cancel" || asObject(event).finishReason === "end_turn",
  );
  if (!last || last.type === "turn.ended" || last.target === "queued") return [];
  return [{ kind: "turn-end", outcome: last.type === "turn.cancel" ? "interrupted" : "finished", at: last.time }];
}

function loopEvents(event: Entry, at: unknown): Event[] {
  switch (event.type) {
    case "step.begin":
      return [{ kind: "request", at }];
    case "content.part":
      return partEvents(asObject(event.part), at);
    case "tool.call":
      return [callOf(event.toolCallId, event.name, event.args, at)];
    case "tool.result": {
      const { output, isError } = asObject(event.result);
      return [{ kind: "result", id: event.toolCallId, text: textOf(output), failed: isError === true, at }];
    }
    case "step.end":
      return modelNamed(event.model, event.provider);
    default:
      return [];
  }
}

// A `user` message repeats a prompt or is injected. The other roles are history that was imported from Kimi CLI.
function messageEvents({ role, content, toolCalls, toolCallId, isError, origin }: Entry, at: unknown): Event[] {
  if (role === "tool") return [{ kind: "result", id: toolCallId, text: textOf(content), failed: isError === true, at }];
  if (role !== "assistant") return asObject(origin).kind === "shell_command" ? [{ kind: "local", at }] : [];
  const calls = asObjects(toolCalls).map((call) => {
    const { name, arguments: written } = asObject(call.function ?? call);
    return callOf(call.id, name, parseEntry(asText(written)), at);
  });
  return [{ kind: "request", at }, ...blocksOf(content).flatMap((part) => partEvents(part, at)), ...calls];
}

function partEvents({ type, text, think }: Entry, at: unknown): Event[] {
  if (type === "think") return [thought(think, at)];
  return type === "text" ? [replyText(text, at)] : [];
}

function callOf(id: unknown, written: unknown, input: unknown, at: unknown): Event {
  const name = asText(written) ?? "";
  const { path, background } = asObject(input);
  const edited = EDIT_TOOLS.has(name) ? asText(path) : null;
  const asks = name === "AskUserQuestion" && background !== true;
  return { kind: "call", id, name, input, asks, edits: edited ? [edited] : [], at };
}

function askedIn({ toolName, action, display }: Entry): string {
  const { plan, command, path, url } = asObject(display);
  const subject = asText(command) ?? asText(path) ?? asText(url) ?? asText(action) ?? "";
  return asText(plan) ?? `${asText(toolName) ?? "tool"}: ${subject}`;
}

// Until a response ends, the model is known only by its name in the settings.
function aliased(alias: unknown): Event[] {
  const name = asText(alias);
  return name ? [{ kind: "model", ...splitModel(name) }] : [];
}
