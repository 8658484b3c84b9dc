import { type Event, modelAndUsage, prompt } from "../../format/events";
import { FOLLOWS, type Grammar, IGNORED, OPENS, type Place } from "../../format/grammar";
import { asCount, asObject, asObjects, asText, blocksOf, type Entry, textOf } from "../../source/json";
import type { Line } from "../../source/log";
import { isSummary, Operations, revises, snapshotIn } from "./branch";

const INJECTED = /^\s*<(?:session_context|hook_context)>/;
// The reply that compaction makes up for its own summary.
const MADE_UP_REPLY = "Got it. Thanks for the additional context!";
const ENDED = new Set<unknown>(["success", "error", "cancelled"]);
const EDIT_TOOLS = new Set(["replace", "write_file"]);

export const geminiGrammar: Grammar = {
  place,
  decode,
  idOf: ({ id, content }) => (typeof id === "string" && !INJECTED.test(textOf(content)) ? id : null),
  branch: (keep) => new Operations(keep),
  revises,
};

/** Esc and a headless API error both take their prompt back, and only the line before the rewind tells which. */
export function takenBackEnding(newestFirst: Iterable<Entry>): Event[] {
  let rewindTo: unknown;
  for (const entry of newestFirst) {
    rewindTo ??= entry.$rewindTo;
    const ending = notice(entry);
    if (typeof entry.type !== "string" || (entry.type === "info" && ending.length === 0)) continue;
    if (rewindTo === undefined) return ending;
    return entry.id === rewindTo && entry.type === "user"
      ? [{ kind: "turn-end", outcome: "unknown", at: entry.timestamp }]
      : ending;
  }
  return [];
}

// A message is written again, whole, on each change.
function place({ entry }: Line): Place {
  if (snapshotIn(entry)) return OPENS;
  if (entry.type === "info" || entry.type === "error" || isAnswer(entry)) return FOLLOWS;
  return entry.type === "user" || entry.type === "gemini" ? (asText(entry.id) ?? OPENS) : IGNORED;
}

function isAnswer({ type, content }: Entry): boolean {
  return type === "user" && blocksOf(content).some(({ functionResponse }) => functionResponse);
}

function decode(entries: readonly Entry[]): Event[] {
  const newest = new Map<unknown, Entry>();
  for (const message of entries.flatMap((entry) => snapshotIn(entry) ?? [entry]))
    newest.set(message.id ?? message, message);
  const messages = [...newest.values()];
  return messages.flatMap((message, index) => decodeMessage(message, isAnswer(messages[index + 1] ?? {})));
}

function decodeMessage(entry: Entry, isAnswered: boolean): Event[] {
  const at = entry.timestamp;
  const text = textOf(
    blocksOf(entry.content).filter(({ thought }) => !thought),
    INJECTED,
  );
  if (isSummary(entry)) return [{ kind: "compaction", at }];
  if (isAnswer(entry)) return [{ kind: "result", id: null, text: "", failed: false, at }];
  if (entry.type === "user") return text ? prompt("person", text, at) : [];
  if (entry.type !== "gemini") return notice(entry);
  return !entry.model && text === MADE_UP_REPLY ? [] : reply(entry, text, isAnswered);
}

function notice({ type, content, timestamp: at }: Entry): Event[] {
  if (type === "error") return [{ kind: "turn-end", outcome: "failed", error: textOf(content), at }];
  return type === "info" && textOf(content) === "Request cancelled."
    ? [{ kind: "turn-end", outcome: "interrupted", at }]
    : [];
}

function reply(entry: Entry, text: string, isAnswered: boolean): Event[] {
  const at = entry.timestamp;
  const calls = asObjects(entry.toolCalls);
  const thoughts = asObjects(entry.thoughts).map(({ subject, description }) =>
    [subject, description].filter(asText).join(": "),
  );
  const events: Event[] = [
    { kind: "request", at },
    { kind: "thinking", text: thoughts.join("\n"), at },
    { kind: "message", author: "assistant", text, at },
    ...calls.flatMap((call) => toolCall(call, isAnswered, at)),
  ];
  const isHandedIn = calls.some(({ name, status }) => name === "complete_task" && status === "success");
  if (calls.some(({ status }) => status === "cancelled")) events.push({ kind: "turn-end", outcome: "interrupted", at });
  else if (isHandedIn) events.push({ kind: "turn-end", outcome: "finished", at });
  else if (calls.length === 0 && !isAnswered) {
    // Up to 0.61 a call is written only once it has ended, so an empty reply is all that shows of a running one.
    events.push(
      text
        ? { kind: "turn-end", outcome: "finished", at }
        : { kind: "call", id: entry, name: "", input: null, asks: false, at },
    );
  }
  return events.concat(modelAndUsage(asText(entry.model), null, asCount(asObject(entry.tokens).input)));
}

function toolCall(call: Entry, isAnswered: boolean, at: unknown): Event[] {
  const id = asText(call.id) ?? call;
  const name = asText(call.name) ?? "";
  const path = EDIT_TOOLS.has(name) ? asText(asObject(call.args).file_path) : null;
  const events: Event[] = [
    { kind: "call", id, name, input: call.args, asks: name === "ask_user", edits: path ? [path] : [], at },
  ];
  if (call.status === "awaiting_approval") events.push({ kind: "approval", at });
  if (!ENDED.has(call.status) && !isAnswered) return events;
  const { output, error } = asObject(asObject(asObjects(call.result)[0]?.functionResponse).response);
  const text = asText(output) ?? asText(error) ?? "";
  return [...events, { kind: "result", id, text, failed: call.status !== "success", at: call.timestamp ?? at }];
}
