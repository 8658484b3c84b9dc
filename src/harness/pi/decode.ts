import { modelAndUsage, prompt, splitModel, type TranscriptEvent } from "../events";
import { asCount, asObject, asText, blocksOf, type Entry, MALFORMED, textOf } from "../json";

// `ask` is OMP's own; `question` is pi's bundled example extension.
const ASKING_TOOLS = new Set(["ask", "question"]);
const INLINE_MARKER = /^\n?\[(tool|permission):(\w+)\] ([^\n]*)\n?$/;

/** pi and OMP. Lines form a tree, and the conversation is the path from the last line to the root. */
export function* decodePi(entries: Iterable<Entry>, isTree: boolean): Generator<TranscriptEvent> {
  const retried = new Set<unknown>();
  let wanted: unknown;
  let hasMessage = false;
  for (const entry of entries) {
    // A lost line took its parent's id with it, so the line before it stands in.
    if (entry === MALFORMED) wanted = undefined;
    if (isTree) {
      if (typeof entry.id !== "string" || (wanted !== undefined && entry.id !== wanted)) continue;
      wanted = entry.parentId;
    }
    const at = entry.timestamp;
    const message = asObject(entry.message);
    hasMessage ||= entry.type === "message";
    if (entry.type === "context_edit" && entry.targetId) retried.add(entry.targetId);
    else if (entry.type === "model_change") yield* modelChange(entry);
    else if (entry.type === "custom" && entry.customType === "session_exit") yield { kind: "exit", at };
    else if (entry.type === "custom_message") yield* customMessage(entry, at);
    else if (entry.type !== "message") continue;
    else if (message.customType) yield* customMessage(message, at);
    else if (message.role === "user") yield* prompt("person", textOf(message.content), at);
    else if (message.role === "assistant") yield* assistant(message, retried.has(entry.id), at);
    else if (message.role === "toolResult") {
      const { toolCallId: id, toolName, content, isError } = message;
      yield { kind: "result", id, tool: asText(toolName), text: textOf(content), failed: isError === true, at };
    }
  }
  // The last line hangs from one that is not there, so the conversation cannot be found.
  if (typeof wanted === "string" && !hasMessage) yield { kind: "turn-end", outcome: "unknown" };
}

function modelChange(entry: Entry): TranscriptEvent[] {
  const ompName = asText(entry.model);
  if (ompName) return [{ kind: "model", ...splitModel(ompName) }];
  return modelAndUsage(asText(entry.modelId), asText(entry.provider), 0);
}

function customMessage({ customType, content, details }: Entry, at: unknown): TranscriptEvent[] {
  const id = asText(asObject(details).sessionId);
  if (customType === "entwurf-complete" && id) return [{ kind: "child", id, evidence: "legacy-id" }];
  if (customType !== "entwurf-message") return [];
  const text = textOf(content);
  return [{ kind: "mail", text, at }, ...prompt("agent", text, at)];
}

function assistant(message: Entry, isRetried: boolean, at: unknown): TranscriptEvent[] {
  const usage = asObject(message.usage);
  const tokens = asCount(usage.input) + asCount(usage.cacheRead) + asCount(usage.cacheWrite);
  const events = modelAndUsage(asText(message.model), asText(message.provider), tokens);
  const { steps, texts, isCalling } = contentOf(message, at);
  if (message.stopReason === "aborted") events.push({ kind: "turn-end", outcome: "interrupted", at });
  else if (message.stopReason === "error") {
    const error = asText(message.errorMessage);
    events.push(isRetried ? { kind: "request", at } : { kind: "turn-end", outcome: "failed", error, at });
  } else if (!isCalling) events.push({ kind: "turn-end", outcome: "finished", at });
  const reply: TranscriptEvent = { kind: "message", author: "assistant", text: texts.join("\n"), at };
  return events.concat(steps.reverse(), reply, { kind: "request", at });
}

function contentOf(message: Entry, at: unknown): { steps: TranscriptEvent[]; texts: string[]; isCalling: boolean } {
  const steps: TranscriptEvent[] = [];
  const texts: string[] = [];
  const openMarkers: { title: string }[] = [];
  let hasCall = false;
  for (const block of blocksOf(message.content)) {
    const text = asText(block.text);
    // The `entwurf` provider runs tools itself, and logs each as a text block of its own.
    const marker = text && message.provider === "entwurf" ? INLINE_MARKER.exec(text) : null;
    if (marker?.[1] === "tool") steps.push(...inlineTool(marker[2], marker[3] ?? "", openMarkers, at));
    else if (text && !marker) texts.push(text);
    else if (block.type === "thinking") steps.push({ kind: "thinking", text: asText(block.thinking) ?? "", at });
    else if (block.type === "toolCall") {
      const name = asText(block.name) ?? "";
      steps.push({ kind: "call", id: block.id, name, input: block.arguments, asks: ASKING_TOOLS.has(name), at });
      hasCall = true;
    }
  }
  return { steps, texts, isCalling: hasCall || openMarkers.length > 0 };
}

function inlineTool(
  phase: string | undefined,
  label: string,
  open: { title: string }[],
  at: unknown,
): TranscriptEvent[] {
  if (phase === "start") {
    const id = { title: label };
    open.push(id);
    return [{ kind: "call", id, name: label, input: null, asks: false, at }];
  }
  if (phase !== "done" && phase !== "failed" && phase !== "cancelled") return [];
  // A title can change while its tool runs; the oldest open call is then the one that ended.
  const named = open.findIndex(({ title }) => label === title || label.startsWith(`${title} — `));
  const [id] = open.splice(Math.max(named, 0), 1);
  return [{ kind: "result", id, text: label, failed: phase !== "done", at }];
}
