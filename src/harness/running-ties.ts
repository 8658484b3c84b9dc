import { firstMarkMs } from "../evidence/markers";
import type { Tie, Witness } from "../evidence/rules";

/**
 * The running sessions, where every session ever opened keeps its marker. Only those markers are read that a live
 * process can have written, and none is listed while there is no process.
 */
export async function runningTiesAmong(
  listMarkers: () => readonly string[],
  tieIn: (marker: string, witness: Witness) => Promise<Tie | null>,
  witness: Witness,
): Promise<Tie[]> {
  const { scope } = witness;
  const processes = await witness.processes();
  if (!processes?.length) return [];
  const sinceMs = firstMarkMs(processes);
  const ties: Tie[] = [];
  await scope.each(listMarkers(), async (path) => {
    const tie = (scope.stat(path)?.modifiedMs ?? 0) >= sinceMs ? await tieIn(path, witness) : null;
    if (tie?.status === "running") ties.push(tie);
  });
  return ties;
}
