import { dirname } from "node:path";
import type { Listed, Scope } from "../system/scope";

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
