import { isDoorbell } from "../../entwurf/mail";
import { newestSiblings } from "../../format/branches";
import { type Event, modelAndUsage, prompt } from "../../format/events";
import { FOLLOWS, type Grammar, IGNORED, OPENS, type Place } from "../../format/grammar";
import { asCount, asObject, asText, atTopLevel, between, blocksOf, type Entry, textOf } from "../../source/json";
import type { Line } from "../../source/log";

const ASKING_TOOLS = new Set(["AskUserQuestion", "ExitPlanMode"]);
const EDIT_TOOLS = new Set(["Edit", "MultiEdit", "Write", "NotebookEdit"]);
// Output of `/model`, `!ls` and the like, which starts no turn.
const LOCAL = /^<(?:command-name>|local-command-|bash-)/;
const INJECTED = /^<(?:system-reminder|ide_[a-z_]+)>/;
const RESULT_FIRST = atTopLevel(
  String.raw`"message":\{"role":"user","content":\[\{"(?:tool_use_id"|type":"tool_result")`,
);
const NO_PROMPT = atTopLevel(String.raw`"message":\{"(?:id|model)"|"attachment":|"type":"(?!user")`);

export const BOOKKEEPING: RegExp = atTopLevel(String.raw`"type":\s*"(?:api-request|progress|file-history)`);

/** `isSubagent` tells a subagent's own file from the side chains that 1.x wrote into its parent's. */
export function claudeGrammar(isSubagent: boolean): Grammar {
  const isForeign = ({ isSidechain }: Entry): boolean => isSidechain === true && !isSubagent;
  const parentOfPrompt = (line: Line): string | null | undefined => {
    if (NO_PROMPT.test(line.head) || RESULT_FIRST.test(line.head)) return undefined;
    const { entry } = line;
    const isPrompt = entry.type === "user" && !isForeign(entry) && !isResult(entry) && "parentUuid" in entry;
    return isPrompt ? asText(entry.parentUuid) : undefined;
  };
  return {
    bookkeeping: BOOKKEEPING,
    place: (line) => (RESULT_FIRST.test(line.head) ? FOLLOWS : isForeign(line.entry) ? IGNORED : place(line.entry)),
    decode: (entries) => decode(entries.filter((entry) => !isForeign(entry))),
    idOf: ({ uuid }) => asText(uuid),
    branch: (keep) =>
      newestSiblings(keep, {
        parentOfPrompt,
        idOf: (line) => (BOOKKEEPING.test(line.head) ? undefined : line.entry.uuid),
      }),
  };
}

// One API message is written as one line for each block.
function place(entry: Entry): Place {
  if (entry.type === "assistant") return asText(asObject(entry.message).id) ?? OPENS;
  if (entry.type === "user") return isResult(entry) || entry.isMeta === true ? FOLLOWS : OPENS;
  if (entry.subtype === "compact_boundary") return OPENS;
  return entry.type === "attachment" || entry.type === "system" ? FOLLOWS : IGNORED;
}

function isResult({ message }: Entry): boolean {
  return blocksOf(asObject(message).content).some(({ type }) => type === "tool_result");
}

function decode(entries: readonly Entry[]): Event[] {
  const events: Event[] = [];
  const replies = entries.filter(
    ({ type, message }) => type === "assistant" && asObject(message).content !== undefined,
  );
  const lastReply = replies.at(-1);
  if (lastReply && !isSynthetic(lastReply)) events.push({ kind: "request", at: replies[0]?.timestamp });
  for (const entry of entries) {
    for (const event of decodeLine(entry)) events.push(event);
    if (entry === lastReply && endsTurn(replies))
      events.push({ kind: "turn-end", outcome: "finished", at: entry.timestamp });
  }
  const branch = asText(entries.at(-1)?.gitBranch);
  if (branch) events.unshift({ kind: "branch", text: branch });
  return events;
}

