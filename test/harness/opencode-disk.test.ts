// Real databases, through the public calls and the command.
import { expect, it, onTestFinished } from "vitest";
import {
  mapSessions,
  openTranscript,
  peekSession,
  readConversation,
  readTail,
  type System,
  searchSessions,
  sumUsage,
  traceChildren,
} from "../../src/index";
import { hasSqlite } from "../../src/system/node-sqlite";
import { peek, value } from "../support/calls";
import { sitrep } from "../support/command";
import { databasePath, sessionSql } from "../support/databases";
import { describeWithSqlite, kill, openWriter, ownLocks, startWriter } from "../support/sqlite";
import { altered, metered, onDisk, RUNNING, World } from "../support/world";

const PATH = databasePath("opencode");

function everyCall(system: System, selector: string): unknown[] {
  return [
    mapSessions({ system, all: true }),
    peekSession(selector, { system }),
    readConversation(selector, { system }),
    traceChildren(selector, { system }),
    searchSessions(["parser"], { system, inTools: true }),
    sumUsage({ system, session: selector }),
    openTranscript(selector, { system }).andThen((transcript) => readTail(transcript, { system })),
  ];
}

it.skipIf(hasSqlite())("names the Node that a database needs, once, and lists all else", async () => {
  const world = onDisk();
  const path = world.files.addFile(PATH, "");
  world.session("pi");
  const { code, stdout } = await sitrep(world, "map", "--json");
  expect([code, JSON.parse(stdout)]).toMatchObject([
    0,
    {
      rows: [{ backend: "pi" }],
      diagnostics: [{ reason: "unreadable", path, message: expect.stringContaining("needs Node 22.15") }],
    },
  ]);
});

it("opens no database as a file, under any of its names", async () => {
  const world = onDisk();
  const { files } = world;
  const path = files.addFile(PATH, "");
  const names = [
    path,
    files.addFile(`${PATH}-shm`, ""),
    files.addLink("alias.jsonl", path),
    files.addFile("copy.db", ""),
  ];
  world.env.KILO_DB = files.addFile("store", "");
  world.record({ transcriptPath: files.addFile("recorded.db", "") });
  const { system, opened } = metered(world.system);
  for (const name of [...names, world.env.KILO_DB, world.path("recorded.db")])
    await Promise.all(everyCall(system, name));
  expect(opened.filter((each) => !each.endsWith(".meta.json"))).toEqual([]);
});

describeWithSqlite("a database on disk", () => {
  it("is read by the command, with nothing on stderr", async () => {
    const world = onDisk();
    openWriter(world.path(PATH), sessionSql(world, "opencode")).close();
    const { stdout, stderr } = await sitrep(world, "peek", "ses_1", "--json");
    expect([JSON.parse(stdout).state, stderr]).toEqual(["waiting-for-user", ""]);
  });

  it("is one diagnostic when it is damaged", async () => {
    const world = onDisk();
    const path = world.files.addFile(PATH, "not a database, ".repeat(256));
    expect((await value(mapSessions({ system: world.system }))).diagnostics).toMatchObject([
      { reason: "unreadable", path, message: expect.stringContaining("damaged") },
    ]);
  });

  it("is asked for sessions, messages and parts alone", async () => {
    const world = onDisk();
    const secrets = ["credential", "account", "session_share"].map((name) => `CREATE TABLE ${name} (secret);`);
    openWriter(world.path(PATH), sessionSql(world, "opencode") + secrets.join("")).close();
    const asked: unknown[] = [];
    const openDatabase = async (path: string) => {
      const database = await (world.system as Required<System>).openDatabase(path);
      const query: typeof database.query = (...words) => {
        asked.push(words);
        return database.query(...words);
      };
      return { query, close: () => database.close() };
    };
    await Promise.all(everyCall(altered(world.system, { openDatabase }), "ses_1"));
    expect(asked.join()).toMatch(/session_message/);
    expect(asked.join()).not.toMatch(/credential|account|share/);
  });

  const onLinux = it.runIf(process.platform === "linux");

  /** No other process is listed, so only the lock can tell. */
  const withLocksAlone = (world: World): World =>
    new World(altered(world.system, { listProcesses: async () => [] }), world.files);

  onLinux("keeps the locks of the program that embeds the library, and knows that it runs", async () => {
    const world = withLocksAlone(onDisk());
    const path = world.path(PATH);
    const host = openWriter(path, sessionSql(world, "opencode", { steps: RUNNING }));
    onTestFinished(() => host.close());
    const before = ownLocks();
    expect(before).toHaveLength(2);
    for (const name of ["ses_1", path, `${path}-shm`]) await Promise.all(everyCall(world.system, name));
    expect(ownLocks()).toEqual(before);
    expect(await peek(world, "ses_1")).toMatchObject({ state: "tool-running", process: { status: "unknown" } });
  });

  onLinux("shows a turn as interrupted once its holder is killed", async () => {
    const world = withLocksAlone(onDisk());
    world.files.addFolder(".local/share/opencode");
    const sql = `PRAGMA journal_mode = WAL; ${sessionSql(world, "opencode", { steps: RUNNING })}`;
    const child = await startWriter(world.path(PATH), sql);
    expect((await peek(world, "ses_1")).state).toBe("tool-running");
    await kill(child);
    expect(await peek(world, "ses_1")).toMatchObject({
      state: "interrupted",
      process: { status: "gone", evidence: "lock" },
    });
  });
});
