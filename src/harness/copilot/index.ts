import { basename, dirname, join } from "node:path";
import { FileReader, type FileSession } from "../../format/file-reader";
import type { Reader } from "../../format/reader";
import { foldersIn } from "../../source/folders";
import { asObject, asText, firstOf } from "../../source/json";
import type { TranscriptFile } from "../../source/transcript-file";
import type { Scope } from "../../system/scope";
import { COPILOT_HOME, envPrefix } from "../homes";
import { BOOKKEEPING, copilotGrammar } from "./decode";
import { copilotProcesses } from "./processes";

export const copilot: Reader = new FileReader({
  backend: "copilot",
  *find(home, scope) {
    for (const { path } of foldersIn(scope, join(home, "session-state"))) yield join(path, "events.jsonl");
  },
  open,
  idInPath: (path) => basename(dirname(path)),
  bookkeeping: BOOKKEEPING,
  processes: copilotProcesses,
  usage: () => import("./usage"),
  resume(nativeId, path, { system }) {
    const home = /^(.+)[\\/]session-state[\\/]/.exec(path)?.[1];
    return [...envPrefix(COPILOT_HOME, home, system), "copilot", `--resume=${nativeId}`];
  },
});

function open(file: TranscriptFile, scope: Scope): FileSession | null {
  const line = firstOf(file.head(), (entry) => entry);
  const start = asObject(line?.type === "session.start" && line.data);
  const nativeId = asText(start.sessionId);
  if (nativeId === null) return null;
  const { cwd, branch } = asObject(start.context);
  return {
    facts: {
      nativeId,
      cwd: asText(cwd),
      startedAt: asText(start.startTime),
      branch: asText(branch),
      version: asText(start.copilotVersion),
    },
    body: () => ({ log: file.log, grammar: copilotGrammar }),
    title: () => workspaceName(join(dirname(file.path), "workspace.yaml"), scope),
  };
}

async function workspaceName(path: string, scope: Scope): Promise<string | null> {
  const text = scope.readText(path);
  return text === null ? null : (await import("./workspace")).nameIn(text, path, scope);
}
