import { isMail, mail } from "../../entwurf/mail";
import { type Event, type Outcome, prompt } from "../../format/events";
import { asObject, asText, type Entry, textOf } from "../../source/json";
import { agentNotice, newTurn, replyText, thought } from "../events";
import { Calls } from "./calls";
import { agentPayload, announcesGoal, messageText, newObjective, noticeIn, unmarkedPrompt, whoSaid } from "./messages";
import { type Dialect, isResponse, modelAndSize, type Part, partOf } from "./roles";

/** Decodes the lines of one step. */
export class StepDecoder {
  private readonly events: Event[] = [];
  private readonly calls = new Calls(this.events);
  /** Held back, because a tool can end after its turn has. */
  private end: Event | null = null;
  /** Whether the end is only a reply that nothing has followed yet. */
  private isEndAssumed = false;
  private error: string | null = null;
  private hasRequest = false;
  /** Where the turn starts among the events, while it has no prompt. */
  private unpromptedStart: number | null = null;
  private hasLocalWork = false;
  private isReviewStarting = false;
  private isGoalAnnounced = false;

  constructor(private readonly dialect: Dialect) {}

  decode(entries: readonly Entry[]): Event[] {
    for (const entry of entries) {
      const part = partOf(entry, this.dialect.hasTurnMarkers);
      if (isResponse(part.role)) this.takeResponse(part, entry.timestamp);
      else this.take(part, entry.timestamp);
    }
    this.calls.finish();
    this.confirmEnd();
    return this.events;
  }

  private takeResponse({ role, body }: Part, at: unknown): void {
    if (!this.hasRequest) this.add({ kind: "request", at });
    this.hasRequest = true;
    this.error = null;
    if (this.isEndAssumed) this.end = null;
    if (role === "call") this.calls.start(body, at);
    else if (role === "hosted-call") this.calls.takeHosted(body, at);
    else if (role === "thinking") this.add(thought(textOf(body.summary) || textOf(body.content), at));
    else {
      this.add(replyText(messageText(body), at));
      if (this.dialect.hasTurnMarkers || body.phase === "commentary") return;
      this.endTurn("finished", null, at);
      this.isEndAssumed = true;
    }
  }

  private take({ role, body }: Part, at: unknown): void {
    switch (role) {
      case "turn-start":
        if (!this.isReviewStarting) this.startTurn(at);
        break;
      case "turn-end":
        this.completeTurn(body, at);
        break;
      case "abort":
        this.endTurn("interrupted", null, at);
        break;
      // 0.118 reports a failure as this event, followed by an ordinary `task_complete`.
      case "error":
        this.error = asText(body.message) ?? "";
        if (!this.dialect.hasTurnMarkers) this.endTurn("failed", this.error, at);
        break;
      // After taking turns back, 0.118 is at its prompt.
      case "rollback":
        this.endTurn("finished", null, at);
        break;
      case "compaction":
        this.hasLocalWork = true;
        this.add({ kind: "compaction", at });
        break;
      // The prompt of a review is the reviewer's, which Codex writes.
      case "prompt":
        if (!this.isReviewStarting) this.takePrompt(messageText(body), body, at);
        this.isReviewStarting = false;
        break;
      case "review":
        this.isReviewStarting = true;
        this.add(...newTurn("person", `/review ${asText(body.user_facing_hint) ?? ""}`.trim(), at));
        break;
      case "goal":
        this.takeGoal(body, at);
        break;
      // A hook's feedback is no item, but what the model said before it is not the answer.
      case "hook":
        this.add(agentNotice("", at));
        break;
      case "from-agent":
        this.takeNotice(agentPayload(body), at);
        break;
      case "input":
        this.takeInput(body, at);
        break;
      // One that answers no call is context, or another thread's message.
      case "output":
        if (body.call_id || body.type === "tool_search_output") this.calls.end(body, at);
        else this.takeNotice(noticeIn(textOf(body.output)), at);
        break;
      case "command":
      case "file-change":
      case "mcp":
        this.calls.takeEffect(role, body, at);
        break;
      case "settings":
      case "tokens":
        this.events.push(...modelAndSize(body));
        break;
    }
  }

  private startTurn(at: unknown): void {
    this.add({ kind: "turn-start", at });
    this.unpromptedStart = this.events.length - 1;
    this.hasLocalWork = false;
    this.error = null;
  }

  private completeTurn(body: Entry, at: unknown): void {
    const error = body.error ? (asText(asObject(body.error).message) ?? asText(body.error) ?? "") : this.error;
    // `/compact` and `!command` are marked as turns. They are none, but show that any older one is over.
    if (error === null && this.hasLocalWork && this.unpromptedStart !== null)
      this.events[this.unpromptedStart] = { kind: "exit", at };
    this.endTurn(error === null ? "finished" : "failed", error, at);
  }

  private endTurn(outcome: Outcome, error: string | null, at: unknown): void {
    if (!this.isEndAssumed) this.confirmEnd();
    this.isEndAssumed = false;
    this.end = { kind: "turn-end", outcome, error: asText(error), at };
  }

  // Only a client gives a message a `client_id`, so a subagent's others are its parent's.
  private takePrompt(written: string, body: Entry, at: unknown): void {
    this.unpromptedStart = null;
    const { author, text } = whoSaid(written);
    const isParents = this.dialect.isSubagent && !body.client_id;
    this.add(...(isMail(written) ? mail(written, at) : prompt(isParents ? "agent" : author, text, at)));
  }

  private takeGoal(body: Entry, at: unknown): void {
    const objective = newObjective(body, this.isGoalAnnounced);
    this.isGoalAnnounced = false;
    if (objective === null) return;
    this.add(
      { kind: "task", text: objective, at },
      { kind: "message", author: "person", text: `/goal ${objective}`, at },
    );
  }

  private takeInput(body: Entry, at: unknown): void {
    const typed = this.dialect.hasTurnMarkers ? "" : unmarkedPrompt(body);
    const text = typed || textOf(body.content);
    if (typed) this.takePrompt(typed, body, at);
    else if (isMail(text)) this.add({ kind: "mail", text, at });
    else if (text.startsWith("<subagent_notification>")) this.takeNotice(noticeIn(text), at);
    else if (text.startsWith("<user_shell_command>")) {
      this.hasLocalWork = true;
      this.add({ kind: "local", at });
    } else this.isGoalAnnounced ||= announcesGoal(text);
  }

  private takeNotice(text: string | null, at: unknown): void {
    if (text) this.add(agentNotice(text, at));
  }

  private add(...events: Event[]): void {
    this.confirmEnd();
    this.events.push(...events);
  }

  /** Adds the end that was held back. */
  private confirmEnd(): void {
    if (!this.end) return;
    this.calls.finish();
    this.events.push(this.end);
    this.end = null;
  }
}