function decodeLine(entry: Entry): Event[] {
  const at = entry.timestamp;
  if (entry.type === "attachment") return attachment(asObject(entry.attachment), at);
  if (entry.subtype === "turn_duration")
    return [{ kind: "background", count: asCount(entry.pendingBackgroundAgentCount) }];
  if (entry.subtype === "compact_boundary")
    return [
      { kind: "compaction", at },
      ...modelAndUsage(null, null, asCount(asObject(entry.compactMetadata).postTokens)),
    ];
  const message = asObject(entry.message);
  if (entry.isMeta === true || entry.isCompactSummary === true || message.content === undefined) return [];
  if (entry.type === "assistant") return assistant(entry, message);
  if (!isResult(entry)) return userText(entry, textOf(message.content, INJECTED));
  return blocksOf(message.content).flatMap(({ type, tool_use_id: id, content, is_error, text }): Event[] => {
    if (type === "tool_result") return [{ kind: "result", id, text: textOf(content), failed: is_error === true, at }];
    return isInterruption(asText(text) ?? "") ? [{ kind: "turn-end", outcome: "interrupted", at }] : [];
  });
}

function userText(entry: Entry, text: string): Event[] {
  const at = entry.timestamp;
  if (isInterruption(text)) return [{ kind: "turn-end", outcome: "interrupted", at }];
  if (LOCAL.test(text)) return [];
  if (text.startsWith("<command-message>")) {
    return prompt("person", `${between(text, "command-name") ?? ""} ${between(text, "command-args") ?? ""}`.trim(), at);
  }
  return prompt(isFromAgent(entry, text) ? "agent" : "person", text, at);
}

function isInterruption(text: string): boolean {
  return text.startsWith("[Request interrupted by user");
}

function isFromAgent({ origin }: Entry, text: string): boolean {
  const kind = asText(asObject(origin).kind) ?? "human";
  return kind !== "human" || text.startsWith("<task-notification>") || isDoorbell(text);
}

function attachment(body: Entry, at: unknown): Event[] {
  if (body.type === "model") return modelAndUsage(asText(asObject(body.identity).modelId), null, 0);
  if (body.type !== "queued_command") return [];
  // A message typed during a turn never becomes a user line.
  const text = textOf(body.prompt);
  return [{ kind: "message", author: isFromAgent(body, text) ? "agent" : "person", text, at }];
}

// "No response requested." after a resume, a partial reply after Esc, or an API error.
function isSynthetic({ message, isApiErrorMessage }: Entry): boolean {
  return isApiErrorMessage === true || asObject(message).model === "<synthetic>";
}

function assistant(entry: Entry, message: Entry): Event[] {
  const at = entry.timestamp;
  if (entry.isApiErrorMessage === true)
    return [{ kind: "turn-end", outcome: "failed", error: textOf(message.content), at }];
  if (isSynthetic(entry)) return [{ kind: "turn-end", outcome: "finished", at }];
  const usage = asObject(message.usage);
  const tokens =
    asCount(usage.input_tokens) + asCount(usage.cache_read_input_tokens) + asCount(usage.cache_creation_input_tokens);
  const events = modelAndUsage(asText(message.model), null, tokens);
  for (const block of blocksOf(message.content)) {
    if (block.type === "tool_use") events.push(call(block, at));
    else if (block.type === "thinking") events.push({ kind: "thinking", text: asText(block.thinking) ?? "", at });
    else events.push({ kind: "message", author: "assistant", text: asText(block.text) ?? "", at });
  }
  return events;
}

function call({ id, name: written, input }: Entry, at: unknown): Event {
  const name = asText(written) ?? "";
  const { file_path, notebook_path } = asObject(input);
  const path = EDIT_TOOLS.has(name) ? asText(file_path ?? notebook_path) : null;
  return { kind: "call", id, name, input, asks: ASKING_TOOLS.has(name), edits: path ? [path] : [], at };
}

// Older versions write no stop reason, and then text with no call is the end.
function endsTurn(replies: readonly Entry[]): boolean {
  if (replies.some(isSynthetic)) return false;
  const messages = replies.map(({ message }) => asObject(message));
  const has = (wanted: string): boolean =>
    messages.some(({ content }) => blocksOf(content).some(({ type }) => type === wanted));
  const stopReason = messages.at(-1)?.stop_reason;
  return stopReason !== "tool_use" && !has("tool_use") && (typeof stopReason === "string" || has("text"));
}
