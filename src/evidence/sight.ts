import { sep } from "node:path";
import type { Scope } from "../system/scope";
import { CLOCK_SLACK_MS } from "./pid";

/** Why the holder of a session could be running where we cannot see it. */
export type Blindness = "sandbox" | "elsewhere";

/** A path with its links resolved, as the OS names a process's files; the path itself where that fails. */
export function resolved(path: string, scope: Scope): string {
  return scope.once(`real path of ${path}`, () => {
    try {
      return scope.system.realPath(path);
    } catch {
      return path;
    }
  });
}

export function isInside(path: string, folder: string, scope: Scope): boolean {
  return (path + sep).startsWith(folder + sep) || path.startsWith(resolved(folder, scope) + sep);
}

/** What hides a process that was at work in a home at some time, if anything does. */
export function blindnessTo(home: string, atMs: number | null, scope: Scope): Blindness | null {
  const { system } = scope;
  const sinceMs = scope.once("confined since", () => system.confinedSince?.() ?? null);
  if (sinceMs !== null && (atMs === null || atMs < sinceMs + CLOCK_SLACK_MS)) return "sandbox";
  return scope.once(`foreign ${home}`, () => system.isForeignFolder?.(home)) ? "elsewhere" : null;
}

/** A container that shares the home usually has other project folders. */
export function isFolderHere(cwd: string | null, scope: Scope): boolean {
  return (
    cwd !== null &&
    scope.once(`folder here ${cwd}`, () => {
      try {
        return scope.system.stat(cwd)?.kind === "directory";
      } catch {
        return false;
      }
    })
  );
}
