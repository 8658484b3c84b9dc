import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { describe, onTestFinished } from "vitest";
import { hasSqlite, loadSqlite, type SqliteConnection } from "../../src/system/node-sqlite";

const WRITER = `
  const database = new (require("node:sqlite").DatabaseSync)(process.argv[1]);
  process.on("message", (sql) => process.send(database.exec(sql) ?? "done"));`;

/** Tests that need `node:sqlite`. On an older Node they are skipped, and the run says so. */
export const describeWithSqlite = describe.skipIf(!hasSqlite());

/** Opens a database on disk as OpenCode does, and runs statements in it. */
export function openWriter(path: string, sql: string): SqliteConnection {
  mkdirSync(dirname(path), { recursive: true });
  const writer = new (loadSqlite().DatabaseSync)(path);
  writer.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; ${sql}`);
  return writer;
}

/** A program of its own, which never waits for a lock: a blocked write ends it. */
export async function startWriter(path: string, sql: string): Promise<ChildProcess> {
  const child = spawn(process.execPath, ["--no-warnings", "-e", WRITER, path], { stdio: [0, 1, 2, "ipc"] });
  onTestFinished(() => void child.kill());
  await write(child, sql);
  return child;
}

export async function write(child: ChildProcess, sql: string): Promise<void> {
  child.send(sql);
  await once(child, "message");
}

export async function kill(child: ChildProcess): Promise<void> {
  child.kill("SIGKILL");
  await once(child, "exit");
}

/** The POSIX locks of this process, on Linux. */
export const ownLocks = (): string[] =>
  (readFileSync("/proc/locks", "utf8").match(new RegExp(`POSIX.* ${process.pid} .*`, "g")) ?? []).sort();
