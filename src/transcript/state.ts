import type { Call, Event } from "../format/events";

/**
 * Every state. `needs-input` is blocked mid-turn on a person; `waiting-for-user` is a finished turn.
 * @public
 */
export const STATES = [
  "tool-running",
  "awaiting-assistant",
  "waiting-for-user",
  "needs-input",
  "interrupted",
  "failed",
  "unknown",
] as const;

/**
 * What a session is doing: an estimate.
 * @public
 */
export type State = (typeof STATES)[number];

/**
 * Every phase. `blocked`: it or a subagent needs input. `working`: an unfinished turn, or subagents that still work.
 * `stopped`: interrupted, failed or suspended.
 * @public
 */
export const PHASES = ["blocked", "working", "finished", "stopped", "unknown"] as const;

/**
 * A session in one word, from its state, its process and its subagents.
 * @public
 */
export type Phase = (typeof PHASES)[number];

/** The state, with the calls that it waits for or the error that it ended in. */
export interface Verdict {
  readonly state: State;
  /** Oldest first. */
  readonly pending: readonly Call[];
  /** What an open permission prompt asks, where the harness says. */
  readonly approval: string | null;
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

/** A verdict that waits for nothing. */
export function settled(state: State, error: string | null = null): Verdict {
  return { state, pending: [], approval: null, error };
}

/** The one state rule, for every harness. It takes events newest first. */
export class StateRule {
  private readonly answered = new Set<unknown>();
  private readonly pending: Call[] = [];
  private approval: string | null = null;
  private hasCalls = false;
  private isBlocked = false;
  private hasExited = false;

  /** The verdict, as soon as this event settles it. */
  take(event: Event): Verdict | null {
    switch (event.kind) {
      case "result":
        this.answered.add(event.id);
        return null;
      case "approval":
        if (event.id !== undefined && this.answered.has(event.id)) return null;
        this.isBlocked = true;
        this.approval = event.question ?? this.approval;
        return null;
      case "exit":
        this.hasExited = true;
        return null;
      case "call":
        this.hasCalls = true;
        if (this.answered.has(event.id)) return null;
        this.pending.push(event);
        this.isBlocked ||= event.asks;
        return null;
      case "turn-end":
        return this.hasCalls || this.isBlocked ? this.midTurn() : settled(AFTER_TURN[event.outcome], event.error);
      case "request":
      case "turn-start":
        return this.midTurn();
      default:
        return null;
    }
  }

  /** The verdict when the events ran out before one settled it; `null` if there was no sign of a turn. */
  conclude(isWholeFile: boolean): Verdict | null {
    return this.hasCalls || (isWholeFile && this.answered.size > 0) ? this.midTurn() : null;
  }

  private midTurn(): Verdict {
    if (this.hasExited) return settled("interrupted");
    const working = this.pending.length ? "tool-running" : "awaiting-assistant";
    const { approval } = this;
    return {
      state: this.isBlocked ? "needs-input" : working,
      pending: this.pending.toReversed(),
      approval,
      error: null,
    };
  }
}
