import { basename, dirname, join } from "node:path";
import { FileReader, type FileSession } from "../../format/file-reader";
import type { Reader } from "../../format/reader";
import { filesInOptional, foldersIn } from "../../source/folders";
import { asObject, asText, type Entry, firstOf } from "../../source/json";
import type { TranscriptFile } from "../../source/transcript-file";
import type { Scope } from "../../system/scope";
import { forkOf, projectSlug, spawnedBy } from "../facts";
import { qwenHomes } from "../homes";
import { qwenGrammar } from "./grammar";
import { placeOf, SUBAGENT_FILE } from "./paths";
import { qwenProcesses } from "./processes";
import { readMeta, subagentStatus, subagentsOf } from "./subagents";

// Side files, such as `ID.ledger.jsonl`, have a second dot.
const CHAT_FILE = /^[\w-]+\.jsonl$/;

export const qwen: Reader = new FileReader({
  backend: "qwen",
  *find(home, scope) {
    for (const project of foldersIn(scope, join(home, "projects"))) {
      const chats = join(project.path, "chats");
      yield* filesInOptional(scope, chats, CHAT_FILE);
      yield* filesInOptional(scope, join(chats, "archive"), CHAT_FILE);
    }
  },
  open,
  idInPath: (path) => /[\\/]([0-9a-f-]{36})\.jsonl$/.exec(path)?.[1] ?? null,
  children: subagentsOf,
  *findSubagents(home, scope) {
    for (const project of foldersIn(scope, join(home, "projects"))) {
      yield* filesInOptional(scope, join(project.path, "subagents"), SUBAGENT_FILE, 1);
    }
  },
  processes: qwenProcesses,
  usage: () => import("./usage"),
  isSelfContained: true,
  resume(nativeId, path, { system }) {
    const project = placeOf(path)?.project;
    const home = project && dirname(dirname(project));
    const moved = home && home !== qwenHomes(system)[0] ? ["env", `QWEN_RUNTIME_DIR=${home}`] : [];
    return [...moved, "qwen", "--resume", nativeId];
  },
});

function open(file: TranscriptFile, scope: Scope): FileSession | null {
  const first = firstOf(file.head(), (entry) => (asText(entry.uuid) ? entry : null));
  const sessionId = asText(first?.sessionId);
  if (!first || !sessionId || !isQwens(first)) return null;
  const known = { cwd: asText(first.cwd), startedAt: asText(first.timestamp), version: asText(first.version) };
  const body: FileSession["body"] = () => ({ log: file.log, grammar: qwenGrammar });
  const agentId = first.isSidechain === true ? asText(first.agentId) : null;
  if (agentId) {
    const meta = readMeta(file.path, scope);
    const parent = spawnedBy(meta.parentAgentId) ?? spawnedBy(sessionId);
    return {
      facts: { ...known, nativeId: agentId, parent, isSubagent: true },
      body,
      status: () => subagentStatus(meta),
    };
  }
  return {
    facts: {
      ...known,
      nativeId: sessionId,
      cwd: movedTo(file, known.cwd) ?? known.cwd,
      parent: forkOf(asObject(first.forkedFrom).sessionId),
      isArchived: basename(dirname(file.path)) === "archive",
    },
    body,
    title: (reach) =>
      file.findLast('custom_title"', reach, ({ subtype, systemPayload }) =>
        subtype === "custom_title" ? asText(asObject(systemPayload).customTitle) : null,
      ),
  };
}

// Claude Code's lines have the same envelope.
function isQwens({ message, systemPayload }: Entry): boolean {
  return Array.isArray(asObject(message).parts) || systemPayload !== undefined;
}

// `/cd` moves the file, so one that is in its first project's folder has not moved.
function movedTo(file: TranscriptFile, firstCwd: string | null): string | null {
  const project = placeOf(file.path)?.project;
  if (!project) return null;
  const isProject = (cwd: string | null): boolean =>
    cwd !== null && projectSlug(cwd).toLowerCase() === basename(project).toLowerCase();
  if (isProject(firstCwd)) return null;
  const lastCwd = firstOf(file.tail('"cwd"'), ({ cwd }) => asText(cwd));
  return isProject(lastCwd) ? lastCwd : null;
}
