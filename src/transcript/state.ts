import type { TranscriptEvent } from "../harness/events";

/**
 * What a session is doing: an estimate. `needs-input` is blocked mid-turn on a person; `waiting-for-user` is a
 * finished turn.
 * @public
 */
export type State =
  "tool-running" | "awaiting-assistant" | "waiting-for-user" | "needs-input" | "interrupted" | "failed" | "unknown";

/** The state, with the tools that it waits for or the error that it ended in. */
export interface Verdict {
  readonly state: State;
  readonly pendingTools: readonly string[];
  readonly error: string | null;
}

const AFTER_TURN = {
  finished: "waiting-for-user",
  interrupted: "interrupted",
  failed: "failed",
  unknown: "unknown",
} as const;

export function isUnfinished(state: State): boolean {
  return state === "tool-running" || state === "awaiting-assistant" || state === "needs-input";
}

/** The one state rule, for every harness. It takes events newest first. */
export class StateRule {
  private readonly answered = new Set<unknown>();
  private readonly pending: string[] = [];
  private hasCalls = false;
  private isBlocked = false;
  private hasExited = false;

  /** The verdict, as soon as this event settles it. */
  take(event: TranscriptEvent): Verdict | null {
    if (event.kind === "result") this.answered.add(event.id);
    else if (event.kind === "approval") this.isBlocked = true;
    else if (event.kind === "exit") this.hasExited = true;
    else if (event.kind === "call") {
      this.hasCalls = true;
      if (this.answered.has(event.id)) return null;
      this.pending.push(event.name);
      this.isBlocked ||= event.asks;
    } else if (event.kind === "turn-end" && !this.hasCalls) {
      return { state: AFTER_TURN[event.outcome], pendingTools: [], error: event.error ?? null };
    } else if (event.kind === "turn-end" || event.kind === "request") return this.midTurn();
    return null;
  }

  /** The verdict when the events ran out before one settled it; `null` if there was no sign of a turn. */
  conclude(isWholeFile: boolean): Verdict | null {
    return this.hasCalls || (isWholeFile && this.answered.size > 0) ? this.midTurn() : null;
  }

  private midTurn(): Verdict {
    if (this.hasExited) return { state: "interrupted", pendingTools: [], error: null };
    const working = this.pending.length ? "tool-running" : "awaiting-assistant";
    return {
      state: this.isBlocked ? "needs-input" : working,
      pendingTools: this.pending.filter(Boolean).reverse(),
      error: null,
    };
  }
}
