// OpenCode's database, in both versions: about 1 GB, of which a listing may pay for next to nothing.
import assert from "node:assert/strict";
import { mkdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { mapSessions, nodeSystem, readConversation, searchSessions, sumUsage } from "../../dist/index.mjs";
import { inTurn, median, node, run, table } from "./measure.mjs";

const SESSIONS = 4000;
const TURNS = 10;
// The newest session is this many times as long as the others.
const LONG = 25;
const OUTPUT = "src/orchard/rows.ts: 212 trees, 14 to prune\n".repeat(500);
const TIMES = "time_created integer, time_updated integer";
const SESSION = `id text PRIMARY KEY, parent_id text, directory text, title text, revert text, ${TIMES}`;
const MESSAGE = `id text PRIMARY KEY, session_id text, ${TIMES}, data text`;
const SCHEMAS = {
  1: `CREATE TABLE session (${SESSION}); CREATE INDEX by_parent ON session (parent_id);
      CREATE TABLE message (${MESSAGE}); CREATE INDEX by_session ON message (session_id, time_created, id);
      CREATE TABLE part (message_id text, ${MESSAGE}); CREATE INDEX by_message ON part (message_id, id);`,
  2: `CREATE TABLE session_v2 (${SESSION}); CREATE INDEX by_parent ON session_v2 (parent_id);
      CREATE TABLE session_message (type text, seq integer, ${MESSAGE});
      CREATE UNIQUE INDEX by_session ON session_message (session_id, seq);`,
};

export async function database({ newHome }) {
  const sqlite = process.getBuiltinModule?.("node:sqlite");
  if (!sqlite) return console.log("\nSkipped: the database benchmark needs Node 22.15 or later.");
  const row = table(`OpenCode, ${SESSIONS} sessions`, ["Version", "GB", "Job", "ms"]);
  for (const version of [1, 2]) {
    const [home, emptyHome] = [newHome().path, newHome().path];
    const path = fill(sqlite, home, version);
    const report = (job, ms) => row(String(version), statSync(path).size / 1e9, job, ms);
    const [without, withIt] = inTurn([emptyHome, home].map(newestTwenty(home)), 15);
    report("`sitrep map --limit 20`, over the same command with no database", withIt.ms - without.ms);
    for (const [job, ms] of await libraryJobs(home, emptyHome)) report(job, ms);
    rmSync(path);
  }
}

const newestTwenty = (filledHome) => (home) => () => {
  const { ms, stdout } = run(node("../../bin/sitrep.js", "map", "-a", "--since=9999d", "--limit=20", "--json"), home);
  const { rows, omitted } = JSON.parse(stdout);
  assert.deepEqual([rows.length, omitted], home === filledHome ? [20, SESSIONS - 20] : [0, 0]);
  return ms;
};

async function libraryJobs(home, emptyHome) {
  const at = (folder) => ({ system: { ...nodeSystem(), env: {}, home: () => folder }, processes: false });
  const map = (more) => mapSessions({ ...at(home), all: true, sinceSeconds: 1e9, limit: 20, ...more });
  const newest = idOf(SESSIONS - 1);
  const { cursor } = (await readConversation(newest, { ...at(home), last: 1 }))._unsafeUnwrap();
  const turns = (SESSIONS - 1 + LONG) * TURNS;
  const jobs = [
    [
      "`mapSessions`, no database",
      99,
      () => map({ ...at(emptyHome), backends: ["opencode", "kilo"] }),
      (v) => !v.rows[0],
    ],
    ["`mapSessions`, newest 20 of all time", 15, map, ({ rows }) => rows[0].nativeId === newest],
    ["`mapSessions`, the last day", 15, () => map({ sinceSeconds: 86_400 }), ({ rows }) => rows.length === 20],
    [
      `A poll of a session of ${LONG * TURNS} turns`,
      15,
      () => readConversation(newest, { ...at(home), after: cursor }),
      ({ items }) => items.length === 0,
    ],
    ["`searchSessions`, no match", 1, () => searchSessions(["quince"], at(home)), ({ rows }) => rows.length === 0],
    ["`sumUsage`, all time", 1, () => sumUsage({ ...at(home), all: true }), (v) => v.total.requests === 2 * turns],
  ];
  const results = [];
  for (const [job, rounds, call, isRight] of jobs) {
    const times = [];
    while (times.length < rounds) {
      const started = performance.now();
      const value = (await call())._unsafeUnwrap();
      times.push(performance.now() - started);
      assert.ok(isRight(value) && value.diagnostics.length === 0, job);
    }
    results.push([job, median(times)]);
  }
  return results;
}

const idOf = (n) => `ses_${(0xfffffff - n).toString(16)}`;

/** A session every hour; each turn is a prompt, a command with 22 KB of output, and a reply. */
function fill({ DatabaseSync }, home, version) {
  const folder = join(home, ".local/share/opencode");
  mkdirSync(folder, { recursive: true });
  const db = new DatabaseSync(join(folder, "opencode.db"));
  db.exec(`PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; ${SCHEMAS[version]} BEGIN`);
  const statements = {};
  const insert = (name, ...values) => {
    statements[name] ??= db.prepare(`INSERT INTO ${name} VALUES (${values.map(() => "?")})`);
    statements[name].run(...values);
  };
  let seq = 0;
  for (let n = 0; n < SESSIONS; n++) {
    let at = Date.now() - (SESSIONS - n) * 3_600_000;
    const startedAt = at;
    const add = (type, fields, content) => {
      const id = `msg_${String(++seq).padStart(9, "0")}`;
      const data = { time: { created: ++at, completed: at }, ...fields };
      const columns = (rowId, value) => [rowId, idOf(n), at, at, JSON.stringify(value)];
      if (version === 2) return insert("session_message", type, seq, ...columns(id, { ...data, content }));
      insert("message", ...columns(id, { role: type, ...data }));
      for (const [index, part] of content.entries()) insert("part", id, ...columns(`${id}_${index}`, part));
    };
    const reply = (finish, part) =>
      add("assistant", { model: { id: "larch-2" }, finish, cost: 0.01, tokens: { input: 900, output: 40 } }, [part]);
    for (let turn = 0; turn < TURNS * (n === SESSIONS - 1 ? LONG : 1); turn++) {
      add("user", { text: "Count the trees" }, [{ type: "text", text: "Count the trees" }]);
      const output = version === 1 ? { output: OUTPUT } : { content: [{ type: "text", text: OUTPUT }] };
      const state = { status: "completed", input: { command: "count" }, ...output };
      reply("tool-calls", { type: "tool", id: `call_${turn}`, name: "shell", state });
      reply("stop", { type: "text", text: "There are 212." });
      if (version === 2) add("idle", { outcome: "succeeded" });
    }
    insert(version === 1 ? "session" : "session_v2", idOf(n), null, home, `Count ${n}`, null, startedAt, at);
  }
  db.exec("COMMIT; PRAGMA journal_mode = WAL");
  db.close();
  return join(folder, "opencode.db");
}
