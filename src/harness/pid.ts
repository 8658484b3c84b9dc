import type { ProcessEvidence, System } from "../system/system";

// The boot clock and file times are rounded differently.
const CLOCK_SLACK_MS = 2000;

/**
 * Whether `pid` is still the process that wrote a file. Pids are reused, so the start time must match: the recorded
 * one, or where the file holds none, any time before the file was written.
 */
export function judgePid(
  system: System,
  pid: number,
  writtenMs: number,
  recordedTicks: string | null,
): ProcessEvidence {
  const start = system.processStart(pid);
  if (!start) return { status: "gone", pid };
  if (recordedTicks !== null && start.ticks !== null) {
    return { status: recordedTicks === start.ticks ? "running" : "gone", pid };
  }
  if (start.epochMs === null) return { status: "unknown", pid };
  return { status: start.epochMs <= writtenMs + CLOCK_SLACK_MS ? "running" : "gone", pid };
}

/** A value that can be a pid, else `null`. Zero and negative numbers would name process groups. */
export function asPid(value: unknown): number | null {
  return typeof value === "number" && Number.isInteger(value) && value > 0 && value < 2 ** 31 ? value : null;
}
