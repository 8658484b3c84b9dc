import { type Event, type Outcome, prompt } from "../../format/events";
import type { Prompt } from "./user-line";

/** The events of one step. A reply only seems to end its turn, until the lines after it have had their say. */
export class StepEvents {
  /** How the turn has ended in this step, if it has. */
  outcome: Outcome | null = null;
  private readonly events: Event[] = [];
  private likelyEnd: { readonly at: unknown } | null = null;

  get isOver(): boolean {
    return this.likelyEnd !== null || this.outcome !== null;
  }

  add(events: readonly Event[]): void {
    for (const event of events) this.events.push(event);
  }

  // Prompts that were queued during a turn start the next one together, so none ends the turn of the one before.
  start({ author, text, isTask }: Omit<Prompt, "kind">, at: unknown): void {
    this.confirmEnd();
    this.outcome = null;
    this.add(prompt(author, text, at));
    if (isTask) this.add([{ kind: "task", text }]);
  }

  /** The turn has finished, unless a Stop hook, Esc or an error follows. */
  expectEnd(at: unknown): void {
    this.likelyEnd = { at };
  }

  cancelEnd(): void {
    this.likelyEnd = null;
  }

  confirmEnd(): void {
    if (this.likelyEnd && !this.outcome) this.end("finished", this.likelyEnd.at);
    this.likelyEnd = null;
  }

  end(outcome: Outcome, at: unknown, error: string | null = null): void {
    this.likelyEnd = null;
    this.outcome = outcome;
    this.add([{ kind: "turn-end", outcome, error, at }]);
  }

  /** A turn that is still open will never go on. It has no time: nothing says when, or that the program ended. */
  loseOpenTurn(): void {
    this.confirmEnd();
    this.add([{ kind: "exit" }]);
  }

  finish(): Event[] {
    this.confirmEnd();
    return this.events;
  }
}
