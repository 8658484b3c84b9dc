// The words by which the map selects rows.
import { PHASES, type Phase, STATES, type State } from "../transcript/state";

/**
 * What a socket or a process shows. `open` and `closed` take both together; the others are values of `liveness` and
 * `process.status`.
 * @public
 */
export type PresenceWord = "open" | "closed" | "indeterminate" | "running" | "gone" | "alive" | "dormant";

export type StateWord = Phase | State | PresenceWord;

export const STATE_WORDS: readonly StateWord[] = [
  ...new Set([...PHASES, ...STATES]),
  ...(["open", "closed", "indeterminate", "running", "gone", "alive", "dormant"] as const),
];
