import { join, sep } from "node:path";
import { FileReader } from "../../format/file-reader";
import type { Reader } from "../../format/reader";
import { filesIn, filesInOptional } from "../../source/folders";
import { piAgentFolder } from "../../system/paths";
import type { Scope } from "../../system/scope";
import { piHomes } from "../homes";
import { idInPiPath, openPi } from "./header";
import { ompProcesses } from "./omp-processes";
import { piProcesses } from "./processes";

const TRANSCRIPT = /\.jsonl$/;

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
  processes: ompProcesses,
  usage: () => import("./usage"),
  isSelfContained: true,
  resume(nativeId, path) {
    const profile = /[\\/]profiles[\\/]([^\\/]+)[\\/](?:agent[\\/])?sessions[\\/]/.exec(path)?.[1];
    return ["omp", ...(profile ? ["--profile", profile] : []), "--resume", nativeId];
  },
});

// A home is an agent folder, or a folder of sessions with or without one folder per project.
function* find(home: string, scope: Scope): Generator<string> {
  const sessions = join(home, "sessions");
  const isAgentFolder = scope.stat(sessions) !== null || home.endsWith(`${sep}agent`);
  for (const { name, path, kind } of scope.list(isAgentFolder ? sessions : home)) {
    if (kind !== "directory") {
      if (TRANSCRIPT.test(name)) yield path;
    } else if (!idInPiPath(`${name}.jsonl`)) yield* filesIn(scope, path, TRANSCRIPT);
  }
}
