import { type Event, modelAndUsage, type Outcome, prompt } from "../../format/events";
import { resolveFrom } from "../../format/inputs";
import { asCount, asObject, asObjects, asText, type Entry } from "../../source/json";
import { compactedTo, modelNamed, newTurn, replyText, thought } from "../events";

const ASKING_TOOLS = new Set(["ask_user_question", "exit_plan_mode"]);
const EDIT_TOOLS = new Set(["edit", "replace", "write_file", "notebook_edit"]);
const TURN_RESULTS = new Map<unknown, Outcome>([
  ["completed", "finished"],
  ["cancelled", "interrupted"],
  ["error", "failed"],
]);
const INJECTED = /^\s*<(?:system-reminder|qwen:user-prompt-submit-context)>/;
const ATTACHED_FILES = /^\s*--- Content from referenced files ---/;
// Each attempt writes the same line, and nothing says which was the last.
const MOST_ATTEMPTS = 7;

export function partsOf({ message }: Entry): Entry[] {
  return asObjects(asObject(message).parts);
}

/** The telemetry event of a line; empty for any other line. */
export function telemetryOf({ subtype, systemPayload }: Entry): Entry {
  return asObject(subtype === "ui_telemetry" ? asObject(systemPayload).uiEvent : null);
}

/** Whether the line is a failed request of the session's own turn. Those of subagents and compactions lie among them. */
export function isTurnError(entry: Entry): boolean {
  const event = telemetryOf(entry);
  const isAside = event.subagent_id ?? event.subagent_name ?? asText(event.prompt_id)?.startsWith("compress-");
  return event["event.name"] === "qwen-code.api_error" && !isAside;
}

export function decodeStep(entries: readonly Entry[]): Event[] {
  const step = new StepDecoder();
  for (const entry of entries) step.take(entry);
  return step.finish();
}

class StepDecoder {
  private readonly events: Event[] = [];
  /** The end of the turn, unless a later line of the step shows that it goes on. */
  private ending: Event | null = null;
  /** The newest command, until it is known what it started, and the number of events before it. */
  private command: { readonly text: string; readonly isSent: boolean; readonly start: number } | null = null;
  private openCalls = 0;
  private wasAborted = false;
  private errors = 0;

  take(entry: Entry): void {
    const { type, timestamp: at } = entry;
    if (type === "assistant") this.takeReply(entry);
    else if (type === "tool_result") this.takeResults(entry);
    else if (type === "user") this.takePrompt(entry);
    else if (isTurnError(entry)) this.takeError(telemetryOf(entry), at);
    else this.takeSystem(entry);
    if (type === "assistant" || type === "user")
      this.events.push({ kind: "branch", text: asText(entry.gitBranch) ?? "", at });
  }

  finish(): Event[] {
    this.confirmEnd();
    return this.events;
  }

  private confirmEnd(): void {
    if (this.ending) this.events.push(this.ending);
    this.ending = null;
  }

  private takeReply(entry: Entry): void {
    const at = entry.timestamp;
    if (this.events.length === 0) this.events.push({ kind: "request", at });
    const tokens = asCount(asObject(entry.usageMetadata).promptTokenCount);
    this.events.push(...modelAndUsage(asText(entry.model), null, tokens));
    for (const { text, thought: isThought, functionCall } of partsOf(entry)) {
      if (functionCall) {
        this.openCalls++;
        this.events.push(callOf(asObject(functionCall), entry));
      } else if (typeof text === "string") this.events.push(isThought ? thought(text, at) : replyText(text, at));
    }
    this.ending = this.openCalls > 0 ? null : { kind: "turn-end", outcome: "finished", at };
  }

  private takeResults(entry: Entry): void {
    const at = entry.timestamp;
    const { callId, status, executionStatus } = asObject(entry.toolCallResult);
    for (const { functionResponse } of partsOf(entry)) {
      if (!functionResponse) continue;
      const { id = callId, name, response } = asObject(functionResponse);
      const { output, error } = asObject(response);
      const failed = status === "error" || status === "cancelled" || error !== undefined;
      this.events.push({
        kind: "result",
        id,
        text: asText(error) ?? asText(output) ?? "",
        failed,
        tool: asText(name),
        at,
      });
      this.openCalls--;
    }
    // Results are written in the order of their calls, so the one that Esc ended need not be the last.
    this.wasAborted ||= executionStatus === "cancelled";
    const isOver = this.openCalls <= 0 && (this.wasAborted || status === "cancelled");
    this.ending = isOver ? { kind: "turn-end", outcome: "interrupted", at } : null;
  }

