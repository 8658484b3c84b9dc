import { basename, join } from "node:path";
import type { ProcessRules, Tie, Witness } from "../../evidence/rules";
import { isInside } from "../../evidence/sight";
import { filesInOptional } from "../../source/folders";
import { parseEntry } from "../../source/json";

const LOCKS = "thread-writer-locks";
const LOCK = /\/thread-writer-locks\/([^/.][^/]*)\.lock$/;
const ROLLOUT = /\/rollout-[^/]*?T\d\d-\d\d-\d\d-([0-9a-f-]{36})[^/]*\.jsonl$/;
const TARGETS = ["apple-darwin", "unknown-linux-musl", "unknown-linux-gnu"];

/** A `codex` holds each loaded thread's lock from start-up, and its rollout from the first prompt. */
export const codexProcesses: ProcessRules = {
  names: [
    "codex",
    "@openai/codex",
    ...TARGETS.flatMap((target) => [`codex-aarch64-${target}`, `codex-x86_64-${target}`]),
  ],
  async ties(home, witness) {
    const { scope } = witness;
    const locks = filesInOptional(scope, join(home, LOCKS), /^[^.].*\.lock$/);
    if (locks.length === 0 && !scope.stat(join(home, "sessions"))) return [];
    const open = await openThreads(home, locks, witness);
    const openIds = new Set(open.map(({ nativeId }) => nativeId));
    const others = locks.filter((path) => !openIds.has(basename(path, ".lock")));
    const ties = [...open, ...(await judgeLocks(others, witness))];
    const daemon = ties.length ? parseEntry(scope.readText(join(home, "app-server-daemon", "daemon.pid"))) : {};
    // The daemon serves every folder.
    return ties.map((tie) =>
      tie.pid !== null && tie.pid === daemon.pid ? { ...tie, reattaches: true, cwd: null } : tie,
    );
  },
  // Any later start sweeps the locks of dead threads away, but keeps the folder.
  marksAll: (home, scope) => scope.stat(join(home, LOCKS))?.kind === "directory",
  // Whatever it runs shows among its open files.
  accounted: async (_home, witness) => (await witness.files())?.keys() ?? [],
};

// Open files come first: macOS shows no locks, and Linux's table can miss one while others change.
async function openThreads(home: string, locks: readonly string[], witness: Witness): Promise<Tie[]> {
  const lockIds = new Set(locks.map((path) => basename(path, ".lock")));
  const ties: Tie[] = [];
  for (const { pid, cwd, open } of (await witness.files())?.values() ?? []) {
    for (const { path, isWritable } of open) {
      const locked = LOCK.exec(path)?.[1];
      const nativeId = locked ?? (isWritable ? ROLLOUT.exec(path)?.[1] : undefined);
      if (nativeId === undefined || !(lockIds.has(nativeId) || isInside(path, home, witness.scope))) continue;
      ties.push({ kind: lockIds.has(nativeId) ? "lock" : "open-file", nativeId, status: "running", pid, cwd });
    }
  }
  return ties;
}

// The lock file is empty and outlives a kill; the lock on it does not.
async function judgeLocks(paths: readonly string[], witness: Witness): Promise<Tie[]> {
  const { scope } = witness;
  const locks = paths.flatMap((path) => {
    const stat = scope.stat(path);
    return stat ? [{ nativeId: basename(path, ".lock"), stat }] : [];
  });
  if (locks.length === 0) return [];
  const holders = scope.system.lockHolders(locks.map(({ stat }) => stat));
  const [processes, files] = [await witness.processes(), await witness.files()];
  const areAllSeen = processes?.every(({ pid }) => files?.has(pid)) ?? false;
  return locks.map(({ nativeId, stat }, index) => {
    const { status = "unknown", pid = null } = holders[index] ?? {};
    const judged = status === "unknown" && areAllSeen ? "gone" : status;
    return { kind: "lock", nativeId, status: judged, pid, markedMs: stat.modifiedMs };
  });
}
