import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { expect, it, vi } from "vitest";
import { openDatabase } from "../../src/system/node-database";
import { hasSqlite } from "../../src/system/node-sqlite";
import { describeWithSqlite, kill, openWriter, ownLocks, startWriter, write } from "../support/sqlite";

const ONE_ROW = "CREATE TABLE notes (text); INSERT INTO notes VALUES ('first');";
const IN_LOG = `PRAGMA journal_mode = WAL; ${ONE_ROW}`;

const newPath = (name = "a.db"): string => join(fs.mkdtempSync(join(homedir(), "db-")), name);

function closedDatabase(path: string = newPath()): string {
  openWriter(path, ONE_ROW).close();
  return path;
}

function notesIn(path: string): unknown[] {
  const database = openDatabase(path);
  try {
    return database.query("SELECT text FROM notes").map(({ text }) => text);
  } finally {
    database.close();
  }
}

function everyByteBeside(path: string): unknown[] {
  const files = fs.readdirSync(dirname(path)).map((name) => join(dirname(path), name));
  return files.map((file) => [file, fs.statSync(file).mtimeMs, fs.readFileSync(file, "hex")]);
}

it("knows which Nodes can open a database without a write", () => {
  expect(["20.20.2", "22.14.0", "23.9.0"].filter((version) => hasSqlite(version))).toEqual([]);
  expect(["22.15.0", "23.10.0", "24.0.0"].filter((version) => !hasSqlite(version))).toEqual([]);
});

it.skipIf(hasSqlite())("names the Node that a database needs", () => {
  const path = newPath();
  fs.writeFileSync(path, "");
  expect(() => openDatabase(path)).toThrow(/needs Node 22\.15 or later/);
});

describeWithSqlite("a database on disk", () => {
  it.each(["closed", "open", "killed"])("changes no byte when its program is %s", async (state) => {
    const path = newPath();
    if (state === "closed") closedDatabase(path);
    else if (state === "open") await startWriter(path, IN_LOG);
    else await kill(await startWriter(path, IN_LOG));
    const before = everyByteBeside(path);
    expect(before).toHaveLength(state === "closed" ? 1 : 3);
    expect(notesIn(path)).toEqual(["first"]);
    expect(everyByteBeside(path)).toEqual(before);
  });

  it.each(["a b.db", "a?mode=rwc&b.db", "a#b.db", "100%25 %.db", "기록 😀.db", "a\\b\n.db"])("opens %j", (name) => {
    const path = closedDatabase(newPath(name));
    expect(notesIn(path)).toEqual(["first"]);
    expect(fs.readdirSync(dirname(path))).toEqual([name]);
  });

  it("finds the log of a linked database", async () => {
    const [real, link] = [newPath(), newPath()];
    await startWriter(real, IN_LOG);
    fs.symlinkSync(real, link);
    expect(notesIn(link)).toEqual(["first"]);
  });

  it("neither waits for an open write nor holds one up, and sees each commit", async () => {
    const path = newPath();
    const writer = await startWriter(path, IN_LOG);
    const database = openDatabase(path);
    await write(writer, "BEGIN IMMEDIATE; INSERT INTO notes VALUES ('second')");
    expect(database.query("SELECT * FROM notes")).toHaveLength(1);
    await write(writer, "COMMIT; PRAGMA wal_checkpoint(TRUNCATE)");
    expect(fs.statSync(`${path}-wal`).size).toBe(0);
    expect(database.query("SELECT * FROM notes")).toHaveLength(2);
    database.close();
  });

  it("reads again when a program has started and rewritten a closed database", async () => {
    const path = closedDatabase();
    const database = openDatabase(path);
    expect(database.query("SELECT * FROM notes")).toHaveLength(1);
    await startWriter(path, "INSERT INTO notes VALUES (hex(zeroblob(9000))); PRAGMA wal_checkpoint(TRUNCATE)");
    expect(database.query("SELECT * FROM notes")).toHaveLength(2);
    database.close();
  });

  it.each([
    ["held alone", `PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; ${ONE_ROW}`, /holds the database/],
    [
      "seized later",
      `PRAGMA journal_mode = WAL; ${ONE_ROW} PRAGMA locking_mode = EXCLUSIVE; DELETE FROM notes`,
      /busy/,
    ],
    ["in a journalled write", `${ONE_ROW} BEGIN EXCLUSIVE; DELETE FROM notes`, /busy/],
  ])("refuses a database that is %s", async (_, sql, message) => {
    const path = newPath();
    await startWriter(path, sql);
    expect(() => notesIn(path)).toThrow(message);
  });

  it("names a damaged file, and does not wait on a fifo", () => {
    const [text, cut, beside] = [newPath(), closedDatabase(), closedDatabase()];
    fs.writeFileSync(text, "no database here".repeat(256));
    fs.truncateSync(cut, 5000);
    execFileSync("/usr/bin/mkfifo", [`${beside}-wal`]);
    expect(() => notesIn(text)).toThrow(/damaged/);
    expect(() => notesIn(cut)).toThrow(/damaged/);
    expect(() => notesIn(beside)).toThrow(/not a regular file/);
  });

  it("prints no warning, and leaves the process's own way to print one", () => {
    const emitWarning = vi.spyOn(process, "emitWarning");
    notesIn(closedDatabase());
    expect(process.emitWarning).toBe(emitWarning);
    expect(emitWarning).not.toHaveBeenCalled();
  });

  it.runIf(process.platform === "linux")("keeps the locks of a host that has it open", () => {
    const path = newPath();
    const host = openWriter(path, ONE_ROW);
    const before = ownLocks();
    expect(before).toHaveLength(2);
    expect(notesIn(path)).toEqual(["first"]);
    expect(ownLocks()).toEqual(before);
    host.close();
  });

  it.runIf(process.platform === "linux")("closes nothing beside another copy of SQLite, and opens once", async () => {
    const path = newPath();
    await startWriter(path, IN_LOG);
    // All that shows of another copy is its own descriptor.
    fs.openSync(`${path}-shm`, "r");
    expect(() => notesIn(path)).toThrow(/another copy of SQLite/);
    const [locks, descriptors] = [ownLocks(), fs.readdirSync("/dev/fd")];
    expect(locks).toHaveLength(2);
    expect(() => notesIn(path)).toThrow(/another copy of SQLite/);
    expect([ownLocks(), fs.readdirSync("/dev/fd")]).toEqual([locks, descriptors]);
  });
});
