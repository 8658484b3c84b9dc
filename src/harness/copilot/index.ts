import { basename, dirname, join, sep } from "node:path";
import { FileReader, type FileSession } from "../../format/file-reader";
import type { Reader } from "../../format/reader";
import { asObject, asText, firstOf } from "../../source/json";
import type { TranscriptFile } from "../../source/transcript-file";
import { DETAIL_BYTES } from "../../system/limits";
import type { Scope } from "../../system/scope";
import { firstEntry } from "../facts";
import { COPILOT_HOME, envPrefix } from "../homes";
import { backgroundWork } from "./background";
import { BOOKKEEPING, copilotGrammar } from "./decode";
import { folderMovedTo, foldersOf, MOVE } from "./folders";
import { copilotProcesses } from "./processes";

const EVENTS = "events.jsonl";
const JUST_WRITTEN_BYTES = 8192;

export const copilot: Reader = new FileReader({
  backend: "copilot",
  find,
  open,
  idInPath: (path) => (basename(path) === EVENTS ? basename(dirname(path)) : basename(path, ".jsonl")),
  bookkeeping: BOOKKEEPING,
  processes: copilotProcesses,
  usage: () => import("./usage"),
  resume(nativeId, path, scope) {
    const home = /^(.+)[\\/]session-state[\\/]/.exec(path)?.[1];
    return [...envPrefix(COPILOT_HOME, home, scope), "copilot", `--resume=${nativeId}`];
  },
});

// The first versions kept `<id>.jsonl`, which a later one moves into a folder.
function* find(home: string, scope: Scope): Generator<string> {
  const entries = scope.list(join(home, "session-state"));
  const names = new Set(entries.map(({ name }) => name));
  for (const { name, path, kind } of entries) {
    if (kind === "directory") yield path + sep + EVENTS;
    else if (name.endsWith(".jsonl") && !names.has(basename(name, ".jsonl"))) yield path;
  }
}

async function open(file: TranscriptFile, scope: Scope): Promise<FileSession | null> {
  const line = firstEntry(file);
  const start = asObject(line.type === "session.start" ? line.data : null);
  const nativeId = asText(start.sessionId);
  if (nativeId === null) return null;
  const context = asObject(start.context);
  const startCwd = asText(context.cwd);
  const cwd = (await movedTo(file, startCwd, scope)) ?? startCwd;
  return {
    facts: {
      nativeId,
      cwd,
      isMoved: startCwd !== null && cwd !== startCwd,
      startedAt: asText(start.startTime),
      branch: asText(context.branch),
      version: asText(start.copilotVersion),
    },
    body: () => ({ log: file.log, grammar: copilotGrammar(foldersOf(file.log, startCwd)) }),
    // 1.0.14 has `summary` for `name`.
    title: () => inWorkspace(file, ["name", "summary"], scope),
    status: () => backgroundWork(file.log),
  };
}

/** `/cwd` writes an event, and then `workspace.yaml`, which spares most sessions a search. */
async function movedTo(file: TranscriptFile, startCwd: string | null, scope: Scope): Promise<string | null> {
  if (scope.readText(workspacePath(file))?.includes(`\ncwd: ${startCwd}\n`)) {
    return firstOf(file.tail(MOVE, JUST_WRITTEN_BYTES), folderMovedTo);
  }
  const recent = await file.findLast(MOVE, DETAIL_BYTES, folderMovedTo);
  const isSettled = recent !== null || (startCwd !== null && file.log.size <= DETAIL_BYTES);
  return isSettled ? recent : inWorkspace(file, ["cwd"], scope);
}

async function inWorkspace(file: TranscriptFile, names: readonly string[], scope: Scope): Promise<string | null> {
  const path = workspacePath(file);
  const text = scope.readText(path);
  return text === null ? null : (await import("./workspace")).fieldIn(text, names, path, scope);
}

function workspacePath({ path }: TranscriptFile): string {
  return join(dirname(path), "workspace.yaml");
}
