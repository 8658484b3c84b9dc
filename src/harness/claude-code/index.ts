import { dirname, join } from "node:path";
import { FileReader, type FileSession } from "../../format/file-reader";
import type { Reader } from "../../format/reader";
import { filesIn, filesInOptional, foldersIn } from "../../source/folders";
import type { TranscriptFile } from "../../source/transcript-file";
import type { Scope } from "../../system/scope";
import { CLAUDE_HOME, envPrefix } from "../homes";
import { claudeGrammar } from "./grammar";
import { BULKY_LINE, readHeader } from "./header";
import { claudeProcesses } from "./processes";
import { readTitle } from "./title";

const SUBAGENT = /[\\/]agent-[^\\/]*$/;

export const claudeCode: Reader = new FileReader({
  backend: "claude-code",
  *find(home, scope) {
    for (const project of foldersIn(scope, join(home, "projects"))) yield* transcriptsIn(project.path, scope);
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
  neighbours: (path, scope) => transcriptsIn(dirname(path), scope),
  bookkeeping: BULKY_LINE,
  processes: claudeProcesses,
  usage: () => import("./usage"),
  isSelfContained: true,
  resume(nativeId, path, scope) {
    const home = /^(.+)[\\/]projects[\\/][^\\/]+[\\/][^\\/]+$/.exec(path)?.[1];
    return [...envPrefix(CLAUDE_HOME, home, scope), "claude", "--resume", nativeId];
  },
});

function transcriptsIn(project: string, scope: Scope): readonly string[] {
  return scope.once(`transcripts in ${project}`, () => [...filesIn(scope, project, /\.jsonl$/)]);
}

function subagentsIn(sessionFolder: string, scope: Scope): string[] {
  return filesInOptional(scope, join(sessionFolder, "subagents"), /^agent-.*\.jsonl$/, 2);
}

function idInPath(path: string): string | null {
  const [, agentId, sessionId] = /[\\/](?:agent-([\w-]+)|([0-9a-f-]{36}))\.jsonl$/.exec(path) ?? [];
  return agentId ?? sessionId ?? null;
}

function open(file: TranscriptFile): FileSession | null {
  const header = readHeader(file);
  if (!header) return null;
  const { facts, isSideChain } = header;
  return {
    facts,
    body: () => ({ log: file.log, grammar: claudeGrammar(isSideChain) }),
    title: (reach) => (isSideChain ? null : readTitle(file, facts.nativeId, reach)),
  };
}
