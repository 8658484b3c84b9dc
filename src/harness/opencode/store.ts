import { asText } from "../../source/json";
import type { OpenDatabase } from "../../system/database";
import { Unreadable } from "../../system/limits";
import type { CallScope } from "../../system/scope";
import type { FileStat } from "../../system/system";

/** Where one version keeps its sessions. These tables are the only ones read: others hold credentials. */
export interface Layout {
  readonly version: 1 | 2;
  readonly sessions: string;
  readonly messages: string;
  /** The columns that order a session's messages. */
  readonly order: readonly string[];
  /** The table of a message's blocks, and the column that orders them. */
  readonly parts: { readonly table: string; readonly order: string } | null;
}

/** A database whose layout is known. */
export interface Store {
  readonly path: string;
  readonly stat: FileStat;
  readonly database: OpenDatabase;
  readonly layout: Layout;
  /** Every table's name. */
  readonly tables: ReadonlySet<string>;
  /** The columns of the sessions' table. */
  readonly columns: ReadonlySet<string>;
}

const VERSION_1: Layout = {
  version: 1,
  sessions: "session",
  messages: "message",
  order: ["time_created", "id"],
  parts: { table: "part", order: "id" },
};
const VERSION_2: Layout = {
  version: 2,
  sessions: "session_v2",
  messages: "session_message",
  order: ["seq"],
  parts: { table: "session_part", order: "ordinal" },
};
const SESSION_COLUMNS = ["id", "parent_id", "directory", "title", "time_created", "time_updated"];

/** Opened once in a call. `null` for a database that has none of OpenCode's tables; rejects for any other fault. */
export function openStore(path: string, scope: CallScope): Promise<Store | null> {
  return scope.once(`store ${path}`, async () => {
    const database = await scope.database(path);
    const names = (sql: string, ...values: string[]): Set<string> =>
      new Set(database.query(sql, ...values).flatMap(({ name }) => asText(name) ?? []));
    const tables = names("SELECT name FROM sqlite_master WHERE type = 'table'");
    // Version 1 has a `session_message` too, and after an upgrade `session` is stale.
    const found = [VERSION_2, VERSION_1].find(({ sessions }) => tables.has(sessions));
    const stat = scope.system.stat(path);
    if (!found || !stat) return null;
    const layout = found === VERSION_2 && !tables.has("session_part") ? { ...found, parts: null } : found;
    const columnsOf = (table: string): Set<string> => names("SELECT name FROM pragma_table_info(?)", table);
    for (const [table, needed] of neededColumns(layout)) {
      const present = tables.has(table) ? columnsOf(table) : undefined;
      const lacking = needed.find((column) => !present?.has(column));
      if (lacking) {
        const what = present ? `column ${table}.${lacking}` : `table ${table}`;
        throw new Unreadable(`the database has no ${what}: it is half migrated, or of an unknown version`);
      }
    }
    return { path, stat, database, layout, tables, columns: columnsOf(layout.sessions) };
  });
}

/** Version 2 copies the older sessions over in the background. Says so if any are not there. */
export function reportUnmigrated({ path, database, layout, tables }: Store, scope: CallScope): void {
  if (layout.version === 1 || !tables.has(VERSION_1.sessions)) return;
  // Once the copy is complete, an older session that is missing has been deleted.
  const completedAt = tables.has("kv")
    ? "(SELECT time_updated FROM kv WHERE key = 'migration.v1-v2' AND value LIKE '%\"completed\"%')"
    : "NULL";
  const [{ count } = {}] = database.query(
    `SELECT count(*) AS count FROM session
     WHERE time_updated > coalesce(${completedAt}, 0) AND id NOT IN (SELECT id FROM session_v2)`,
  );
  const message = `the database is half migrated: version 2 has not taken over ${count} of version 1's sessions`;
  if (count) scope.report("unrecognised", path, message);
}

export function newestFirst({ order }: Layout): string {
  return order.map((column) => `${column} DESC`).join(", ");
}

function neededColumns({ version, sessions, messages, order, parts }: Layout): Map<string, readonly string[]> {
  const row = ["time_updated", "data"];
  const needed = new Map([
    [sessions, SESSION_COLUMNS],
    [messages, ["id", "session_id", ...row, ...order, ...(version === 2 ? ["type"] : [])]],
  ]);
  return parts ? needed.set(parts.table, ["message_id", parts.order, ...row]) : needed;
}
