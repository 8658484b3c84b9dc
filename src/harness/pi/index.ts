import { join, sep } from "node:path";
import { FileReader } from "../../format/file-reader";
import type { Reader } from "../../format/reader";
import { filesIn, filesInOptional } from "../../source/folders";
import { piAgentFolder } from "../../system/paths";
import type { Listed, Scope } from "../../system/scope";
import { piHomes } from "../homes";
import { idInPiPath, openPi } from "./header";
import { ompProcesses } from "./omp-processes";
import { piProcesses } from "./processes";

const TRANSCRIPT = /\.jsonl$/;
/** A subagent's own subagents are in a folder beside it. */
const MOST_NESTING = 4;

export const pi: Reader = new FileReader({
  backend: "pi",
  find,
  open: openPi,
  idInPath: idInPiPath,
  processes: piProcesses,
  usage: () => import("./usage"),
  isSelfContained: true,
  // pi looks for an id only in the one folder that it keeps sessions in now.
  resume(nativeId, path, scope) {
    const usual = scope.once("pi's session folder", () =>
      piHomes(scope).length > 1 ? null : join(piAgentFolder(scope.system), "sessions", sep),
    );
    return ["pi", "--session", usual !== null && path.startsWith(usual) ? nativeId : path];
  },
});

export const omp: Reader = new FileReader({
  backend: "omp",
  find,
  open: openPi,
  idInPath: idInPiPath,
  children: (path, _nativeId, scope) => filesInOptional(scope, path.replace(TRANSCRIPT, ""), TRANSCRIPT),
  findSubagents,
  processes: ompProcesses,
  usage: () => import("./usage"),
  isSelfContained: true,
  resume(nativeId, path) {
    const profile = /[\\/]profiles[\\/]([^\\/]+)[\\/](?:agent[\\/])?sessions[\\/]/.exec(path)?.[1];
    return ["omp", ...(profile ? ["--profile", profile] : []), "--resume", nativeId];
  },
});

function* find(home: string, scope: Scope): Generator<string> {
  for (const { name, path, kind } of projectEntries(home, scope)) {
    if (kind !== "directory" && TRANSCRIPT.test(name)) yield path;
  }
}

function* findSubagents(home: string, scope: Scope): Generator<string> {
  for (const entry of projectEntries(home, scope)) {
    if (entry.kind === "directory") yield* filesIn(scope, entry.path, TRANSCRIPT, MOST_NESTING);
  }
}

// A home is an agent folder, or a folder of sessions with or without one folder per project.
function* projectEntries(home: string, scope: Scope): Generator<Listed> {
  const sessions = join(home, "sessions");
  const isAgentFolder = scope.stat(sessions) !== null || home.endsWith(`${sep}agent`);
  for (const entry of scope.list(isAgentFolder ? sessions : home)) {
    const isProject = entry.kind === "directory" && !idInPiPath(`${entry.name}.jsonl`);
    yield* isProject ? scope.list(entry.path) : [entry];
  }
}
