// Rows change in place, and /undo deletes them. The cursor's law must hold all the same.
import fc from "fast-check";
import { expect, it } from "vitest";
import { mapSessions, readConversation, searchSessions, sumUsage } from "../../src/index";
import type { Step } from "../../src/testing";
import { peek, runs, value } from "../support/calls";
import { change, databasePath, sessionSql, VERSIONS } from "../support/databases";
import { Follower, outline, wholeRead } from "../support/follower";
import { describeWithSqlite } from "../support/sqlite";
import { altered, FINISHED, inMemory, RUNNING } from "../support/world";

const ID = "ses_1";
const word = fc.constantFrom("a", "bb", "ccc");
const step: fc.Arbitrary<Step> = fc.oneof(
  word.map((user) => ({ user })),
  word.map((reply) => ({ reply, thinking: "hm" })),
  fc.constant({ call: ["x", "y"].map((id) => ({ id, name: "read" })) }),
  fc.record({ result: fc.constantFrom("x", "y"), output: word }),
  fc.constantFrom({ end: "interrupted" as const }, { end: "failed" as const, error: "429" }),
);
const move = fc.oneof(
  { weight: 8, arbitrary: fc.record({ step }) },
  fc.record({ edit: fc.constantFrom("undo", "redo", "commit", "delete", "rewrite"), at: fc.nat() }),
);

describeWithSqlite.each(VERSIONS)("$backend", ({ backend, sessions, messages }) => {
  const texts = backend === "kilo" ? "part" : messages;
  const nth = (table: string, at: number): string =>
    `(SELECT id FROM ${table} ORDER BY id LIMIT 1 OFFSET ${at} % max(1, (SELECT count(*) FROM ${table})))`;
  const REDO = `UPDATE ${sessions} SET revert = NULL`;
  const EDITS: Record<string, (at: number) => string> = {
    undo: (at) => `UPDATE ${sessions} SET revert = json_object('messageID', ${nth(messages, at)})`,
    redo: () => REDO,
    commit: () => `DELETE FROM ${messages} WHERE id >= (SELECT revert ->> 'messageID' FROM ${sessions}); ${REDO}`,
    delete: (at) => `DELETE FROM ${messages} WHERE id = ${nth(messages, at)}`,
    rewrite: (at) =>
      `UPDATE ${texts} SET data = replace(data, '"bb"', '"zz"'), time_updated = time_updated + 1 WHERE id = ${nth(texts, at)}`,
  };

  it("obeys the law wherever it is polled", async () => {
    const moves = fc.array(fc.tuple(move, fc.boolean()), { minLength: 5, maxLength: 30, size: "max" });
    const property = fc.asyncProperty(moves, fc.constantFrom(1, 3, 1000), async (played, limit) => {
      const world = inMemory();
      const options = { system: world.system, thinking: true };
      const steps: Step[] = [];
      let written = sessionSql(world, backend, { steps });
      world.files.addFile(databasePath(backend), written);
      const follower = new Follower(ID, { ...options, limit });
      for (const [each, isPolled] of played) {
        if ("step" in each) {
          steps.push(each.step);
          const sql = sessionSql(world, backend, { steps });
          world.files.append(databasePath(backend), sql.slice(written.length));
          written = sql;
        } else change(world, backend, EDITS[each.edit]?.(each.at) ?? "");
        if (!isPolled) continue;
        await follower.catchUp();
        expect(follower.items).toEqual(await wholeRead(ID, options));
      }
    });
    await fc.assert(property, runs(60));
  });

  it("gives nothing new for another session's writes, and only the open turn for its own", async () => {
    const world = inMemory();
    const steps = [...FINISHED, ...FINISHED, ...RUNNING];
    world.session(backend, { id: ID, steps });
    const follower = new Follower(ID, { system: world.system });
    await follower.catchUp();
    world.session(backend);
    expect(await follower.catchUp()).toMatchObject([{ items: [], from: 8 }]);
    world.session(backend, { id: ID, steps: [...steps, { result: "c1", output: "ok" }] });
    const [page] = await follower.catchUp();
    expect([page?.from, outline(page?.items ?? [])]).toEqual([7, "done"]);
  });

  it("catches a row that changes while a page is being read", async () => {
    const world = inMemory();
    const { system } = world;
    const before = world.files.addFile("before.db", sessionSql(world, backend, { steps: RUNNING }));
    const { path } = world.session(backend, { id: ID, steps: [...RUNNING, { result: "c1", output: "ok" }] });
    const [old, current] = [await system.openDatabase(before), await system.openDatabase(path)];
    let hasReadCall = false;
    const query: typeof old.query = (sql, ...values) => {
      const rows = (hasReadCall ? current : old).query(sql, ...values);
      hasReadCall ||= JSON.stringify(rows).includes("running");
      return rows;
    };
    const racing = altered(system, { openDatabase: async () => ({ query, close: () => {} }) });
    const { items, cursor } = await value(readConversation(ID, { system: racing }));
    expect(outline(items)).toBe("fix the parser running");
    expect(outline((await value(readConversation(ID, { system, after: cursor }))).items)).toBe("done");
  });

  it("bears an integer that is too large for a number, in a column or a field", async () => {
    const world = inMemory();
    world.session(backend, { id: ID, steps: FINISHED });
    const sound = world.session(backend, { steps: FINISHED });
    const huge = "9007199254740993";
    change(world, backend, `UPDATE ${sessions} SET time_created = ${huge}, time_updated = ${huge} WHERE id = '${ID}'`);
    change(world, backend, `UPDATE ${messages} SET data = json_set(data, '$.time.completed', ${huge})`);
    const { rows, diagnostics } = await value(mapSessions({ system: world.system, all: true, sinceSeconds: 1e10 }));
    expect([rows.map(({ nativeId }) => nativeId), diagnostics]).toEqual([[sound.id, ID], []]);
  });

  it("bears a value of any type in any field of a row", async () => {
    const fields = [
      "role",
      "time",
      "time.created",
      "tokens",
      "error",
      "finish",
      "content",
      "content[0]",
      "text",
      "model",
    ];
    const ofTools = ["state", "state.input", "state.metadata", "tool", "content[0].state", "content[0].name"];
    const damage = fc.tuple(
      fc.constantFrom(messages, texts),
      fc.nat(),
      fc.constantFrom(...fields, ...ofTools),
      fc.oneof(fc.jsonValue(), fc.constant({ toString: 1 })),
    );
    const property = fc.asyncProperty(fc.array(damage, { minLength: 1, maxLength: 6 }), async (damages) => {
      const world = inMemory();
      const { system } = world;
      world.session(backend, { id: ID, steps: [...FINISHED, ...RUNNING] });
      for (const [table, at, field, json] of damages) {
        const data = `json_set(data, '$.${field}', json('${JSON.stringify(json).replaceAll("'", "''")}'))`;
        change(world, backend, `UPDATE ${table} SET data = ${data} WHERE id = ${nth(table, at)}`);
      }
      const results = [
        await peek(world, ID),
        await value(mapSessions({ system })),
        await value(readConversation(ID, { system })),
        await value(searchSessions(["parser"], { system })),
        await value(sumUsage({ system })),
      ];
      expect(results.flatMap(({ diagnostics }) => diagnostics)).toEqual([]);
    });
    await fc.assert(property, runs(60));
  });
});
