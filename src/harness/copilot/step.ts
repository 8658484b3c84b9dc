import { type Event, type Outcome, prompt } from "../../format/events";
import { asCount, asObject, asObjects, asText, between, type Entry } from "../../source/json";
import { agentNotice, approvalClosed, replyText, thought } from "../events";
import type { FolderAt } from "./folders";
import { authorOf, isFreshStart, settingsIn } from "./lines";
import { approvalOf, callOf, resultOf, withEditedFiles } from "./tools";

/** No event says that a turn has finished. A reply without tool requests does, unless what follows it goes on. */
export class StepDecoder {
  private readonly events: Event[] = [];
  /** Where each call is among the events, by its id. */
  private readonly calls = new Map<unknown, number>();
  /** The end that a later line can still take back. */
  private end: Event | null = null;
  private hookFeedback: unknown = null;

  constructor(private readonly folderAt: FolderAt) {}

  decode(entries: readonly Entry[]): Event[] {
    for (const { type, data, timestamp } of entries) {
      const body = asObject(data);
      this.take(type, body, timestamp);
      this.events.push(...settingsIn(type, body));
    }
    this.confirmEnd();
    return this.events;
  }

  private take(type: unknown, body: Entry, at: unknown): void {
    switch (type) {
      case "user.message":
        this.takeUserMessage(body, at);
        break;
      case "system.notification":
        if (asObject(body.kind).type !== "instruction_discovered") this.takeNotice(asText(body.content) ?? "", at);
        break;
      case "assistant.turn_start":
        this.goOn(at);
        break;
      case "assistant.message":
        this.takeReply(body, at);
        break;
      case "session.task_complete":
        this.completeTask(body, at);
        break;
      case "hook.end":
        if (body.hookType !== "agentStop" || asObject(body.output).decision !== "block") break;
        this.hookFeedback = asObject(body.output).reason;
        this.goOn(at);
        break;
      case "tool.execution_start":
        if (!this.calls.has(body.toolCallId) && body.toolName !== "local_shell") this.addCall(body, at);
        break;
      case "tool.execution_complete":
        if (!body.isUserRequested) this.endCall(body, at);
        break;
      case "tool.user_requested":
        this.add({ kind: "local", at });
        break;
      case "permission.requested":
        if (!body.resolvedByHook) this.events.push(approvalOf(body, at));
        break;
      case "permission.completed":
        this.events.push(approvalClosed(approvalOf(body, at).id, at));
        break;
      case "abort":
        this.replaceEnd("interrupted", null, at);
        break;
      case "session.error":
        this.replaceEnd("failed", asText(body.message), at);
        break;
      case "session.compaction_start":
        this.confirmEnd();
        break;
      case "session.compaction_complete":
        if (body.success !== false) this.add({ kind: "compaction", at });
        break;
      case "session.shutdown":
        this.add({ kind: "exit", at });
        break;
      // A killed process writes no shutdown. Another client can also join a session that is at work.
      case "session.resume":
        if (isFreshStart(body)) this.add({ kind: "exit", at });
        break;
    }
  }

  private takeUserMessage(body: Entry, at: unknown): void {
    const author = authorOf(body);
    const text = asText(body.content) ?? "";
    // A stop hook's feedback has no `source`; only the hook's own line tells it from a prompt.
    if (body.isAutopilotContinuation || text === this.hookFeedback) this.goOn(at);
    else if (author === null) this.confirmEnd();
    else {
      if (body.delivery === "steering") this.end = null;
      this.add(...prompt(author, text, at));
    }
  }

  private takeNotice(content: string, at: unknown): void {
    this.add(agentNotice(between(content, "system_notification") ?? content, at));
  }

  private takeReply(body: Entry, at: unknown): void {
    const chunk = asCount(body.chunkIndex);
    if (chunk === 0) this.add({ kind: "request", at });
    this.add(thought(body.reasoningText, at), replyText(body.content, at));
    for (const request of asObjects(body.toolRequests)) this.addCall(request, at);
    const isLastChunk = chunk + 1 >= asCount(body.chunkCount);
    if (isLastChunk && this.calls.size === 0) this.end = { kind: "turn-end", outcome: "finished", at };
  }

  // Autopilot ends with a call, whose summary is the answer. A reviewer can refuse it, and the turn goes on.
  private completeTask({ summary, success, outcome }: Entry, at: unknown): void {
    if (outcome === "continue" || (success === false && outcome !== "blocked")) return;
    this.add(replyText(summary, at));
    this.end = { kind: "turn-end", outcome: "finished", at };
  }

  // The empty message is no item. It keeps the reply before it out of the answer.
  private goOn(at: unknown): void {
    if (this.end) this.events.push(agentNotice("", at));
    this.end = null;
    this.add({ kind: "request", at });
  }

  private addCall(request: Entry, at: unknown): void {
    this.add(callOf(request, at));
    this.calls.set(request.toolCallId, this.events.length - 1);
  }

  private endCall(body: Entry, at: unknown): void {
    const index = this.calls.get(body.toolCallId) ?? -1;
    const call = this.events[index];
    if (call?.kind === "call") this.events[index] = withEditedFiles(call, body, this.folderAt);
    this.events.push(resultOf(body, at));
  }

  private replaceEnd(outcome: Outcome, error: string | null, at: unknown): void {
    this.end = null;
    this.add({ kind: "turn-end", outcome, error, at });
  }

  private add(...events: Event[]): void {
    this.confirmEnd();
    this.events.push(...events);
  }

  private confirmEnd(): void {
    if (this.end) this.events.push(this.end);
    this.end = null;
  }
}
