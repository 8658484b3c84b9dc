import { fstatSync, readdirSync, realpathSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { messageOf } from "../failure";
import type { DatabaseRow, DatabaseValue, OpenDatabase } from "./database";
import { Unreadable } from "./limits";
import { stat } from "./node-files";
import { loadSqlite, rowsOf, type SqliteConnection, type SqliteStatement } from "./node-sqlite";
import type { FileStat } from "./system";

/** A reader has to wait only while a writer recovers the log or folds it in. */
const BUSY_WAIT_MS = 50;
const MOST_ATTEMPTS = 3;
const SMALLEST_PAGE_BYTES = 512;
const DAMAGED = "the database is damaged";
const BUSY = "the database is busy";
const SHARED =
  "this process has the database open through another copy of SQLite, whose locks a second reader would drop; " +
  "read it from a separate process";

/**
 * Closing any descriptor of a file drops all of the process's POSIX locks on it. SQLite allows for that among its own
 * connections, but not for another copy of itself (better-sqlite3, libsql). A connection that has met one is never
 * closed, and is held here against the garbage collector.
 */
const neverClosed = new Map<string, SqliteConnection>();

/** Opens a database so that no byte is written and no writer is blocked. Its files are never opened through `fs`. */
export function openDatabase(path: string): OpenDatabase {
  // SQLite keeps the log beside the real file.
  return new Database(realpathSync.native(path));
}

class Database implements OpenDatabase {
  private connection: Connection;

  constructor(private readonly path: string) {
    this.connection = new Connection(path);
  }

  query(sql: string, ...values: DatabaseValue[]): DatabaseRow[] {
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      try {
        const rows = this.connection.query(sql, values);
        if (!this.connection.isOutdated()) return rows;
      } catch (thrown) {
        if (!this.connection.isOutdated()) throw explained(thrown);
      }
      this.connection.close();
      this.connection = new Connection(this.path);
    }
    throw new Unreadable(BUSY);
  }

  close(): void {
    this.connection.close();
  }
}

class Connection {
  private readonly sqlite: SqliteConnection;
  private readonly statements = new Map<string, SqliteStatement>();
  /** The file as it was, when it is read without a lock. */
  private readonly unlocked: FileStat | null;
  private isClosed = false;

  constructor(private readonly path: string) {
    const { DatabaseSync } = loadSqlite();
    if (neverClosed.has(path)) throw new Unreadable(SHARED);
    const file = regularFile(path);
    // SQLite would fill the rest of a torn page with zeros, and answer from it.
    if (file && file.size % SMALLEST_PAGE_BYTES !== 0)
      throw new Unreadable(`${DAMAGED}: it is not a whole number of pages`);
    this.unlocked = hasLog(path) ? null : file;
    // A plain read-only open would change `-shm`, and leave `-wal` and `-shm` beside a closed database.
    const address = `${pathToFileURL(path).href}?${this.unlocked ? "immutable" : "readonly_shm"}=1`;
    this.sqlite = new DatabaseSync(address, { readOnly: true });
    try {
      // The last one is the first read, which opens the log.
      this.sqlite.exec(`PRAGMA busy_timeout = ${BUSY_WAIT_MS}; PRAGMA temp_store = MEMORY; PRAGMA schema_version`);
      if (isSharedWithOtherCopy(path)) throw new Unreadable(SHARED);
    } catch (thrown) {
      this.close();
      throw explained(thrown);
    }
  }

  query(sql: string, values: readonly DatabaseValue[]): DatabaseRow[] {
    const statement = this.statements.get(sql) ?? this.sqlite.prepare(sql);
    this.statements.set(sql, statement);
    return rowsOf(statement, values);
  }

  /** A program that started meanwhile may have changed the file under a read that held no lock. */
  isOutdated(): boolean {
    if (!this.unlocked) return false;
    const now = stat(this.path);
    return now?.modifiedMs !== this.unlocked.modifiedMs || now.size !== this.unlocked.size;
  }

  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    if (isSharedWithOtherCopy(this.path)) neverClosed.set(this.path, this.sqlite);
    else this.sqlite.close();
  }
}

/** Whether there is a write-ahead log to read. Throws when the database cannot be read without a write. */
function hasLog(path: string): boolean {
  if (regularFile(`${path}-journal`)?.size)
    throw new Unreadable(`${BUSY}: its -journal file holds an unfinished write`);
  const log = regularFile(`${path}-wal`);
  if (log && regularFile(`${path}-shm`)) return true;
  if (!log?.size) return false;
  throw new Unreadable(
    "the -wal file has no -shm beside it: a program holds the database alone, or a copy left it out",
  );
}

/** SQLite would wait for ever on a fifo. */
function regularFile(path: string): FileStat | null {
  const file = stat(path);
  if (file && file.kind !== "file") throw new Unreadable(`${path} is not a regular file`);
  return file;
}

/** One copy of SQLite opens `-shm` once, however many connections it has. Windows keeps locks by handle. */
function isSharedWithOtherCopy(path: string): boolean {
  const index = process.platform === "win32" ? null : stat(`${path}-shm`);
  return index !== null && ownDescriptors().filter((descriptor) => isOpenOn(descriptor, index)).length > 1;
}

function ownDescriptors(): number[] {
  return stat("/dev/fd") ? readdirSync("/dev/fd").map(Number) : [];
}

function isOpenOn(descriptor: number, file: FileStat): boolean {
  try {
    const { dev, ino } = fstatSync(descriptor);
    return dev === file.device && ino === file.inode;
  } catch {
    // The listing's own descriptor is closed by now.
    return false;
  }
}

function explained(thrown: unknown): unknown {
  const message = messageOf(thrown);
  if (/is locked|locking protocol/.test(message)) return new Unreadable(`${BUSY}: ${message}`, { cause: thrown });
  const isDamaged = /malformed|not a database/.test(message);
  return isDamaged ? new Unreadable(`${DAMAGED}: ${message}`, { cause: thrown }) : thrown;
}
