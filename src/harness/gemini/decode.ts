import { modelAndUsage, prompt, type TranscriptEvent } from "../events";
import { asCount, asObject, asObjects, asText, blocksOf, type Entry, textOf } from "../json";

const INJECTED = /^\s*<(?:session_context|state_snapshot|hook_context)>/;
// The reply that compaction makes up for its own summary.
const MADE_UP_REPLY = "Got it. Thanks for the additional context!";
const ENDED = new Set<unknown>(["success", "error", "cancelled"]);

/**
 * Gemini's operation log. The state comes from the raw lines, because a later edit may remove the very entries that
 * show a cancel; the text that is shown obeys the edits.
 */
export function* decodeGemini(entries: Iterable<Entry>): Generator<TranscriptEvent> {
  const log = new Log();
  for (const entry of entries) yield* log.read(entry);
  yield* log.finish();
}

class Log {
  private readonly seen = new Set<unknown>();
  private readonly removed = new Set<unknown>();
  private readonly edited = new Map<unknown, unknown>();
  /** The newest `$set.messages`, which replaces the text of all older lines. */
  private snapshot: Entry[] | null = null;
  private rewindTo: unknown = null;
  private rewoundLines = 0;
  private isAnswered = false;

  read(entry: Entry): TranscriptEvent[] {
    if (entry.$patch) this.notePatch(asObject(entry.$patch));
    else if (entry.$set) return this.readSnapshot(asObject(entry.$set).messages);
    else if (entry.$rewindTo) this.rewindTo ??= entry.$rewindTo;
    else if (typeof entry.type === "string" && !this.seen.has(entry.id ?? entry)) {
      // A message is written again, whole, on each change.
      this.seen.add(entry.id);
      if (this.rewindTo !== null) return this.readRewound(entry);
      const events = this.decode(entry);
      return this.snapshot || this.removed.has(entry.id) ? events.filter((event) => !isText(event)) : events;
    }
    return [];
  }

  /** Messages that only a snapshot holds decide the state when no raw line did. */
  finish(): TranscriptEvent[] {
    const unseen = (this.snapshot ?? []).filter(({ id }) => !this.seen.has(id));
    return unseen.flatMap((message) => this.decode(message)).filter((event) => !isText(event));
  }

  private notePatch({ updates, removeIds }: Entry): void {
    for (const id of Array.isArray(removeIds) ? removeIds : []) this.removed.add(id);
    for (const { id, content } of asObjects(updates)) if (!this.edited.has(id)) this.edited.set(id, content);
  }

  private readSnapshot(value: unknown): TranscriptEvent[] {
    if (!Array.isArray(value) || this.snapshot) return [];
    const messages = asObjects(value);
    const cut = this.rewindTo === null ? -1 : messages.findIndex(({ id }) => id === this.rewindTo);
    const current = messages.filter(({ id }) => !this.seen.has(id) && !this.removed.has(id));
    const rewound = new Set(cut < 0 ? [] : messages.slice(cut));
    for (const { id } of rewound) this.seen.add(id);
    if (cut >= 0) this.rewindTo = null;
    this.snapshot = current.filter((message) => !rewound.has(message)).reverse();
    return this.snapshot.flatMap((message) => new Log().decode(message)).filter(isText);
  }

  // Esc and a headless API error both take their prompt back, and only the line before the rewind tells which.
  private readRewound(entry: Entry): TranscriptEvent[] {
    const ending = notice(entry);
    const isTarget = entry.id === this.rewindTo;
    const isLast = this.rewoundLines === 0;
    if (entry.type !== "info" || ending.length) this.rewoundLines++;
    if (isTarget) this.rewindTo = null;
    if (!isLast) return [];
    return isTarget && entry.type === "user" ? [{ kind: "turn-end", outcome: "unknown", at: entry.timestamp }] : ending;
  }

  private decode(entry: Entry): TranscriptEvent[] {
    const content = this.edited.get(entry.id) ?? entry.content;
    const text = textOf(
      blocksOf(content).filter(({ thought }) => !thought),
      INJECTED,
    );
    if (entry.type === "user") {
      this.isAnswered = blocksOf(entry.content).some(({ functionResponse }) => functionResponse);
      if (this.isAnswered) return [{ kind: "result", id: null, text: "", failed: false, at: entry.timestamp }];
      return text ? prompt("person", text, entry.timestamp) : [];
    }
    if (entry.type !== "gemini") return notice(entry);
    const events = !entry.model && text === MADE_UP_REPLY ? [] : reply(entry, text, this.isAnswered);
    this.isAnswered = false;
    return events;
  }
}

function isText({ kind }: TranscriptEvent): boolean {
  return kind === "message" || kind === "thinking";
}

function notice({ type, content, timestamp: at }: Entry): TranscriptEvent[] {
  if (type === "error") return [{ kind: "turn-end", outcome: "failed", error: textOf(content), at }];
  return type === "info" && textOf(content) === "Request cancelled."
    ? [{ kind: "turn-end", outcome: "interrupted", at }]
    : [];
}

function reply(entry: Entry, text: string, isAnswered: boolean): TranscriptEvent[] {
  const at = entry.timestamp;
  const events = modelAndUsage(asText(entry.model), null, asCount(asObject(entry.tokens).input));
  const calls = asObjects(entry.toolCalls).reverse();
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
  for (const call of calls) {
    const name = asText(call.name) ?? "";
    const { output, error } = asObject(asObject(asObjects(call.result)[0]?.functionResponse).response);
    const result = { text: asText(output) ?? asText(error) ?? "", failed: call.status !== "success" };
    if (ENDED.has(call.status) || isAnswered)
      events.push({ kind: "result", id: call, ...result, at: call.timestamp ?? at });
    if (call.status === "awaiting_approval") events.push({ kind: "approval", at });
    events.push({ kind: "call", id: call, name, input: call.args, asks: name === "ask_user", at });
  }
  const thoughts = asObjects(entry.thoughts).map(({ subject, description }) =>
    [subject, description].filter(asText).join(": "),
  );
  events.push(
    { kind: "message", author: "assistant", text, at },
    { kind: "thinking", text: thoughts.join("\n"), at },
    { kind: "request", at },
  );
  return events;
}
