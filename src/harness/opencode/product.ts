import type { Scope } from "../../system/scope";
import type { DatabaseProgram } from "../homes";

/** One of the programs that keep their sessions this way. */
export interface Product {
  /** Also its command, and the name of its folder and database. */
  readonly backend: DatabaseProgram;
  readonly processNames: readonly string[];
}

export const OPENCODE: Product = {
  backend: "opencode",
  processNames: ["opencode", "opencode2", "opencode-cli", "opencode-ai", "@opencode/cli", "OpenCode"],
};
export const KILO: Product = { backend: "kilo", processNames: ["kilo", "kilocode", "@kilocode/cli"] };

/** A home is one database, or the program's folder, where a build of an unusual channel has a database of its own. */
export function databasesIn(home: string, { backend }: Product, scope: Scope): readonly string[] {
  return scope.once(`${backend} databases in ${home}`, () => {
    if (scope.stat(home)?.kind !== "directory") return [home];
    const name = new RegExp(`^(?:${backend}|opencode)(?:-[\\w.-]+)?\\.db$`);
    // The usual one is first, as the shortest, so that it wins over an equal copy.
    return scope
      .list(home)
      .flatMap((entry) => (name.test(entry.name) ? entry.path : []))
      .sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
  });
}
