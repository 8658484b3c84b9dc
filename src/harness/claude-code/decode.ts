import { modelAndUsage, prompt, type TranscriptEvent } from "../events";
import { asCount, asObject, asText, between, blocksOf, type Entry, textOf } from "../json";

const ASKING_TOOLS = new Set(["AskUserQuestion", "ExitPlanMode"]);
// Output of `/model`, `!ls` and the like, which starts no turn.
const LOCAL = /^<(?:command-name>|local-command-|bash-)/;
const INJECTED = /^<(?:system-reminder|ide_[a-z_]+)>/;

/** Claude Code. `isSubagent` tells a subagent's own file from the side chains that 1.x wrote into its parent's. */
export function* decodeClaude(entries: Iterable<Entry>, isSubagent: boolean): Generator<TranscriptEvent> {
  const step = new Step();
  const rewind = new Rewind();
  for (const entry of entries) {
    if (entry.isSidechain === true && !isSubagent) continue;
    const events = decodeLine(entry, step);
    yield* rewind.filter(entry, events);
  }
  yield* rewind.release();
  yield* step.close();
}

function decodeLine(entry: Entry, step: Step): TranscriptEvent[] {
  if (entry.type === "attachment") return attachment(asObject(entry.attachment), entry.timestamp);
  if (entry.subtype === "turn_duration")
    return [{ kind: "background", count: asCount(entry.pendingBackgroundAgentCount) }];
  if (entry.isMeta === true || entry.isCompactSummary === true) return [];
  const message = asObject(entry.message);
  if (message.content === undefined) return [];
  if (entry.type === "assistant") return assistant(entry, message, step);
  if (entry.type !== "user") return [];
  const said = userText(entry, textOf(message.content, INJECTED), blocksOf(message.content));
  const results = blocksOf(message.content).flatMap((block): TranscriptEvent[] => {
    if (block.type !== "tool_result") return [];
    const { tool_use_id: id, content, is_error } = block;
    return [{ kind: "result", id, text: textOf(content), failed: is_error === true, at: entry.timestamp }];
  });
  return said.length ? [...step.close(), ...results, ...said] : results;
}

function userText(entry: Entry, text: string, blocks: Entry[]): TranscriptEvent[] {
  const at = entry.timestamp;
  if (text.startsWith("[Request interrupted by user")) return [{ kind: "turn-end", outcome: "interrupted", at }];
  if (LOCAL.test(text) || blocks.some(({ type }) => type === "tool_result")) return [];
  if (text.startsWith("<command-message>")) {
    return prompt("person", `${between(text, "command-name") ?? ""} ${between(text, "command-args") ?? ""}`.trim(), at);
  }
  return prompt(isFromAgent(entry, text) ? "agent" : "person", text, at);
}

function isFromAgent({ origin }: Entry, text: string): boolean {
  const kind = asText(asObject(origin).kind) ?? "human";
  return kind !== "human" || text.startsWith("<task-notification>") || text.startsWith("[entwurf inbox] ");
}

function attachment(body: Entry, at: unknown): TranscriptEvent[] {
  if (body.type === "model") return modelAndUsage(asText(asObject(body.identity).modelId), null, 0);
  if (body.type !== "queued_command") return [];
  // A message typed during a turn never becomes a user line.
  const text = textOf(body.prompt);
  return [{ kind: "message", author: isFromAgent(body, text) ? "agent" : "person", text, at }];
}

function assistant(entry: Entry, message: Entry, step: Step): TranscriptEvent[] {
  const at = entry.timestamp;
  if (entry.isApiErrorMessage === true) {
    return [...step.close(), { kind: "turn-end", outcome: "failed", error: textOf(message.content), at }];
  }
  // "No response requested." after a resume, or a partial reply after Esc.
  if (message.model === "<synthetic>") return [...step.close(), { kind: "turn-end", outcome: "finished", at }];
  const usage = asObject(message.usage);
  const tokens =
    asCount(usage.input_tokens) + asCount(usage.cache_read_input_tokens) + asCount(usage.cache_creation_input_tokens);
  const blocks = blocksOf(message.content).reverse();
  const events = [...step.enter(message, blocks, at), ...modelAndUsage(asText(message.model), null, tokens)];
  for (const block of blocks) {
    const name = asText(block.name) ?? "";
    if (block.type === "tool_use")
      events.push({ kind: "call", id: block.id, name, input: block.input, asks: ASKING_TOOLS.has(name), at });
    else if (block.type === "thinking") events.push({ kind: "thinking", text: asText(block.thinking) ?? "", at });
  }
  events.push({ kind: "message", author: "assistant", text: textOf(message.content), at });
  return events;
}

/** One API message, which is written as one line per block. Only all of its lines tell whether it ended the turn. */
class Step {
  private open: { id: unknown; at: unknown; goesOn: boolean; hasText: boolean } | null = null;

  enter({ id, stop_reason }: Entry, blocks: Entry[], at: unknown): TranscriptEvent[] {
    const closed: TranscriptEvent[] = id !== undefined && this.open?.id === id ? [] : this.close();
    this.open ??= { id, at, goesOn: false, hasText: false };
    this.open.goesOn ||= stop_reason === "tool_use" || blocks.some(({ type }) => type === "tool_use");
    // Older versions write no stop reason, and the end of the turn then has to wait for `close`.
    if (stop_reason === "end_turn" && !this.open.goesOn) closed.push({ kind: "turn-end", outcome: "finished", at });
    this.open.hasText ||= typeof stop_reason === "string" || blocks.some(({ type }) => type === "text");
    return closed;
  }

  close(): TranscriptEvent[] {
    const open = this.open;
    this.open = null;
    if (!open) return [];
    const { at, goesOn, hasText } = open;
    return [hasText && !goesOn ? { kind: "turn-end", outcome: "finished", at } : { kind: "request", at }];
  }
}

/** After `/rewind`, the next prompt has the same parent as the one that was taken back. What lies between is dropped. */
class Rewind {
  private parent: string | null = null;
  private held: TranscriptEvent[] = [];

  filter(entry: Entry, events: TranscriptEvent[]): TranscriptEvent[] {
    const isPrompt = entry.type === "user" && events.some(({ kind }) => kind === "message");
    if (this.parent === null || entry.uuid === this.parent) {
      const kept = this.release().concat(events);
      this.parent = isPrompt ? asText(entry.parentUuid) : null;
      return kept;
    }
    // The model and its context size hold either way, and a reader that wants only those can stop early.
    const facts = events.filter(({ kind }) => kind === "model" || kind === "usage");
    if (isPrompt && entry.parentUuid === this.parent) this.held = [];
    else for (const event of events) this.held.push(event);
    return facts;
  }

  release(): TranscriptEvent[] {
    return this.held.splice(0);
  }
}
