import { type Event, handedIn, type Outcome } from "../../format/events";
import { asObject, asText, blocksOf, type Entry, textOf } from "../../source/json";
import { approvalClosed, compactedTo, planQuestion } from "../events";
import { editedFiles } from "./edits";
import { continuesTurn, messageEvents } from "./prompts";
import { blockEvents, modelAndSize, modelChange } from "./reply";

/** What a step cannot tell of itself. */
export interface Setting {
  readonly home: string;
  /** The text of OMP's plan, by its `local://` name. */
  readonly readPlan: (url: string) => string | null;
}

/** A type that pi never writes, for the part of the conversation that the file has lost. */
export const MISSING = "missing";

// OMP stops a request itself to show a plan, apply a rule or compact, and no turn ends by that.
const SILENT_ABORT = "__omp.silent_abort__";
const FAILED_ATTEMPT = new Set<unknown>(["error", "length"]);
const PLAN_REVIEW = "plan review";

/** The events of one step. The end of a turn is held back, since the lines after a reply can undo it. */
export class StepDecoder {
  private readonly events: Event[] = [];
  /** By the call's id. */
  private readonly results = new Map<unknown, Entry>();
  private lastReply: Entry | null = null;
  private ending: Event[] = [];
  private exit: Event | null = null;
  private erroredId: unknown;
  private mayBeInReview = false;

  constructor(
    private readonly entries: readonly Entry[],
    private readonly setting: Setting,
  ) {}

  decode(): Event[] {
    for (const entry of this.entries) {
      const message = asObject(entry.message);
      if (message.role === "assistant") this.lastReply = entry;
      else if (message.role === "toolResult") this.results.set(message.toolCallId, message);
    }
    for (const entry of this.entries) this.take(entry);
    this.close();
    return this.events;
  }

  private take(entry: Entry): void {
    const at = entry.timestamp;
    switch (entry.type) {
      case "message":
        this.takeMessage(entry, asObject(entry.message));
        return;
      case "custom_message":
        this.takePrompt(entry, at);
        return;
      case "model_change":
        this.events.push(...modelChange(entry));
        return;
      case "context_edit":
        // pi hides a failed attempt from the model before it tries again.
        if (entry.targetId && entry.targetId === this.erroredId) this.goOn(at);
        return;
      case "compaction":
        this.close();
        this.events.push(...compactedTo(entry.tokensAfter, at));
        return;
      case "mode_change":
        if (entry.mode === "plan" || !this.mayBeInReview) return;
        this.close();
        this.events.push(approvalClosed(PLAN_REVIEW, undefined));
        return;
      case MISSING:
        this.end("unknown", at);
        return;
      case "custom":
        // After SIGTERM, OMP writes the tool's result after this line.
        if (entry.customType === "session_exit") this.exit = { kind: "exit", at };
    }
  }

  private takeMessage(entry: Entry, message: Entry): void {
    const at = entry.timestamp;
    if (message.role === "assistant") this.takeReply(entry, message);
    else if (message.role === "toolResult") this.takeResult(message, at);
    else if (message.role === "bashExecution" || message.role === "pythonExecution")
      this.events.push({ kind: "local", at });
    else this.takePrompt(message, at);
  }

  private takePrompt(message: Entry, at: unknown): void {
    if (continuesTurn(message)) {
      this.goOn(at);
      return;
    }
    const events = messageEvents(message, at);
    if (events.length > 0) this.close();
    this.events.push(...events);
  }

  private takeReply(entry: Entry, reply: Entry): void {
    const at = entry.timestamp;
    const { stopReason, errorMessage } = reply;
    const isSilent = stopReason === "aborted" && errorMessage === SILENT_ABORT;
    const isRetried = entry !== this.lastReply && FAILED_ATTEMPT.has(stopReason);
    const blocks = isRetried ? [] : blocksOf(reply.content);
    this.mayBeInReview = isSilent;
    if (isSilent && blocks.length === 0) return;

    this.close();
    this.events.push({ kind: "request", at });
    const editsOf = (call: Entry): string[] =>
      editedFiles(call, asObject(this.results.get(call.id)), this.setting.home);
    const { events, isCalling } = blockEvents(blocks, reply.provider, editsOf, at);
    for (const event of events.concat(modelAndSize(reply))) this.events.push(event);
    if (isRetried || isSilent || stopReason === "deferred") return;
    if (stopReason === "aborted") this.end("interrupted", at);
    else if (stopReason === "error") {
      this.end("failed", at, asText(errorMessage));
      this.erroredId = entry.id;
    } else if (!isCalling) this.end("finished", at);
  }

  private takeResult({ toolCallId: id, toolName, content, isError, details }: Entry, at: unknown): void {
    this.events.push({
      kind: "result",
      id,
      tool: asText(toolName),
      text: textOf(content),
      failed: isError === true,
      at,
    });
    if (isError === true) return;
    const device = asObject(asObject(details).xdev);
    if (toolName === "yield") this.takeYield(asObject(details), at);
    else if (device.tool === "propose") this.askForReview(asText(asObject(device.inner).planFilePath), at);
  }

  /** A subagent's `yield` ends its turn, unless a list of types makes it one part of its result. */
  private takeYield({ status, type, data, error }: Entry, at: unknown): void {
    if (status === "aborted") this.end("failed", at, asText(error));
    else if (status === "success" && !(Array.isArray(type) && type.length > 0)) {
      this.end("finished", at);
      this.ending.unshift(...handedIn(data, at));
    }
  }

  /** OMP ends the turn, and shows the plan until the person leaves plan mode or writes again. */
  private askForReview(url: string | null, at: unknown): void {
    this.end("finished", at);
    this.mayBeInReview = true;
    const question = planQuestion(url, this.setting.readPlan);
    this.ending.push({ kind: "approval", id: PLAN_REVIEW, question, at });
  }

  private goOn(at: unknown): void {
    this.ending = [];
    this.events.push({ kind: "request", at });
  }

  private end(outcome: Outcome, at: unknown, error: string | null = null): void {
    this.ending = [{ kind: "turn-end", outcome, error, at }];
  }

  private close(): void {
    this.events.push(...this.ending);
    if (this.exit) this.events.push(this.exit);
    this.ending = [];
    this.exit = null;
  }
}
