import { basename, join } from "node:path";
import type { Scope } from "../../system/scope";
import type { Harness, Header, Parent, ProcessClaim, TranscriptSource } from "../harness";
import { asCount, asObject, asText, atTopLevel, between, type Entry, firstOf, parseEntries, textOf } from "../json";
import { envPrefix, filesIn, filesInOptional, homeFromEnv } from "../layout";
import { decodeCodex } from "./decode";

const ROLLOUT = /^rollout-.*\.jsonl(?:\.zst)?$/;

const usualHome = (scope: Scope): string => homeFromEnv(scope, "CODEX_HOME", ".codex");
const homeOf = (path: string): string | undefined => /^(.+)[\\/](?:archived_)?sessions[\\/]/.exec(path)?.[1];

export const codex: Harness = {
  backend: "codex",
  homes: (scope) => [usualHome(scope)],
  *find(home, scope) {
    for (const folder of ["sessions", "archived_sessions"]) yield* filesIn(scope, join(home, folder), ROLLOUT, 3);
  },
  open,
  idInPath: (path) => /T\d\d-\d\d-\d\d-([0-9a-f-]{36})[^\\/]*$/.exec(path)?.[1] ?? null,
  mayBeSubagent: () => true,
  // A rewind starts a second file with the same id.
  newestFileWins: true,
  bookkeeping: atTopLevel(String.raw`"type":\s*"(?:world_state|compacted)"`),
  packed: { suffix: ".zst", unpack: async (bytes) => (await import("./zstd")).unzstd(bytes) },
  processes,
  resume: (nativeId, path, scope) => [
    ...envPrefix("CODEX_HOME", homeOf(path), usualHome(scope)),
    "codex",
    "resume",
    nativeId,
  ],
};

// Only line 1 counts: a fork or a subagent copies its parent's header into line 2.
function open(source: TranscriptSource, scope: Scope): Header | null {
  const line = firstOf(source.head(), (entry) => entry) ?? {};
  const isBare = line.type === undefined && "instructions" in line;
  const meta = isBare ? line : asObject(line.type === "session_meta" && line.payload);
  const nativeId = asText(meta.id);
  if (nativeId === null) return null;
  let hasTurnMarkers: boolean | undefined;
  const parent = parentOf(meta);
  const isArchived = /[\\/]archived_sessions[\\/]/.test(source.path);
  return {
    nativeId,
    cwd: isBare ? cwdInContext(source) : asText(meta.cwd),
    startedAt: asText(meta.timestamp) ?? asText(line.timestamp),
    parent,
    isSubagent: parent?.evidence === "subagent" || asObject(meta.source).subagent !== undefined,
    isArchived,
    *decode(entries) {
      // Codex does not run an archived thread.
      if (isArchived) yield { kind: "exit" };
      hasTurnMarkers ??= line.ordinal !== undefined || startsWithMarker(source);
      yield* decodeCodex(entries, { hasTurnMarkers, firstOrdinal: asCount(meta.subagent_history_start_ordinal) });
    },
    title: () => titles(homeOf(source.path) ?? usualHome(scope), scope).get(nativeId) ?? null,
  };
}

function parentOf(meta: Entry): Parent | null {
  const spawn = asObject(asObject(asObject(meta.source).subagent).thread_spawn);
  const spawner = asText(meta.parent_thread_id) ?? asText(spawn.parent_thread_id);
  if (spawner) return { id: spawner, evidence: "subagent" };
  const origin = asText(meta.forked_from_id);
  return origin ? { id: origin, evidence: "fork" } : null;
}

function startsWithMarker(source: TranscriptSource): boolean {
  const verdict = firstOf(source.head(), ({ payload }) => {
    const { type, role } = asObject(payload);
    if (type === "task_started") return true;
    return payload === undefined || role === "assistant" || type === "function_call" ? false : null;
  });
  return verdict === true;
}

function cwdInContext(source: TranscriptSource): string | null {
  return firstOf(source.head(), ({ content }) => between(between(textOf(content), "environment_context") ?? "", "cwd"));
}

function titles(home: string, scope: Scope): Map<unknown, string> {
  const path = join(home, "session_index.jsonl");
  return scope.once(path, () => {
    const names = new Map<unknown, string>();
    for (const { id, thread_name } of parseEntries(scope.readText(path))) {
      const name = asText(thread_name);
      if (name?.trim()) names.set(id, name);
    }
    return names;
  });
}

// The lock file is empty and outlives a kill; the lock on it does not.
function processes(home: string, scope: Scope): ProcessClaim[] {
  const locks = filesInOptional(scope, join(home, "thread-writer-locks"), /^[^.].*\.lock$/).flatMap((path) => {
    const stat = scope.stat(path);
    return stat ? [{ nativeId: basename(path, ".lock"), stat }] : [];
  });
  const holders = locks.length ? scope.system.lockHolders(locks.map(({ stat }) => stat)) : [];
  return locks.map(({ nativeId }, index) => ({ status: "unknown", pid: null, ...holders[index], nativeId }));
}
