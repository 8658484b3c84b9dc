import { join } from "node:path";
import { FileReader, type FileSession } from "../../format/file-reader";
import type { Parent, Reader } from "../../format/reader";
import { FileLog } from "../../source/file-log";
import { asCount, asObject, asText, between, type Entry, firstOf, parseEntries, textOf } from "../../source/json";
import type { TranscriptFile } from "../../source/transcript-file";
import type { CallScope, Scope } from "../../system/scope";
import { CODEX_HOME, envPrefix } from "../homes";
import { codexGrammar } from "./decode";
import { codexProcesses } from "./processes";
import { homeOf, ROLLOUT_TRAITS, rolloutsIn, withHistory } from "./rollouts";

export const codex: Reader = new FileReader({
  ...ROLLOUT_TRAITS,
  backend: "codex",
  find: rolloutsIn,
  open,
  idInPath: (path) => /T\d\d-\d\d-\d\d-([0-9a-f-]{36})[^\\/]*$/.exec(path)?.[1] ?? null,
  mayBeSubagent: () => true,
  // A rewind starts a second file with the same id.
  newestFileWins: true,
  processes: codexProcesses,
  usage: () => import("./usage"),
  resume: (nativeId, path, scope) => [
    ...envPrefix(CODEX_HOME, homeOf(path, scope), scope.system),
    "codex",
    "resume",
    nativeId,
  ],
});

// Only line 1 counts: a fork or a subagent copies its parent's header into line 2.
function open(file: TranscriptFile, scope: CallScope): FileSession | null {
  const line = firstOf(file.head(), (entry) => entry) ?? {};
  const isBare = line.type === undefined && "instructions" in line;
  const meta = isBare ? line : asObject(line.type === "session_meta" && line.payload);
  const nativeId = asText(meta.id);
  if (nativeId === null) return null;
  const parent = parentOf(meta);
  const isArchived = /[\\/]archived_sessions[\\/]/.test(file.path);
  const bases: TranscriptFile[] = [];
  return {
    facts: {
      nativeId,
      cwd: isBare ? cwdInContext(file) : asText(meta.cwd),
      startedAt: asText(meta.timestamp) ?? asText(line.timestamp),
      branch: asText(asObject(meta.git).branch),
      version: asText(meta.cli_version),
      parent,
      isSubagent: parent?.evidence === "subagent" || asObject(meta.source).subagent !== undefined,
      isArchived,
    },
    async body() {
      const hasTurnMarkers = line.ordinal !== undefined || startsWithMarker(file);
      const own = {
        log: file.log,
        grammar: codexGrammar({ hasTurnMarkers, firstOrdinal: asCount(meta.subagent_history_start_ordinal) }),
      };
      const whole = await withHistory(file, meta, bases, scope);
      return whole === file.log.file ? own : { log: new FileLog(whole, scope.spareBuffers), grammar: own.grammar, own };
    },
    title: () => titles(homeOf(file.path, scope), scope).get(nativeId) ?? null,
    // Codex does not run an archived thread.
    status: () => (isArchived ? [{ kind: "exit" }] : []),
    close() {
      for (const base of bases) base.close();
    },
  };
}

function parentOf(meta: Entry): Parent | null {
  const spawn = asObject(asObject(asObject(meta.source).subagent).thread_spawn);
  const spawner = asText(meta.parent_thread_id) ?? asText(spawn.parent_thread_id);
  if (spawner) return { id: spawner, evidence: "subagent" };
  const origin = asText(meta.forked_from_id);
  return origin ? { id: origin, evidence: "fork" } : null;
}

function startsWithMarker(file: TranscriptFile): boolean {
  const verdict = firstOf(file.head(), ({ payload }) => {
    const { type, role } = asObject(payload);
    if (type === "task_started") return true;
    return payload === undefined || role === "assistant" || type === "function_call" ? false : null;
  });
  return verdict === true;
}

function cwdInContext(file: TranscriptFile): string | null {
  return firstOf(file.head(), ({ content }) => between(between(textOf(content), "environment_context") ?? "", "cwd"));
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
