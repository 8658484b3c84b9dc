// For harnesses that keep a small file with a pid beside each session.
import { asText, type Entry } from "../source/json";
import { asPid, CLOCK_SLACK_MS } from "./pid";
import type { Candidate, Tie, Witness } from "./rules";
import { unaccounted } from "./untied";

/**
 * The tie of a marker with a `pid` and perhaps a `hostname`; `null`, with a diagnostic, if it names no process.
 * `pidWrittenMs` is for a file that is rewritten around an old pid.
 */
export async function tieOfMarker(
  path: string,
  marker: Entry,
  nativeId: string,
  witness: Witness,
  pidWrittenMs: number | null = null,
): Promise<Tie | null> {
  const { scope } = witness;
  const markedMs = scope.stat(path)?.modifiedMs;
  if (markedMs === undefined) return null;
  const pid = asPid(marker.pid);
  if (pid === null) {
    scope.report("unrecognised", path, "names no pid");
    return null;
  }
  const tie = { kind: "pid-file", nativeId, markedMs } as const;
  const host = asText(marker.hostname);
  if (host !== null && host !== scope.system.hostname()) return { ...tie, status: "unknown", pid, isElsewhere: true };
  return { ...tie, ...(await witness.judge({ pid, markedMs: pidWrittenMs ?? markedMs })) };
}

/** The time before which none of these processes can have written a marker. */
export function firstMarkMs(processes: readonly Candidate[]): number {
  return Math.min(...processes.map(({ startedMs }) => startedMs ?? 0)) - CLOCK_SLACK_MS;
}

/** The processes that neither hold one of the ties nor launched one that does. */
export function withoutHolders(processes: readonly Candidate[], ties: readonly Tie[]): Candidate[] {
  const holders = ties.flatMap(({ status, pid }) => (status === "running" && pid !== null ? pid : []));
  return unaccounted(processes, holders);
}

/**
 * Where a resume leaves the old marker as it is, its dead pid proves nothing while one of these processes may have
 * taken over: one that started after the session was opened, and before it was last written.
 */
export function mayHaveTakenOver(processes: readonly Candidate[], openedMs: number, writtenMs: number): boolean {
  return processes.some(
    ({ startedMs }) => startedMs === null || (startedMs > openedMs && startedMs <= writtenMs + CLOCK_SLACK_MS),
  );
}
