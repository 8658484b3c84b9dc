import { basename, join } from "node:path";
import { FileReader, type FileSession } from "../../format/file-reader";
import type { Parent, Reader } from "../../format/reader";
import { filesIn, filesInOptional, foldersIn } from "../../source/folders";
import { asObject, asText, type Entry, firstOf } from "../../source/json";
import type { TranscriptFile } from "../../source/transcript-file";
import type { Scope } from "../../system/scope";
import { CLAUDE_HOME, envPrefix } from "../homes";
import { BOOKKEEPING, claudeGrammar } from "./decode";
import { claudeProcesses } from "./processes";

const SUBAGENT = /[\\/]agent-[^\\/]*$/;

export const claudeCode: Reader = new FileReader({
  backend: "claude-code",
  *find(home, scope) {
    for (const project of foldersIn(scope, join(home, "projects"))) yield* filesIn(scope, project.path, /\.jsonl$/);
  },
  open,
  idInPath,
  children: (path, _nativeId, scope) => subagentsIn(path.slice(0, -".jsonl".length), scope),
  *findSubagents(home, scope) {
    for (const project of foldersIn(scope, join(home, "projects"))) {
      for (const session of foldersIn(scope, project.path)) yield* subagentsIn(session.path, scope);
    }
  },
  // 2.0 wrote subagents beside their parent.
  mayBeSubagent: (path) => SUBAGENT.test(path),
  bookkeeping: BOOKKEEPING,
  processes: claudeProcesses,
  usage: () => import("./usage"),
  // A subagent is described in a file beside it.
  isSelfContained: (path) => !SUBAGENT.test(path),
  resume(nativeId, path, { system }) {
    const home = /^(.+)[\\/]projects[\\/][^\\/]+[\\/][^\\/]+$/.exec(path)?.[1];
    return [...envPrefix(CLAUDE_HOME, home, system), "claude", "--resume", nativeId];
  },
});

function subagentsIn(sessionFolder: string, scope: Scope): string[] {
  return filesInOptional(scope, join(sessionFolder, "subagents"), /^agent-.*\.jsonl$/, 2);
}

function idInPath(path: string): string | null {
  return /[\\/](?:agent-([\w-]+)|([0-9a-f-]{36}))\.jsonl$/.exec(path)?.slice(1).find(Boolean) ?? null;
}

// There is no header line: every conversation line names the session, and the first one its project.
function open(file: TranscriptFile): FileSession | null {
  let named: string | null = null;
  const first = firstOf(file.head(), (entry) => {
    const id = typeof entry.type === "string" ? asText(entry.sessionId) : null;
    named ??= id;
    return id && (asText(entry.cwd) || entry.type === "user") ? entry : null;
  });
  const sessionId = asText(first?.sessionId) ?? named;
  if (sessionId === null) return null;
  const agentId = first?.isSidechain === true ? asText(first.agentId) : null;
  return {
    facts: {
      nativeId: agentId ?? currentId(file, sessionId),
      cwd: asText(first?.cwd),
      startedAt: asText(first?.timestamp),
      version: asText(first?.version),
      parent: agentId ? { id: sessionId, evidence: "subagent" } : origin(first),
      isSubagent: agentId !== null,
    },
    body: () => ({ log: file.log, grammar: claudeGrammar(first?.isSidechain === true) }),
    title: (reach) => title(file, reach),
  };
}

function origin(first: Entry | null): Parent | null {
  const id = asText(asObject(first?.forkedFrom).sessionId);
  return id ? { id, evidence: "fork" } : null;
}

// Resuming in 1.x copied the old lines, old id and all, into a new file.
function currentId(file: TranscriptFile, firstId: string): string {
  const named = basename(file.path, ".jsonl");
  if (named === firstId) return firstId;
  return firstOf(file.tail('"sessionId"'), (entry) => asText(entry.sessionId)) === named ? named : firstId;
}

async function title(file: TranscriptFile, reach: number): Promise<string | null> {
  let generated: string | null = null;
  const custom = await file.findLast('-title"', reach, (entry) => {
    if (entry.type === "ai-title") generated ??= asText(entry.aiTitle);
    return entry.type === "custom-title" ? asText(entry.customTitle) : null;
  });
  return custom ?? generated;
}