  private takePrompt(entry: Entry): void {
    const { subtype, provenance, isSidechain, timestamp: at } = entry;
    const { command } = this;
    this.confirmEnd();
    this.command = null;
    this.errors = 0;
    if (subtype === "mid_turn_user_message") {
      if (this.openCalls <= 0) this.events.push({ kind: "request", at });
      this.events.push({ kind: "message", author: "person", text: typedText(entry), at });
    } else if (subtype === "goal_runtime") {
      const goal = command && !command.isSent && command.text.startsWith("/goal ") ? command.text : "";
      this.events.push(...prompt("person", goal, at));
    } else if (isSidechain === true || provenance === "system" || subtype === "notification" || subtype === "cron") {
      this.events.push(...prompt("agent", typedText(entry), at));
    } else if (!command?.isSent) this.events.push(...newTurn("person", typedText(entry), at));
  }

  private takeSystem(entry: Entry): void {
    const { subtype, timestamp: at } = entry;
    const payload = asObject(entry.systemPayload);
    // A request that was too large is sent again after a compaction.
    if (subtype === "chat_compression" && this.errors > 0 && asObject(payload.info).triggerReason !== "manual")
      this.ending = null;
    this.confirmEnd();
    if (subtype === "slash_command") this.takeCommand(payload, at);
    else if (subtype === "session_model") this.events.push(...modelNamed(payload.modelId));
    else if (subtype === "goal_turn_end") this.events.push({ kind: "turn-end", outcome: "finished", at });
    else if (subtype === "chat_compression") {
      this.events.push(...compactedTo(asObject(payload.info).newTokenCount, at));
    } else if (subtype === "turn_result") {
      const error = asText(asObject(payload.error).message);
      this.events.push({ kind: "turn-end", outcome: TURN_RESULTS.get(payload.state) ?? "unknown", error, at });
    } else if (subtype === "rewind") {
      // It goes back to just before the `user` line, which leaves the command of that line on the chain.
      if (this.command?.isSent) this.events.length = this.command.start;
      this.command = null;
      this.events.push({ kind: "exit", at });
    }
  }

  private takeCommand({ phase, rawCommand, sentToModel }: Entry, at: unknown): void {
    const text = asText(rawCommand);
    if (phase !== "invocation" || text === null) return;
    this.command = { text, isSent: sentToModel === true, start: this.events.length };
    if (this.command.isSent) this.events.push(...newTurn("person", text, at));
  }

  private takeError({ status_code: status, error_message: message, model }: Entry, at: unknown): void {
    this.errors++;
    const isRetried = this.errors % MOST_ATTEMPTS > 0 && (status === 429 || asCount(status) >= 500);
    this.events.push({ kind: "request", at }, ...modelNamed(model));
    this.ending = isRetried ? null : { kind: "turn-end", outcome: "failed", error: asText(message), at };
  }
}

function callOf({ id, name: written, args: input }: Entry, { timestamp: at, cwd }: Entry): Event {
  const name = asText(written) ?? "";
  const { file_path, notebook_path } = asObject(input);
  const path = EDIT_TOOLS.has(name) ? (asText(file_path) ?? asText(notebook_path)) : null;
  // The session's folder is another after `/cd`.
  const edits = path ? [resolveFrom(asText(cwd), path)] : [];
  return { kind: "call", id, name, input, asks: ASKING_TOOLS.has(name), edits, at };
}

function typedText(entry: Entry): string {
  const shown = asText(asObject(entry.systemPayload).displayText);
  if (shown) return shown;
  const texts = partsOf(entry).flatMap(({ text }) => asText(text) ?? []);
  const attached = texts.findIndex((text) => ATTACHED_FILES.test(text));
  return (attached < 0 ? texts : texts.slice(0, attached)).filter((text) => !INJECTED.test(text)).join("\n");
}
