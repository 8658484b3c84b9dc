import type { Query, SessionFacts } from "../../format/reader";
import { asCount, asText, parseEntry, toIso } from "../../source/json";
import type { DatabaseRow, DatabaseValue } from "../../system/database";
import { forkOf, spawnedBy } from "../facts";
import { newestFirst, type Store } from "./store";

/** A session as a listing knows it. */
export interface Listed {
  readonly id: string;
  readonly modifiedMs: number;
  readonly hasContent: boolean;
  readonly isSubagent: boolean;
}

/** A session's own row. */
export interface Header {
  readonly facts: SessionFacts;
  readonly modifiedMs: number;
  readonly title: string | null;
  readonly messageCount: number;
  /** The first message that `/undo` hides. */
  readonly undoneFrom: string | null;
}

// Version 1's stand-in, until a title has been generated.
const NO_TITLE = /^(?:New|Child) session - \d{4}-\d\d-\d\dT[\d:.]+Z$/;
const OPTIONAL_COLUMNS = ["version", "revert", "time_archived", "fork_session_id"];
const NEWEST_MESSAGES = 256;
const SPARE_SESSIONS = 32;
const IS_AMONG = "id IN (SELECT value FROM json_each(?))";

export function listSessions(store: Store, query: Query): Listed[] {
  const { earliestMs = 0, alsoIds = [], idPrefix, withSubagents } = query;
  if (idPrefix !== undefined) return select(store, writtenAt(store), "lower(substr(id, 1, length(?1))) = ?1", idPrefix);
  // The plus keeps SQLite from an index that would match nearly every row.
  const kind = withSubagents ? "1" : "+parent_id IS NULL";
  // A session's own time lags by a step. To ask every session's messages is dear, so only the busiest are asked.
  const busiest = `SELECT session_id FROM ${store.layout.messages} ORDER BY rowid DESC LIMIT ${NEWEST_MESSAGES}`;
  const exact = [
    ...select(store, writtenAt(store), IS_AMONG, JSON.stringify(alsoIds)),
    ...select(store, writtenAt(store), `${kind} AND id IN (${busiest}) AND NOT ${IS_AMONG}`, JSON.stringify(alsoIds)),
  ];
  const inWindow = `${kind} AND time_updated >= ? AND NOT ${IS_AMONG}`;
  return [
    ...exact.filter(({ id, modifiedMs }) => modifiedMs >= earliestMs || alsoIds.includes(id)),
    ...newest(store, query.cut, inWindow, earliestMs, JSON.stringify(exact.map(({ id }) => id))),
  ];
}

export function listChildren(store: Store, parentId: string): Listed[] {
  return select(store, writtenAt(store), "parent_id = ?", parentId);
}

export function readHeader(store: Store, id: string): Header | null {
  const optional = OPTIONAL_COLUMNS.filter((column) => store.columns.has(column));
  const { sessions, messages } = store.layout;
  const [row] = store.database.query(
    `SELECT ${["parent_id", "directory", "title", "time_created", ...optional].join()}, ${writtenAt(store)} AS written,
       (SELECT count(*) FROM ${messages} WHERE session_id = s.id) AS messageCount
     FROM ${sessions} s WHERE id = ?`,
    id,
  );
  if (!row) return null;
  const title = asText(row.title);
  return {
    facts: factsOf(id, row),
    modifiedMs: asCount(row.written),
    title: title && !NO_TITLE.test(title) ? title : null,
    messageCount: asCount(row.messageCount),
    undoneFrom: asText(parseEntry(asText(row.revert)).messageID),
  };
}

function factsOf(nativeId: string, row: DatabaseRow): SessionFacts {
  const spawner = spawnedBy(row.parent_id);
  return {
    nativeId,
    cwd: asText(row.directory),
    startedAt: toIso(row.time_created),
    version: asText(row.version),
    parent: spawner ?? forkOf(row.fork_session_id),
    isSubagent: spawner !== null,
    isArchived: Boolean(row.time_archived),
  };
}

/** All that match, or as many as are needed and a count of the rest. */
function newest(store: Store, cut: Query["cut"], where: string, ...values: DatabaseValue[]): Listed[] {
  if (!cut) return select(store, "time_updated", where, ...values);
  const listed = `${where} AND ${hasContent(store)}`;
  // Some may yet prove empty, when all of their turns were undone.
  const keep = cut.keep + SPARE_SESSIONS;
  const kept = select(store, "time_updated", `${listed} ORDER BY time_updated DESC LIMIT ?`, ...values, keep);
  if (kept.length < keep) return kept;
  const [row] = store.database.query(
    `SELECT count(*) AS count FROM ${store.layout.sessions} s WHERE ${listed}`,
    ...values,
  );
  cut.leftOut(Math.max(0, asCount(row?.count) - keep));
  return kept;
}

function select(store: Store, time: string, where: string, ...values: DatabaseValue[]): Listed[] {
  const rows = store.database.query(
    `SELECT id, ${time} AS written, parent_id IS NOT NULL AS isSubagent, ${hasContent(store)} AS hasContent
     FROM ${store.layout.sessions} s WHERE ${where}`,
    ...values,
  );
  return rows.map(({ id, written, isSubagent, hasContent }) => ({
    id: String(id),
    modifiedMs: asCount(written),
    hasContent: hasContent === 1,
    isSubagent: isSubagent === 1,
  }));
}

/** Every prompt moves the session's time on, which spares nearly all sessions a look at their messages. */
function hasContent({ layout }: Store): string {
  const hasMessages = `EXISTS (SELECT 1 FROM ${layout.messages} WHERE session_id = s.id)`;
  return `CASE WHEN time_updated > time_created THEN 1 ELSE ${hasMessages} END`;
}

/** When the session `s`, its newest message or a part of that was last written. */
function writtenAt({ layout }: Store): string {
  const { messages, parts } = layout;
  const ofParts = parts ? `(SELECT max(time_updated) FROM ${parts.table} WHERE message_id = m.id)` : "NULL";
  const ofNewest = `SELECT max(m.time_updated, coalesce(${ofParts}, 0)) FROM ${messages} m
    WHERE session_id = s.id ORDER BY ${newestFirst(layout)} LIMIT 1`;
  return `max(s.time_updated, coalesce((${ofNewest}), 0))`;
}
