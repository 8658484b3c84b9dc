import type { Call, CallResult, Event } from "../format/events";
import { DETAIL_BYTES } from "../system/limits";

type Said = Extract<Event, { kind: "message" }>;

const USUAL_TOOLS_BYTES = 4 * DETAIL_BYTES;

/** How much of the end of a conversation to keep. */
export interface Wanted {
  readonly messages: number;
  readonly tools: number;
  /** Whether that number was asked for. The usual one is not worth reading all of a session that has no tools. */
  readonly insistsOnTools: boolean;
  readonly thinking: boolean;
  readonly answer: boolean;
}

/** A call, and what has become of it. */
export interface RecentCall {
  readonly call: Call;
  readonly result: CallResult | undefined;
  readonly isInCurrentStep: boolean;
}

/** Collects the last messages, calls and thinking, and the final reply, from events that come newest first. */
export class Recent {
  /** Newest first, as are the calls. */
  readonly messages: Said[] = [];
  readonly calls: RecentCall[] = [];
  thinking: string | null = null;
  /** The replies after the last call or prompt, joined. */
  answer: string | null = null;
  private isAnswerOpen: boolean;
  private hasSeenTurn = false;
  private readonly results = new Map<unknown, CallResult>();

  /** `shorten` is applied at once, so that nothing large is held. */
  constructor(
    private readonly wanted: Wanted,
    private readonly shorten: (text: string) => string,
  ) {
    this.isAnswerOpen = wanted.answer;
  }

  /** Whether there is no need to read further back than `passedBytes` before the state. */
  isComplete(passedBytes: number): boolean {
    const { messages, tools, insistsOnTools, thinking } = this.wanted;
    const hasTools = this.calls.length >= tools || (!insistsOnTools && passedBytes > USUAL_TOOLS_BYTES);
    const hasThinking = !thinking || this.thinking !== null;
    return this.messages.length >= messages && hasTools && hasThinking && !this.isAnswerOpen;
  }

  take(event: Event, isInCurrentStep: boolean): void {
    const { wanted } = this;
    if (this.isAnswerOpen) this.extendAnswer(event, isInCurrentStep);
    if (event.kind === "message" && this.messages.length < wanted.messages && event.text.trim()) {
      this.messages.push({ ...event, text: this.shorten(event.text) });
    } else if (event.kind === "thinking" && wanted.thinking && event.text.trim()) {
      this.thinking ??= this.shorten(event.text);
    } else if (event.kind === "result" && this.calls.length < wanted.tools) {
      this.results.set(event.id, { ...event, text: this.shorten(event.text) });
    } else if (event.kind === "call" && this.calls.length < wanted.tools && event.name) {
      this.calls.push({ call: event, result: this.results.get(event.id), isInCurrentStep });
      this.results.delete(event.id);
    }
  }

  private extendAnswer(event: Event, isInCurrentStep: boolean): void {
    if (event.kind === "answer") {
      this.answer ??= event.text;
      return;
    }
    if (event.kind === "message" && event.author === "assistant") {
      if (!event.text.trim()) return;
      this.answer = this.answer === null ? event.text : event.text + (event.isCut ? "" : "\n\n") + this.answer;
      return;
    }
    // A rewind or a local command can write an end with no turn before it. The answer is then the older turn's.
    this.hasSeenTurn ||= event.kind === "request" || event.kind === "message";
    const isTurnBefore =
      event.kind === "turn-end" &&
      !isInCurrentStep &&
      (this.hasSeenTurn || this.answer !== null || event.outcome !== "finished");
    const isMidTurnMessage = event.kind === "message" && this.answer !== null;
    if (isTurnBefore || isMidTurnMessage || event.kind === "turn-start" || event.kind === "call")
      this.isAnswerOpen = false;
  }
}
