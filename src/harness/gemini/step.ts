import { type Event, handedIn, modelAndUsage, type Outcome } from "../../format/events";
import { asCount, asObject, asObjects, asText, blocksOf, type Entry, textOf } from "../../source/json";
import { newTurn, type Prompter, replyText, thought } from "../events";
import { callEvent, callsOf, isLost, type PlanReader, responsesIn, resultEvent } from "./calls";
import { HOOK_FEEDBACK, isCancel, replyMeaning, steeringText, TAKEN_BACK, typedText, userMeaning } from "./messages";

/** What a step cannot tell of itself. */
export interface Setting {
  /** Who writes the prompts. */
  readonly author: Prompter;
  readonly readPlan: PlanReader;
}

type Ending = Extract<Event, { kind: "turn-end" }>;

const API_ERROR = "[API Error";
const HALTED =
  /^(?:A potential loop was detected|Agent execution stopped|The session has reached the maximum|Sending this message \()/;

/** The events of one step. Gemini marks no end of a turn, so the lines after a reply can still change how it ended. */
export class StepDecoder {
  private readonly events: Event[] = [];
  /** The newest line of each reply. */
  private readonly replies = new Map<unknown, Entry>();
  /** By the call's id. */
  private readonly responses = new Map<unknown, Entry>();
  private hasSkill = false;
  /** The call with which a subagent gave its result. */
  private handIn: Entry | undefined;
  private ending: Ending | null = null;
  private awaits: "model" | "tools" | "nothing" = "nothing";

  constructor(
    private readonly entries: readonly Entry[],
    private readonly setting: Setting,
  ) {}

  decode(): Event[] {
    for (const entry of this.entries) this.survey(entry);
    for (const entry of this.entries) this.take(entry);
    if (this.ending) this.events.push(this.ending);
    return this.events;
  }

  private survey(entry: Entry): void {
    if (entry.type === "user")
      for (const response of responsesIn(entry.content)) this.responses.set(response.id, response);
    if (entry.type !== "gemini") return;
    const meaning = replyMeaning(entry);
    if (meaning === "reply") this.replies.set(entry.id, entry);
    this.hasSkill ||= meaning === "skill";
  }

  private take(entry: Entry): void {
    const at = entry.timestamp;
    if (entry.type === "user") this.takeUser(entry);
    else if (entry.type === "gemini") this.takeGemini(entry);
    else if (entry.type === HOOK_FEEDBACK) this.goOn(at);
    else if (entry.type === TAKEN_BACK) {
      // A headless run that failed leaves nothing else.
      this.end("unknown", at);
      this.awaits = "model";
    } else this.takeNotice(entry);
  }

  private takeUser(entry: Entry): void {
    const at = entry.timestamp;
    const meaning = userMeaning(entry);
    if (meaning === "shell") this.events.push({ kind: "local", at });
    else if (meaning === "results") this.takeResults(entry);
    else if (meaning === "prompt") this.start(steeringText(entry) ?? typedText(entry), at);
    else if (meaning === "continuation") {
      // To break a loop, Gemini takes the prompt back and sends a warning in its place.
      if (this.entries[0]?.type === TAKEN_BACK) this.start(textOf(entry.displayContent), at);
      this.goOn(at);
    }
  }

  private takeResults(entry: Entry): void {
    const at = entry.timestamp;
    const hint = steeringText(entry);
    if (hint) this.events.push({ kind: "message", author: "person", text: hint, at });
    // A resume answers the calls that have no answer yet, those of earlier turns too.
    const resumed = /^(.*)_response$/.exec(asText(entry.id) ?? "")?.[1];
    if (this.hasSkill || (resumed !== undefined && !this.replies.has(resumed))) return;
    if (resumed !== undefined || responsesIn(entry.content).some(isLost)) this.endIfOpen("interrupted", at);
    else if (this.ending?.outcome !== "interrupted" && !this.handIn) {
      this.events.push({ kind: "result", id: null, text: "", failed: false, at });
      this.ending = null;
      this.awaits = "model";
    }
  }

  private takeGemini(entry: Entry): void {
    const at = entry.timestamp;
    const meaning = replyMeaning(entry);
    if (meaning === "summary-reply") this.events.push({ kind: "compaction", at });
    else if (meaning === "interruption") this.endIfOpen("interrupted", at);
    else if (meaning === "empty") this.endIfOpen("finished", at);
    else if (meaning === "reply" && entry === this.entries.find(({ id }) => id === entry.id)) {
      this.takeReply(this.replies.get(entry.id) ?? entry);
    }
  }

  private takeReply(reply: Entry): void {
    const at = reply.timestamp;
    const text = textOf(blocksOf(reply.content).filter((block) => !block.thought));
    const written = callsOf(reply);
    // `/skill` adds a call of its own to the reply before it, or to an empty one.
    const calls = this.hasSkill && written.at(-1)?.name === "activate_skill" ? written.slice(0, -1) : written;
    if (!text && calls.length === 0 && written.length > 0) return;

    const thoughts = asObjects(reply.thoughts).map(({ subject, description }) =>
      [subject, description].filter(asText).join(": "),
    );
    this.events.push(
      { kind: "request", at },
      thought(thoughts.join("\n"), at),
      replyText(text, at),
      ...modelAndUsage(asText(reply.model), null, asCount(asObject(reply.tokens).input)),
    );
    if (calls.length > 0) this.takeCalls(calls, at);
    else if (text) this.end("finished", at);
    else if (this.responses.size === 0 && this.replies.size === 1) {
      // Up to 0.61 a call is written only once it has ended, so an empty reply is all that shows of a running one.
      this.events.push({ kind: "call", id: reply, name: "", input: null, asks: false, at });
      this.awaits = "tools";
    }
  }

  private takeCalls(calls: readonly Entry[], at: unknown): void {
    const results = calls.flatMap((call) => resultEvent(call, this.responses.get(call.id), at) ?? []);
    for (const call of calls) this.events.push(callEvent(call, at, this.setting.readPlan));
    if (calls.some(({ status }) => status === "awaiting_approval")) this.events.push({ kind: "approval", at });
    for (const result of results) this.events.push(result);
    this.awaits = results.length < calls.length ? "tools" : "model";
    this.handIn = calls.find(({ name, status }) => name === "complete_task" && status === "success");
    const endedAt = results.at(-1)?.at;
    if (calls.some(({ status }) => status === "cancelled")) this.end("interrupted", endedAt);
    else if (this.handIn) {
      const { result = this.handIn.args } = asObject(this.handIn.args);
      this.events.push(...handedIn(result, endedAt));
      this.end("finished", endedAt);
    }
  }

  private takeNotice(notice: Entry): void {
    const at = notice.timestamp;
    const text = textOf(notice.content);
    const hasStopped = this.ending?.outcome === "interrupted" || this.ending?.outcome === "failed";
    if (hasStopped) return;
    if (isCancel(notice)) this.end("interrupted", at);
    else if (notice.type === "error" && text.startsWith(API_ERROR)) this.end("failed", at, text);
    // A slash command's complaint is an `error` too.
    else if (this.awaits === "model" && (notice.type === "error" || HALTED.test(text))) this.end("failed", at, text);
  }

  private start(text: string, at: unknown): void {
    this.events.push(...newTurn(this.setting.author, text, at));
    this.awaits = "model";
  }

  private goOn(at: unknown): void {
    this.events.push({ kind: "request", at });
    this.ending = null;
    this.awaits = "model";
  }

  private endIfOpen(outcome: Outcome, at: unknown): void {
    if (this.awaits !== "nothing") this.end(outcome, at);
  }

  private end(outcome: Outcome, at: unknown, error: string | null = null): void {
    this.ending = { kind: "turn-end", outcome, error, at };
    this.awaits = "nothing";
  }
}
