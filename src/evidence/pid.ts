import type { ProcessEvidence, ProcessStart } from "../system/system";
import type { Marker } from "./rules";

/** The boot clock and file times are rounded differently, and `ps` gives whole seconds. */
export const CLOCK_SLACK_MS = 2000;

/** A value that can be a pid, else `null`. Zero and negative numbers would name process groups. */
export function asPid(value: unknown): number | null {
  return typeof value === "number" && Number.isInteger(value) && value > 0 && value < 2 ** 31 ? value : null;
}

/**
 * Whether a live process is the one that wrote a marker. Pids are reused, so the start time must match: the recorded
 * one, or where the two cannot be compared, any time before the marker was written. That is the weaker test, so it
 * fails for a process that `isStranger`: one known to have another program's name.
 */
export function matchStart(marker: Marker, live: ProcessStart, isStranger: boolean): ProcessEvidence["status"] {
  const recorded = marker.start ?? "";
  const isTicks = /^\d+$/.test(recorded);
  if (isTicks && live.ticks !== null) return recorded === live.ticks ? "running" : "gone";
  if (live.epochMs === null) return "unknown";
  if (/^\w{3} \w{3} +\d+ [\d:]{8} \d{4}$/.test(recorded)) {
    const apartMs = Math.abs(live.epochMs - Date.parse(`${recorded} UTC`));
    if (apartMs < 1000) return "running";
    return apartMs > CLOCK_SLACK_MS ? "gone" : "unknown";
  }
  if (live.epochMs > marker.markedMs + CLOCK_SLACK_MS) return "gone";
  return isStranger ? "unknown" : "running";
}
