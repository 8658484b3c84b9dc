// The words and marks for how a session stands. `--state` takes every word here.
import { isLive } from "../../calls/rows/row";
import type { Row } from "../../index";
import { PHASES, type Phase, STATES, type State } from "../../transcript/state";
import type { Screen, Tone } from "./screen";

type Standing = Pick<Row, "phase" | "state" | "liveness" | "process">;

export interface Mark {
  readonly fancy: string;
  readonly plain: string;
  readonly tone: Tone;
}

/** All that a terminal says of a socket and a process. */
export type Openness = "open" | "closed" | "indeterminate";

/** In the order of the headline. */
export const PHASE_MARKS: Readonly<Record<Phase, Mark>> = {
  blocked: { fancy: "!", plain: "!", tone: "alert" },
  working: { fancy: "»", plain: ">", tone: "cyan" },
  finished: { fancy: "✓", plain: "=", tone: "green" },
  stopped: { fancy: "✗", plain: "x", tone: "red" },
  unknown: { fancy: "·", plain: ".", tone: "dim" },
};

export const OPENNESS_MARKS: Readonly<Record<Openness, Mark>> = {
  open: { fancy: "●", plain: "+", tone: "green" },
  closed: { fancy: "○", plain: "-", tone: "dim" },
  indeterminate: { fancy: "?", plain: "?", tone: "yellow" },
};

const PHASES_AND_STATES: readonly string[] = [...new Set([...PHASES, ...STATES])];

export const STATE_WORDS: readonly string[] = [
  ...PHASES_AND_STATES,
  ...["open", "closed", "indeterminate", "running", "gone", "alive", "dormant"],
];

export function isPhaseOrState(word: string): word is Phase | State {
  return PHASES_AND_STATES.includes(word);
}

export function glyph({ fancy, plain }: Mark, { isPlain }: Screen): string {
  return isPlain ? plain : fancy;
}

/** What the socket says, and the process where it adds to that. Empty without evidence. */
export function presence({ liveness, process }: Standing): string[] {
  if (liveness === "unprobed") return process.status === "unknown" ? [] : [process.status];
  return liveness !== "alive" && process.status === "running" ? [liveness, "running"] : [liveness];
}

export function openness(row: Standing): Openness | null {
  if (isLive(row)) return "open";
  if (row.liveness === "indeterminate") return "indeterminate";
  // pi also runs without its socket, so that alone does not close a turn that is under way.
  const isAsleep = row.liveness === "dormant" && row.phase !== "working" && row.phase !== "blocked";
  return isAsleep || row.process.status === "gone" ? "closed" : null;
}

/** Every word of `STATE_WORDS` that is true of a row. */
export function wordsOf(row: Standing): string[] {
  const status = row.process.status === "unknown" ? null : row.process.status;
  return [row.phase, row.state, row.liveness, status, openness(row)].filter((word) => word !== null);
}
