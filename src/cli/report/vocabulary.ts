// The words and marks for how a session stands.
import type { Openness, Standing } from "../../calls/rows/openness";
import type { Phase } from "../../index";
import type { Screen, Tone } from "./screen";

export interface Mark {
  readonly fancy: string;
  readonly plain: string;
  readonly tone: Tone;
}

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

export function glyph({ fancy, plain }: Mark, { isPlain }: Screen): string {
  return isPlain ? plain : fancy;
}

/** What the socket says, and the process where it adds to that. Empty without evidence. */
export function presence({ liveness, process }: Standing): string[] {
  if (liveness === "unprobed") return process.status === "unknown" ? [] : [process.status];
  return liveness !== "alive" && process.status === "running" ? [liveness, "running"] : [liveness];
}
