import type { Event } from "../../format/events";
import { asCount, asObject, asText, blocksOf, type Entry, textOf } from "../../source/json";
import { agentNotice, compactedTo, modelNamed, replyText } from "../events";
import { replyEvents, resultOf } from "./reply";
import { StepEvents } from "./step-events";
import { typedText } from "./text";
import { isFromAgent, isInterrupt, promptOf, type UserLine, userLine } from "./user-line";

// After these the harness asks again by itself, or writes an error.
const GOES_ON = new Set<unknown>(["tool_use", "max_tokens", "pause_turn"]);
const RESUMED = "No response requested.";

/** The events of one step: a prompt, a command, a reply or a compaction, with the lines that follow it. */
export function decodeStep(entries: readonly Entry[], isSubagent: boolean): Event[] {
  const decoder = new StepDecoder(isSubagent);
  for (const entry of entries) decoder.take(entry);
  const events = decoder.step.finish();
  const branch = asText(entries.findLast(({ gitBranch }) => gitBranch !== undefined)?.gitBranch);
  // `HEAD` stands for no repository, or no branch.
  if (branch) events.push({ kind: "branch", text: branch === "HEAD" ? "" : branch });
  return events;
}

class StepDecoder {
  readonly step = new StepEvents();
  private hasPrompt = false;
  private hasReply = false;
  private calls = 0;
  private readonly results = new Map<unknown, Event>();
  /** A command that has started no turn so far. */
  private command: { readonly text: string; readonly at: unknown; hasOutput: boolean } | null = null;
  private previous: Entry | null = null;

  constructor(private readonly isSubagent: boolean) {}

  take(entry: Entry): void {
    const { type, subtype, timestamp: at } = entry;
    if (type === "assistant") this.takeAssistant(entry, asObject(entry.message));
    else if (type === "user" || subtype === "local_command") this.takeUser(entry, userLine(entry, this.isSubagent));
    else if (type === "attachment") this.takeAttachment(asObject(entry.attachment), at);
    else if (subtype === "turn_duration") this.takeDuration(entry);
    else if (subtype === "compact_boundary") this.takeCompaction(asObject(entry.compactMetadata), at);
    // `/background` goes on in another file.
    else if (type === "continued-in") this.step.loseOpenTurn();
    this.previous = entry;
  }

  private takeAssistant(entry: Entry, { content, model, stop_reason }: Entry): void {
    const at = entry.timestamp;
    if (entry.isApiErrorMessage === true) this.step.end("failed", at, textOf(content));
    else if (model === "<synthetic>") this.takeSynthetic(textOf(content), at);
    else this.takeReply(entry, blocksOf(content), stop_reason);
  }

  private takeReply(entry: Entry, blocks: readonly Entry[], stopReason: unknown): void {
    const at = entry.timestamp;
    if (!this.hasReply) this.step.add([{ kind: "request", at }]);
    this.hasReply = true;
    this.step.add(replyEvents(entry));
    for (const { type, id } of blocks) {
      if (type !== "tool_use") continue;
      this.calls++;
      // 2.1.98 can write the result of a quick tool before its call.
      const early = this.results.get(id);
      if (early) this.step.add([early]);
    }
    if (this.calls > 0 || GOES_ON.has(stopReason)) this.step.cancelEnd();
    // 1.x and subagents write no stop reason.
    else if (typeof stopReason === "string" || blocks.some(({ type }) => type === "text")) this.step.expectEnd(at);
  }

  private takeSynthetic(text: string, at: unknown): void {
    const { step } = this;
    if (text === RESUMED) {
      step.loseOpenTurn();
      // The session is back at its prompt. A finished turn, which may lie before a command, keeps its answer.
      if (step.outcome !== "finished" && !this.command) step.end("finished", at);
    } else {
      // The part of a reply that had arrived before Esc.
      step.add([replyText(text, at)]);
      step.expectEnd(at);
    }
  }

  private takeUser(entry: Entry, line: UserLine): void {
    const at = entry.timestamp;
    switch (line.kind) {
      case "results":
        for (const block of blocksOf(asObject(entry.message).content)) this.takeResult(block, at);
        return;
      case "prompt":
        this.hasPrompt = true;
        this.step.start(line, at);
        return;
      case "interrupt":
        this.step.end("interrupted", at);
        return;
      case "summary":
        // Early 1.0 writes no boundary before it.
        if (entry.parentUuid === null) this.step.add([{ kind: "compaction", at }]);
        return;
      case "command":
        this.command = { text: line.text, at, hasOutput: false };
        if (line.text.startsWith("!")) this.step.add([{ kind: "local", at }]);
        break;
      case "output":
        if (this.command) this.command.hasOutput = true;
        // A skill with a context of its own answers so, and the model is not asked.
        else if (this.hasPrompt && this.previous?.type === "user") this.step.expectEnd(at);
        break;
      case "context":
        this.takeContext(entry);
        break;
    }
    if (line.kind === "goal" || line.kind === "feedback" || entry.turnOrigin !== undefined) this.askModel(at);
  }

  private takeContext({ message, turnCompanion, timestamp: at }: Entry): void {
    if (turnCompanion === true) this.step.cancelEnd();
    // In place of a command's output, it is a skill's body.
    if (this.command?.hasOutput === false) this.askModel(at);
    else if (this.previous?.subtype === "scheduled_task_fire") {
      this.step.start({ author: "agent", text: textOf(asObject(message).content) }, at);
    }
  }

  /** The model is asked with no prompt line: for the step's command if it has one, else to go on. */
  private askModel(at: unknown): void {
    this.step.cancelEnd();
    this.step.start({ author: "person", text: this.command?.text ?? "" }, this.command?.at ?? at);
    this.command = null;
  }

  private takeResult(block: Entry, at: unknown): void {
    const text = asText(block.text) ?? "";
    if (block.type === "tool_result") {
      const result = resultOf(block, at);
      this.results.set(block.tool_use_id, result);
      this.step.add([result]);
    } else if (isInterrupt(text)) this.step.end("interrupted", at);
    // A forked subagent is given its task beside the results of its parent's calls.
    else if (text.startsWith("<fork-boilerplate>")) {
      this.step.add([agentNotice(typedText(text), at)]);
    }
  }

  private takeDuration({ timestamp: at, pendingBackgroundAgentCount }: Entry): void {
    // In some versions it also follows an error or Esc.
    if (!this.step.isOver) this.step.expectEnd(at);
    this.step.confirmEnd();
    this.step.add([{ kind: "background", count: asCount(pendingBackgroundAgentCount) }]);
  }

  private takeCompaction({ trigger, postTokens }: Entry, at: unknown): void {
    // `/compact` runs between turns.
    if (trigger === "manual") this.step.loseOpenTurn();
    this.step.add(compactedTo(postTokens, at));
  }

  private takeAttachment(body: Entry, at: unknown): void {
    const { step } = this;
    if (body.type === "model") step.add(modelNamed(asObject(body.identity).modelId));
    // `claude -p` writes no `turn_duration` after these two.
    else if (body.type === "max_turns_reached") step.end("interrupted", at);
    else if (body.type === "hook_stopped_continuation" && this.results.size >= this.calls) step.expectEnd(at);
    else if (body.type === "queued_command" && (body.isMeta !== true || isFromAgent(body))) {
      // A message that arrives during a turn never becomes a user line.
      const { author, text } = promptOf(body, typedText(body.prompt), this.isSubagent);
      if (step.isOver) step.start({ author, text }, at);
      else step.add([{ kind: "message", author, text, at }]);
    }
  }
}
