import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { describe } from "vitest";
import { hasSqlite, loadSqlite, type SqliteConnection } from "../../src/system/node-sqlite";

/** Tests that need `node:sqlite`. On an older Node they are skipped, and the run says so. */
export const describeWithSqlite = describe.skipIf(!hasSqlite());

/** Opens a database on disk as OpenCode does, and runs statements in it. */
export function openWriter(path: string, sql: string): SqliteConnection {
  mkdirSync(dirname(path), { recursive: true });
  const writer = new (loadSqlite().DatabaseSync)(path);
  writer.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; ${sql}`);
  return writer;
}
