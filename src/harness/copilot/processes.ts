import { dirname, join } from "node:path";
import { asPid, CLOCK_SLACK_MS } from "../../evidence/pid";
import type { Candidate, ProcessRules, Tie, Witness } from "../../evidence/rules";
import { foldersIn } from "../../source/folders";
import { asObject, asText, parseEntry } from "../../source/json";
import type { Scope } from "../../system/scope";

const OPEN_LIST = "open-sessions-state.json";

/** `inuse.<pid>.lock` lies beside the events. After `--resume` there is none until the first prompt. */
export const copilotProcesses: ProcessRules = {
  names: ["copilot", "@github/copilot"],
  async ties(home, witness) {
    const { scope } = witness;
    const sessions = join(home, "session-state");
    if (!scope.stat(sessions)) return [];
    const opened = openedAt(home, scope);
    const processes = await witness.processes();
    // With no Copilot in sight, only a session that was not closed is worth a listing.
    const isNoneInSight = processes?.length === 0;
    if (isNoneInSight && opened.size === 0) return [];
    const ties: Tie[] = [];
    for (const { name, path } of foldersIn(scope, sessions)) {
      if (isNoneInSight && !opened.has(name)) continue;
      const locks = await locksIn(path, name, witness);
      ties.push(...locks, ...unlockedTie(name, opened.get(name), locks, processes));
    }
    return ties;
  },
  tiesBeside: (path, nativeId, witness) => locksIn(dirname(path), nativeId, witness),
  marksAll: (home, scope) => scope.stat(join(home, OPEN_LIST)) !== null,
  // One that has opened a listed session is of a version that lists them all.
  async accounted(home, witness) {
    const newestMs = Math.max(...openedAt(home, witness.scope).values());
    return ((await witness.processes()) ?? []).filter((each) => mayHaveOpened(each, newestMs)).map(({ pid }) => pid);
  },
};

function locksIn(folder: string, nativeId: string, witness: Witness): Promise<Tie[]> {
  const { scope } = witness;
  return scope.once(`locks in ${folder}`, async () => {
    const ties: Tie[] = [];
    for (const { name, path } of scope.list(folder)) {
      const pid = asPid(Number(/^inuse\.(\d+)\.lock$/.exec(name)?.[1]));
      const markedMs = pid === null ? undefined : scope.stat(path)?.modifiedMs;
      if (pid === null || markedMs === undefined) continue;
      ties.push({ kind: "lock", nativeId, markedMs, ...(await witness.judge({ pid, markedMs })) });
    }
    return ties;
  });
}

/** An entry of the list names no process, and a kill or a hang-up leaves it behind. */
function unlockedTie(
  nativeId: string,
  openedMs: number | undefined,
  locks: readonly Tie[],
  processes: readonly Candidate[] | null,
): Tie[] {
  // A lock written since then belongs to the same opening, and says more.
  if (openedMs === undefined || locks.some(({ markedMs = 0 }) => markedMs >= openedMs - CLOCK_SLACK_MS)) return [];
  const tie = { kind: "open-list", nativeId, pid: null, markedMs: openedMs } as const;
  if (processes?.some((each) => mayHaveOpened(each, openedMs))) return [{ ...tie, status: "unknown", openedMs }];
  return [{ ...tie, status: processes ? "gone" : "unknown" }];
}

function mayHaveOpened({ startedMs }: Candidate, openedMs: number): boolean {
  return (startedMs ?? 0) <= openedMs + CLOCK_SLACK_MS;
}

function openedAt(home: string, scope: Scope): ReadonlyMap<string, number> {
  const path = join(home, OPEN_LIST);
  return scope.once(path, () => {
    const opened = new Map<string, number>();
    for (const [id, entry] of Object.entries(parseEntry(scope.readText(path)))) {
      const openedMs = Date.parse(asText(asObject(entry).openedAt) ?? "");
      if (openedMs) opened.set(id, openedMs);
    }
    return opened;
  });
}
