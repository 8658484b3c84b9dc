import { extensionMessage, InlineTools } from "../../entwurf/pi-extension";
import { type Link, pathToRoot } from "../../format/branches";
import { type Event, modelAndUsage, prompt, splitModel } from "../../format/events";
import { FOLLOWS, type Grammar, IGNORED, OPENS, type Place } from "../../format/grammar";
import { asCount, asObject, asText, blocksOf, type Entry, textOf } from "../../source/json";
import type { Line } from "../../source/log";

// `ask` is OMP's own; the others are pi's bundled example extensions.
const ASKING_TOOLS = new Set(["ask", "question", "questionnaire"]);
const EDIT_TOOLS = new Set(["edit", "write"]);
const LINK_FIRST = /^\{"type":"\w+","id":"([\w-]+)","parentId":(?:"([\w-]+)"|null),/;
const RESULT_FIRST = /^[^{]*\{[^{]*"message":\{"role":"toolResult"/;

/** Version 1, which has no ids: file order is the conversation. */
export const piList: Grammar = { place, decode, idOf: ({ id }) => asText(id) };

/** pi and OMP. Lines form a tree, and the conversation is the path from the last line to the root. */
export const piTree: Grammar = { ...piList, branch: (keep) => pathToRoot(keep, linkOf) };

function linkOf(line: Line): Link | null {
  const match = LINK_FIRST.exec(line.head);
  if (match?.[1]) return { id: match[1], parent: match[2] ?? null };
  const { id, parentId } = line.entry;
  return typeof id === "string" ? { id, parent: parentId } : null;
}

function place(line: Line): Place {
  if (RESULT_FIRST.test(line.head)) return FOLLOWS;
  const { type, message } = line.entry;
  if (type === "message") return asObject(message).role === "toolResult" ? FOLLOWS : OPENS;
  if (type === "custom_message" || type === "compaction") return OPENS;
  return type === "model_change" || type === "context_edit" || type === "custom" ? FOLLOWS : IGNORED;
}

function decode(entries: readonly Entry[]): Event[] {
  const events = entries.flatMap((entry) => decodeLine(entry, entries));
  // After SIGTERM, OMP writes the tool's result after its exit line.
  return [...events.filter(({ kind }) => kind !== "exit"), ...events.filter(({ kind }) => kind === "exit")];
}

function decodeLine(entry: Entry, step: readonly Entry[]): Event[] {
  const at = entry.timestamp;
  const message = asObject(entry.message);
  if (entry.type === "model_change") return modelChange(entry);
  if (entry.type === "compaction") return [{ kind: "compaction", at }];
  if (entry.type === "custom") return entry.customType === "session_exit" ? [{ kind: "exit", at }] : [];
  if (entry.type === "custom_message") return extensionMessage(entry, at) ?? [];
  if (message.customType) return extensionMessage(message, at) ?? [];
  if (message.role === "user") return prompt("person", textOf(message.content), at);
  if (message.role === "bashExecution") return [{ kind: "local", at }];
  if (message.role === "assistant") {
    const isRetried = step.some(({ type, targetId }) => type === "context_edit" && targetId && targetId === entry.id);
    return assistant(message, isRetried, at);
  }
  if (message.role !== "toolResult") return [];
  const { toolCallId: id, toolName, content, isError } = message;
  return [{ kind: "result", id, tool: asText(toolName), text: textOf(content), failed: isError === true, at }];
}

function modelChange(entry: Entry): Event[] {
  const ompName = asText(entry.model);
  if (ompName) return [{ kind: "model", ...splitModel(ompName) }];
  return modelAndUsage(asText(entry.modelId), asText(entry.provider), 0);
}

function assistant(message: Entry, isRetried: boolean, at: unknown): Event[] {
  const events: Event[] = [{ kind: "request", at }];
  const inlineTools = InlineTools.of(message.provider);
  let hasCall = false;
  for (const block of blocksOf(message.content)) {
    const text = asText(block.text);
    if (text)
      events.push(...(inlineTools?.take(text, at) ?? [{ kind: "message", author: "assistant", text, at } as const]));
    else if (block.type === "thinking") events.push({ kind: "thinking", text: asText(block.thinking) ?? "", at });
    else if (block.type === "toolCall") {
      const name = asText(block.name) ?? "";
      const path = EDIT_TOOLS.has(name) ? asText(asObject(block.arguments).path) : null;
      const edits = path ? [path] : [];
      events.push({
        kind: "call",
        id: block.id,
        name,
        input: block.arguments,
        asks: ASKING_TOOLS.has(name),
        edits,
        at,
      });
      hasCall = true;
    }
  }
  if (message.stopReason === "aborted") events.push({ kind: "turn-end", outcome: "interrupted", at });
  else if (message.stopReason === "error") {
    const error = asText(message.errorMessage);
    events.push(isRetried ? { kind: "request", at } : { kind: "turn-end", outcome: "failed", error, at });
  } else if (!hasCall && !inlineTools?.isCalling) events.push({ kind: "turn-end", outcome: "finished", at });
  const usage = asObject(message.usage);
  const tokens = asCount(usage.input) + asCount(usage.cacheRead) + asCount(usage.cacheWrite);
  return events.concat(modelAndUsage(asText(message.model), asText(message.provider), tokens));
}
