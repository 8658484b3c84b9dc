import type { PresenceWord, StateWord } from "../state-words";
import { isLive, type Row } from "./row";

/** A socket and a process, in one word. */
export type Openness = Extract<PresenceWord, "open" | "closed" | "indeterminate">;
export type Standing = Pick<Row, "phase" | "state" | "liveness" | "process">;

export function openness(row: Standing): Openness | null {
  if (isLive(row)) return "open";
  if (row.liveness === "indeterminate") return "indeterminate";
  // pi also runs without its socket, so that alone does not close a turn that is under way.
  const isAsleep = row.liveness === "dormant" && row.phase !== "working" && row.phase !== "blocked";
  return isAsleep || row.process.status === "gone" ? "closed" : null;
}

export function fitsWord(row: Standing, word: StateWord): boolean {
  // A process that is `unknown` says nothing of the session's state.
  const isStatus = word !== "unknown" && word === row.process.status;
  return isStatus || word === row.phase || word === row.state || word === row.liveness || word === openness(row);
}
