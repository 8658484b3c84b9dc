import { describe, expect, it } from "vitest";
import { mapSessions, peekSession, searchSessions, sumUsage, traceChildren } from "../../src/index";
import type { Step } from "../../src/testing";
import { mapRows, peek, reason, texts, value } from "../support/calls";
import { change, databasePath, sessionSql, VERSIONS } from "../support/databases";
import { describeWithSqlite } from "../support/sqlite";
import { FINISHED, inMemory, RUNNING } from "../support/world";

const ASKING: Step[] = [
  { user: "go" },
  { call: [{ id: "q", name: "question", input: { questions: [{ question: "Which?", options: [{ label: "A" }] }] } }] },
];

describeWithSqlite.each(VERSIONS)("$backend", ({ backend, sessions, messages }) => {
  it("lists the newest within a limit, and counts the rest but for subagents and empty ones", async () => {
    const world = inMemory();
    const ids = Array.from({ length: 60 }, (_, n) => world.session(backend, { age: n * 60 }).id);
    world.session(backend, { steps: [], age: 9000 });
    change(world, backend, `UPDATE ${sessions} SET parent_id = '${ids[0]}' WHERE id = '${ids[59]}'`);
    const options = { system: world.system, all: true, sinceSeconds: 1e9 };
    const { rows, omitted } = await value(mapSessions({ ...options, limit: 3 }));
    expect([rows.map(({ nativeId }) => nativeId), omitted]).toEqual([ids.slice(0, 3), 56]);
    expect(await mapRows(world)).toHaveLength(59);
    expect(await mapRows(world, { sinceSeconds: 150 })).toHaveLength(3);
  });

  it("dates a session by its newest message, which its own row lags", async () => {
    const world = inMemory();
    world.session(backend);
    change(world, backend, `UPDATE ${sessions} SET time_updated = time_updated - 86400000`);
    const modifiedAt = new Date(world.system.now()).toISOString();
    expect(await mapRows(world, { sinceSeconds: 60 })).toMatchObject([{ modifiedAt }]);
  });

  it("counts a subagent on its parent, which it can block", async () => {
    const world = inMemory();
    const parent = world.session(backend, { steps: RUNNING });
    const child = world.session(backend, { steps: ASKING });
    change(world, backend, `UPDATE ${sessions} SET parent_id = '${parent.id}' WHERE id = '${child.id}'`);
    expect(await mapRows(world)).toMatchObject([{ subagents: 1, phase: "blocked", question: "Which? [A]" }]);
    const { children } = await value(traceChildren(parent.id, { system: world.system }));
    expect(children).toMatchObject([{ nativeId: child.id, evidence: "subagent", resumeCommand: null, task: "go" }]);
  });

  it("takes an id in any case, and a path only while it holds one session", async () => {
    const world = inMemory();
    const { system } = world;
    const { path } = world.session(backend, { id: "ses_Ab1" });
    expect(await peek(world, path)).toMatchObject({ nativeId: "ses_Ab1", backend });
    world.session(backend, { id: "ses_Ab2" });
    expect((await peek(world, "SES_aB2")).nativeId).toBe("ses_Ab2");
    expect(await reason(peekSession("ses%", { system }))).toBe("not-found");
    expect((await peekSession("ses_ab", { system }))._unsafeUnwrapErr()).toMatchObject({
      candidates: expect.arrayContaining(["ses_Ab1", "ses_Ab2"]),
    });
    expect((await peekSession(path, { system }))._unsafeUnwrapErr().message).toMatch(/holds 2 sessions; name one/);
    expect(system.openFiles).toBe(0);
  });

  it("follows its variables, and resumes in the database that holds the session", async () => {
    const world = inMemory();
    const variable = `${backend.toUpperCase()}_DB`;
    const add = (path: string, id: string): string => world.files.addFile(path, sessionSql(world, backend, { id }));
    const argvOf = async (id: string): Promise<unknown> => (await peek(world, id)).resumeCommand?.argv;
    world.env.XDG_DATA_HOME = world.path("data");
    const channel = add(`data/${backend}/${backend}-nightly.db`, "ses_channel");
    expect(await argvOf("ses_channel")).toEqual(["env", `${variable}=${channel}`, backend, "-s", "ses_channel"]);
    world.env[variable] = add("elsewhere/store", "ses_moved");
    expect(await argvOf("ses_moved")).toEqual([backend, "-s", "ses_moved"]);
    add(`data/${backend}/work.sqlite`, "ses_relative");
    world.env[variable] = "work.sqlite";
    expect(await argvOf("ses_relative")).toEqual([backend, "-s", "ses_relative"]);
  });

  it("lists a session once when two databases hold it", async () => {
    const world = inMemory();
    world.session(backend, { id: "ses_1", age: 500 });
    const path = world.files.addFile(`.local/share/${backend}/${backend}-dev.db`, sessionSql(world, backend));
    expect(await mapRows(world)).toMatchObject([{ transcriptPath: path }]);
  });

  it("loses one message to a row that is not JSON, and says so", async () => {
    const world = inMemory();
    const { id, path } = world.session(backend, { steps: [...FINISHED, { user: "b" }, { reply: "c" }] });
    change(world, backend, `UPDATE ${messages} SET data = '{"ro' WHERE id LIKE '%000002'`);
    const session = await peek(world, id);
    expect(texts(session)).toEqual(["fix the parser", "b", "c"]);
    expect(session.diagnostics).toMatchObject([{ reason: "malformed-line", path }]);
  });

  it("is unknown, alone and with a reason, when its newest message is past the limit", async () => {
    const world = inMemory();
    const { id } = world.session(backend, { steps: RUNNING });
    world.session(backend, { age: 9 });
    change(world, backend, `UPDATE ${messages} SET data = zeroblob(${2 ** 26 + 1}) WHERE id = 'msg_${id}_000002'`);
    expect(await value(mapSessions({ system: world.system }))).toMatchObject({
      rows: [{ state: "unknown", unknownBecause: "line-too-long" }, { state: "waiting-for-user" }],
      diagnostics: [{ reason: "too-large" }],
    });
  });

  it.each([
    [`DROP TABLE ${messages}`, "unreadable", /no table \w*message: it is half migrated/],
    [`ALTER TABLE ${sessions} DROP COLUMN directory`, "unreadable", /no column session\w*\.directory/],
    [`ALTER TABLE ${sessions} RENAME TO session_v9`, "unrecognised", /no table of OpenCode's/],
  ])("is one diagnostic after %s, and costs no other row", async (sql, reason, message) => {
    const world = inMemory();
    const { path } = world.session(backend);
    world.session("pi");
    change(world, backend, sql);
    expect(await value(mapSessions({ system: world.system }))).toMatchObject({
      rows: [{ backend: "pi" }],
      diagnostics: [{ reason, path, message: expect.stringMatching(message) }],
    });
  });

  it("is searched in its titles, messages, tools and edits, and not in what was undone", async () => {
    const world = inMemory();
    const edit: Step[] = [
      { user: "Prune the Birnbäume" },
      { call: [{ id: "e", name: "edit", input: { filePath: "src/pears.ts" } }] },
      { result: "e", output: "quince" },
      { reply: "pruned" },
    ];
    const { id } = world.session(backend, { title: "Orchard", steps: [...edit, { user: "medlar" }, { reply: "no" }] });
    world.session(backend);
    const undone = `(SELECT id FROM ${messages} WHERE session_id = '${id}' AND id > 'msg_${id}_000003' AND data NOT LIKE '%outcome%' ORDER BY id)`;
    change(world, backend, `UPDATE ${sessions} SET revert = json_object('messageID', ${undone}) WHERE id = '${id}'`);
    const found = async (phrases: string[], options: object = {}): Promise<string[]> =>
      (await value(searchSessions(phrases, { system: world.system, ...options }))).rows.map((row) => row.nativeId);
    expect(await found(["BIRNBÄUME", "orchard", "pruned"])).toEqual([id]);
    expect([await found(["quince"]), await found(["quince"], { inTools: true })]).toEqual([[], [id]]);
    expect(await found([], { edited: "app/src/pears.ts" })).toEqual([id]);
    expect(await found(["medlar"])).toEqual([]);
  });

  describe("usage", () => {
    const TOKENS = `json_set(data, '$.cost', 0.25, '$.tokens.output', 7, '$.tokens.reasoning', 3,
      '$.tokens.cache.read', 50, '$.tokens.cache.write', 5)`.replace("\n", "");

    it("adds reasoning to the output, and counts undone turns and subagents", async () => {
      const world = inMemory();
      const { id } = world.session(backend, { steps: [{ user: "a" }, { reply: "b", tokens: 100 }] });
      const child = world.session(backend, { steps: [{ user: "a" }, { reply: "b", tokens: 100 }] });
      change(world, backend, `UPDATE ${messages} SET data = ${TOKENS} WHERE data LIKE '%tokens%'`);
      change(world, backend, `UPDATE ${sessions} SET revert = '{"messageID":"msg_${id}_000001"}' WHERE id = '${id}'`);
      change(world, backend, `UPDATE ${sessions} SET parent_id = '${id}' WHERE id = '${child.id}'`);
      expect((await value(sumUsage({ system: world.system, by: "session" }))).groups).toMatchObject([
        { key: id, requests: 2, input: 200, output: 20, cacheRead: 100, cacheWrite: 10, costUsd: 0.5, unpriced: 0 },
      ]);
    });

    it("counts what a fork copied once", async () => {
      const world = inMemory();
      const origin = world.session(backend, { age: 60 });
      const fork = world.session(backend, { age: 60, steps: [...FINISHED, { user: "b" }, { reply: "c", tokens: 7 }] });
      if (backend === "opencode") {
        const link = `fork_session_id = '${origin.id}', time_created = time_created + 1, time_updated = time_updated + 9`;
        change(world, backend, `UPDATE session_v2 SET ${link} WHERE id = '${fork.id}'`);
        const later = "json_set(data, '$.time.created', time_created + 5)";
        change(world, backend, `UPDATE session_message SET data = ${later} WHERE seq > 3`);
      }
      const { total, groups } = await value(sumUsage({ system: world.system, by: "session" }));
      expect(total).toMatchObject({ requests: 2, input: 1007 });
      const inputs = Object.fromEntries(groups.map(({ key, input }) => [key, input]));
      if (backend === "opencode") expect(inputs).toEqual({ [origin.id]: 1000, [fork.id]: 7 });
    });
  });
});

describeWithSqlite("an upgrade to version 2", () => {
  it("names the sessions that it has not copied, but none that was deleted afterwards", async () => {
    const world = inMemory();
    const { system } = world;
    const both = sessionSql(world, "kilo", { id: "ses_old" }) + sessionSql(world, "opencode");
    world.files.addFile(databasePath("opencode"), `${both}CREATE TABLE kv (key, value, time_updated);\n`);
    change(world, "opencode", `INSERT INTO kv VALUES ('migration.v1-v2', '{"phase":"sessions"}', ${system.now()})`);
    expect(await value(mapSessions({ system }))).toMatchObject({
      rows: [{ nativeId: "ses_1" }],
      diagnostics: [{ message: expect.stringMatching(/half migrated.* 1 of version 1's/) }],
    });
    change(world, "opencode", `UPDATE kv SET value = '{"phase":"completed"}'`);
    expect((await value(mapSessions({ system }))).diagnostics).toEqual([]);
  });
});
