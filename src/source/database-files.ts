// Closing a descriptor of an SQLite file drops all of this process's locks on it, which would let another program
// discard its writes. So such a file is known by its name and neighbours, and is never opened to look.
import type { Scope } from "../system/scope";

const DATABASE = /\.(?:db|sqlite3?)$/i;
const COMPANION = /-(?:wal|shm)$/;

/** The log or the index that SQLite keeps beside a database. */
export function isCompanionFile(path: string): boolean {
  return COMPANION.test(path);
}

export function isNamedAsDatabase(path: string): boolean {
  return DATABASE.test(path) || isCompanionFile(path);
}

/** For a path whose links are resolved. */
export function isDatabaseFile(path: string, scope: Scope): boolean {
  if (isNamedAsDatabase(path)) return true;
  try {
    return scope.system.stat(`${path}-shm`) !== null;
  } catch {
    // Whoever opens the file will say what is wrong with its folder.
    return false;
  }
}
