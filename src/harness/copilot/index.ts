import { basename, dirname, join } from "node:path";
import type { Scope } from "../../system/scope";
import type { Harness, Header, ProcessClaim, TranscriptSource } from "../harness";
import { asObject, asText, atTopLevel, firstOf } from "../json";
import { envPrefix, foldersIn, homeFromEnv } from "../layout";
import { asPid, judgePid } from "../pid";
import { decodeCopilot } from "./decode";

const usualHome = (scope: Scope): string => homeFromEnv(scope, "COPILOT_HOME", ".copilot");

export const copilot: Harness = {
  backend: "copilot",
  homes: (scope) => [usualHome(scope)],
  *find(home, scope) {
    for (const { path } of foldersIn(scope, join(home, "session-state"))) yield join(path, "events.jsonl");
  },
  open,
  idInPath: (path) => basename(dirname(path)),
  bookkeeping: atTopLevel(String.raw`"type":\s*"(?:system\.message|model\.)`),
  processes,
  resume(nativeId, path, scope) {
    const home = /^(.+)[\\/]session-state[\\/]/.exec(path)?.[1];
    return [...envPrefix("COPILOT_HOME", home, usualHome(scope)), "copilot", `--resume=${nativeId}`];
  },
};

function open(source: TranscriptSource, scope: Scope): Header | null {
  const line = firstOf(source.head(), (entry) => entry);
  const start = asObject(line?.type === "session.start" && line.data);
  const nativeId = asText(start.sessionId);
  if (nativeId === null) return null;
  return {
    nativeId,
    cwd: asText(asObject(start.context).cwd),
    startedAt: asText(start.startTime),
    decode: decodeCopilot,
    title: () => workspaceName(join(dirname(source.path), "workspace.yaml"), scope),
  };
}

async function workspaceName(path: string, scope: Scope): Promise<string | null> {
  const text = scope.readText(path);
  return text === null ? null : (await import("./workspace")).nameIn(text, path, scope);
}

function* processes(home: string, scope: Scope): Generator<ProcessClaim> {
  for (const session of foldersIn(scope, join(home, "session-state"))) {
    for (const { name, path } of scope.list(session.path)) {
      const pid = asPid(Number(/^inuse\.(\d+)\.lock$/.exec(name)?.[1]));
      const lock = pid && scope.stat(path);
      if (lock) yield { ...judgePid(scope.system, pid, lock.modifiedMs, null), nativeId: session.name };
    }
  }
}
