import { join } from "node:path";
import type { FileSession } from "../../format/file-reader";
import type { Body, Parent, Reader } from "../../format/reader";
import { FileLog } from "../../source/file-log";
import { asObject, asText, between, type Entry, firstOf, parseEntries, textOf, toIso } from "../../source/json";
import type { Log } from "../../source/log";
import type { TranscriptFile } from "../../source/transcript-file";
import { DETAIL_BYTES } from "../../system/limits";
import type { CallScope, Scope } from "../../system/scope";
import { firstEntry, forkOf, spawnedBy } from "../facts";
import { CODEX_HOME, envPrefix } from "../homes";
import { codexGrammar } from "./decode";
import { startOfOwnLines, withHistory } from "./history";
import { codexProcesses } from "./processes";
import { createdMs, homeOf, ROLLOUT_TRAITS, rolloutIdIn, rolloutsIn, threadIdIn } from "./rollouts";
import { CodexReader } from "./subagents";

export const codex: Reader = new CodexReader({
  ...ROLLOUT_TRAITS,
  backend: "codex",
  find: rolloutsIn,
  open,
  idInPath: threadIdIn,
  mayBeSubagent: () => true,
  // A rewind starts a second file with the same id.
  newestFileWins: true,
  processes: codexProcesses,
  usage: () => import("./usage"),
  resume: (nativeId, path, scope) => [
    ...envPrefix(CODEX_HOME, homeOf(path, scope), scope),
    "codex",
    "resume",
    nativeId,
  ],
});

// Only line 1 counts: a fork or a subagent copies its parent's header into line 2.
function open(file: TranscriptFile, scope: CallScope): FileSession | null {
  const line = firstEntry(file);
  const isBare = line.type === undefined && "instructions" in line;
  const meta = isBare ? line : asObject(line.type === "session_meta" ? line.payload : null);
  const nativeId = asText(meta.id);
  if (nativeId === null) return null;
  const parent = parentOf(meta);
  const isArchived = /[\\/]archived_sessions[\\/]/.test(file.path);
  const isSubagent = parent?.evidence === "subagent" || asObject(meta.source).subagent !== undefined;
  // The header of a rewind has the time of the rewind.
  const threadMs = (rolloutIdIn(file.path) ?? nativeId) === nativeId ? null : createdMs(nativeId);
  const bases: TranscriptFile[] = [];
  return {
    facts: {
      nativeId,
      cwd: isBare ? cwdInContext(file) : asText(meta.cwd),
      startedAt: toIso(threadMs) ?? asText(meta.timestamp) ?? asText(line.timestamp),
      branch: asText(asObject(meta.git).branch),
      version: asText(meta.cli_version),
      parent,
      isSubagent,
      isArchived,
    },
    async body() {
      const hasTurnMarkers = line.ordinal !== undefined || startsWithMarker(file);
      const mayRollBack = meta.history_mode !== "paginated";
      const whole = await withHistory(file, meta, bases, scope);
      const log = whole === file.log.file ? file.log : new FileLog(whole, scope.spareBuffers);
      const ownStart = isSubagent ? await startOfOwnLines(log, meta, scope) : 0;
      const bodyOf = (part: Log): Body => ({
        log: part,
        grammar: codexGrammar({ hasTurnMarkers, isSubagent, mayRollBack, ownStart: ownStart - (log.size - part.size) }),
      });
      return log === file.log ? bodyOf(log) : { ...bodyOf(log), own: bodyOf(file.log) };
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
  return spawnedBy(meta.parent_thread_id) ?? spawnedBy(spawn.parent_thread_id) ?? forkOf(meta.forked_from_id);
}

function startsWithMarker({ log }: TranscriptFile): boolean {
  for (const { lines, reached } of log.forward(0)) {
    for (const { head } of lines) {
      const sign = /"type":\s*"(task_started|function_call)"|"role":\s*"assistant"/.exec(head);
      if (sign) return sign[1] === "task_started";
    }
    if (reached > DETAIL_BYTES) break;
  }
  return false;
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
