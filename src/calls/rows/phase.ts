import type { Presence } from "../../evidence/presence";
import { isUnfinished, type Phase, type State } from "../../transcript/state";

/** How long an unfinished turn may be quiet, with no evidence either way, before it is stale. */
export const STALE_MS = 3_600_000;

/** What is known of a session itself, before its subagents are looked at. */
export interface Standing {
  readonly state: State;
  readonly presence: Presence;
  readonly quietMs: number;
  readonly backgroundAgents: number;
}

/** The state that a process makes certain, where it differs from the transcript's. */
export function stateFromProcess(state: State, { status, says, startedAfterTurn }: Presence): State | null {
  if (says === "blocked") return state === "needs-input" ? null : "needs-input";
  const isDead = status === "gone" || says === "idle" || (startedAfterTurn && says !== "busy");
  return isUnfinished(state) && isDead ? "interrupted" : null;
}

export function isStale({ presence, quietMs }: Standing): boolean {
  return presence.status === "unknown" && !presence.isSuspended && quietMs >= STALE_MS;
}

/** Whether subagents of this session can still be at work. */
export function mayHaveSubagentsAtWork({ status, says, isSuspended }: Presence): boolean {
  return status !== "gone" && says !== "idle" && !isSuspended;
}

export function phaseOf(standing: Standing, subagents: readonly Phase[]): Phase {
  const own = ownPhase(standing);
  if (own === "blocked" || subagents.includes("blocked")) return "blocked";
  return own !== "stopped" && subagents.includes("working") ? "working" : own;
}

function ownPhase(standing: Standing): Phase {
  const { state, presence, backgroundAgents } = standing;
  if (state === "interrupted" || state === "failed") return "stopped";
  if (isUnfinished(state)) {
    if (presence.isSuspended) return "stopped";
    if (isStale(standing)) return "unknown";
    return state === "needs-input" ? "blocked" : "working";
  }
  const hasBackground = backgroundAgents > 0 && mayHaveSubagentsAtWork(presence) && !isStale(standing);
  if (hasBackground || (presence.says === "busy" && !presence.isSuspended)) return "working";
  return state === "unknown" ? "unknown" : "finished";
}
