import { basename, join } from "node:path";
import type { Scope } from "../../system/scope";
import type { Harness, Header, TranscriptSource } from "../harness";
import { asObject, asText, atTopLevel, firstOf } from "../json";
import { envPrefix, filesIn, filesInOptional, foldersIn, homeFromEnv } from "../layout";
import { claudeClaims } from "./claims";
import { decodeClaude } from "./decode";

const usualHome = (scope: Scope): string => homeFromEnv(scope, "CLAUDE_CONFIG_DIR", ".claude");

export const claudeCode: Harness = {
  backend: "claude-code",
  homes: (scope) => [usualHome(scope)],
  *find(home, scope) {
    for (const project of foldersIn(scope, join(home, "projects"))) yield* filesIn(scope, project.path, /\.jsonl$/);
  },
  open,
  idInPath,
  children: (path, _nativeId, scope) =>
    filesInOptional(scope, join(path.slice(0, -".jsonl".length), "subagents"), /^agent-.*\.jsonl$/, 2),
  // 2.0 wrote subagents beside their parent.
  mayBeSubagent: (path) => /[\\/]agent-[^\\/]*$/.test(path),
  bookkeeping: atTopLevel(String.raw`"type":\s*"(?:api-request|progress|file-history)`),
  processes: claudeClaims,
  resume(nativeId, path, scope) {
    const home = /^(.+)[\\/]projects[\\/][^\\/]+[\\/][^\\/]+$/.exec(path)?.[1];
    return [...envPrefix("CLAUDE_CONFIG_DIR", home, usualHome(scope)), "claude", "--resume", nativeId];
  },
};

function idInPath(path: string): string | null {
  return /[\\/](?:agent-([\w-]+)|([0-9a-f-]{36}))\.jsonl$/.exec(path)?.slice(1).find(Boolean) ?? null;
}

// There is no header line: every conversation line names the session, and the first one its project.
function open(source: TranscriptSource): Header | null {
  let named: string | null = null;
  const first = firstOf(source.head(), (entry) => {
    const id = typeof entry.type === "string" ? asText(entry.sessionId) : null;
    named ??= id;
    return id && (asText(entry.cwd) || entry.type === "user") ? entry : null;
  });
  const sessionId = asText(first?.sessionId) ?? named;
  if (sessionId === null) return null;
  const agentId = first?.isSidechain === true ? asText(first.agentId) : null;
  const nativeId = agentId ?? currentId(source, sessionId);
  const forkedFrom = asText(asObject(first?.forkedFrom).sessionId);
  return {
    nativeId,
    cwd: asText(first?.cwd),
    startedAt: asText(first?.timestamp),
    parent: agentId
      ? { id: sessionId, evidence: "subagent" }
      : forkedFrom
        ? { id: forkedFrom, evidence: "fork" }
        : null,
    isSubagent: agentId !== null,
    decode: (entries) => decodeClaude(entries, first?.isSidechain === true),
    title: () => title(source),
  };
}

// Resuming in 1.x copied the old lines, old id and all, into a new file.
function currentId(source: TranscriptSource, firstId: string): string {
  const named = basename(source.path, ".jsonl");
  if (named === firstId) return firstId;
  return firstOf(source.tail('"sessionId"'), (entry) => asText(entry.sessionId)) === named ? named : firstId;
}

function title(source: TranscriptSource): string | null {
  let generated: string | null = null;
  const custom = firstOf(source.tail('-title"'), (entry) => {
    if (entry.type === "ai-title") generated ??= asText(entry.aiTitle);
    return entry.type === "custom-title" ? asText(entry.customTitle) : null;
  });
  return custom ?? generated;
}
