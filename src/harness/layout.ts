import { dirname, join } from "node:path";
import { pathFromEnv } from "../system/paths";
import type { Listed, Scope } from "../system/scope";

/** The folder that `variable` names, else `~/<fallback>`. */
export function homeFromEnv({ system }: Scope, variable: string, fallback: string): string {
  return pathFromEnv(system, variable) ?? join(system.home(), fallback);
}

export function foldersIn(scope: Scope, folder: string): Listed[] {
  return scope.list(folder).filter(({ kind }) => kind === "directory");
}

/** The files whose names match, in a folder and up to `depth` folders below it. */
export function* filesIn(scope: Scope, folder: string, name: RegExp, depth = 0): Generator<string> {
  for (const entry of scope.list(folder)) {
    if (entry.kind !== "directory") {
      if (name.test(entry.name)) yield entry.path;
    } else if (depth > 0) yield* filesIn(scope, entry.path, name, depth - 1);
  }
}

/** As `filesIn`, for a folder that is usually absent: a failed `stat` costs far less than a failed listing. */
export function filesInOptional(scope: Scope, folder: string, name: RegExp, depth = 0): string[] {
  return scope.stat(folder)?.kind === "directory" ? [...filesIn(scope, folder, name, depth)] : [];
}

export function ancestor(path: string, levels: number): string {
  return levels === 0 ? path : ancestor(dirname(path), levels - 1);
}

/** The words that make a program use another home than the one it would choose here. */
export function envPrefix(variable: string, home: string | undefined, usual: string): string[] {
  return home === undefined || home === usual ? [] : ["env", `${variable}=${home}`];
}
