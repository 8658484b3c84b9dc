import type { DatabaseRow, DatabaseValue } from "./database";
import { Unreadable } from "./limits";

/** The part of `node:sqlite` that is used, since the types of Node 20 have none. */
interface Sqlite {
  readonly DatabaseSync: new (location: string, options?: { readonly readOnly: boolean }) => SqliteConnection;
}

export interface SqliteConnection {
  exec(sql: string): void;
  prepare(sql: string): SqliteStatement;
  close(): void;
}

export interface SqliteStatement {
  setReadBigInts(isEnabled: boolean): void;
  all(...values: DatabaseValue[]): Record<string, DatabaseValue | bigint>[];
}

/** Runs a statement. An integer past 2^53 is rounded, since `node:sqlite` would fail the whole query for it. */
export function rowsOf(statement: SqliteStatement, values: readonly DatabaseValue[]): DatabaseRow[] {
  statement.setReadBigInts(true);
  const rows = statement.all(...values);
  for (const row of rows) {
    for (const column in row) if (typeof row[column] === "bigint") row[column] = Number(row[column]);
  }
  return rows as DatabaseRow[];
}

/** Node 22.13 has `node:sqlite` too, but takes no `file:` address, and without one every open writes. */
export function hasSqlite(version: string = process.versions.node): boolean {
  const [major = 0, minor = 0] = version.split(".").map(Number);
  return major > 23 || (major === 23 && minor >= 10) || (major === 22 && minor >= 15);
}

/** Loads `node:sqlite`, or says which Node has it. */
export function loadSqlite(): Sqlite {
  const sqlite = hasSqlite() ? withoutWarnings(() => process.getBuiltinModule("node:sqlite")) : undefined;
  if (sqlite) return sqlite as Sqlite;
  throw new Unreadable(`reading this database needs Node 22.15 or later (node:sqlite); this is ${process.version}`);
}

/** Before 24.15 the module prints that it is experimental. Loading is synchronous, so no other warning is lost. */
function withoutWarnings<Value>(load: () => Value): Value {
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return load();
  } finally {
    process.emitWarning = emitWarning;
  }
}
