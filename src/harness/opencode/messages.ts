import { asCount, asObject, asText, type Entry, MALFORMED, OVERSIZED, parseEntry } from "../../source/json";
import { type Row, RowLog, type Rows } from "../../source/row-log";
import type { DatabaseRow } from "../../system/database";
import { MAX_LINE_BYTES } from "../../system/limits";
import type { CallScope } from "../../system/scope";
import type { Header } from "./sessions";
import type { Layout, Store } from "./store";

// JSON has no control character unescaped.
const PART_SEPARATOR = "\x1e";
const LARGEST_REPLY_BYTES = 8192;

/**
 * The messages that the program shows. A line's entry is the row's `data`, with its `id`, its `type` (version 1's
 * `role`), and its parts as `content`.
 */
export function shownMessages(store: Store, { facts, undoneFrom }: Header, scope: CallScope): RowLog<number> {
  const { database, layout } = store;
  const all = rowIdsOf(store, facts.nativeId);
  const [hidden] = undoneFrom ? database.query(`SELECT rowid FROM ${layout.messages} WHERE id = ?`, undoneFrom) : [];
  const end = all.indexOf(Number(hidden?.rowid));
  const kept = end < 0 ? all : all.slice(0, end);
  const sent = layout.version === 1 ? withoutQueued(store, kept) : kept;
  return new RowLog(sent, new Messages(store, facts.nativeId, scope));
}

/** Undone ones too, and without their parts. */
export function storedMessages(store: Store, sessionId: string, scope: CallScope): RowLog<number> {
  const bare = { ...store, layout: { ...store.layout, parts: null } };
  return new RowLog(rowIdsOf(store, sessionId), new Messages(bare, sessionId, scope));
}

/** From the index alone, and as one value: a row each would cost ten times as much. */
function rowIdsOf({ database, layout }: Store, sessionId: string): number[] {
  const [row] = database.query(
    `SELECT json_group_array(rowid) AS list
     FROM (SELECT rowid FROM ${layout.messages} WHERE session_id = ? ORDER BY ${layout.order.join()})`,
    sessionId,
  );
  return JSON.parse(String(row?.list));
}

/** Version 1 stores a prompt that is typed during a reply at once. It counts when a later message follows it. */
function withoutQueued({ database }: Store, rowIds: number[]): number[] {
  let promptedMs: number | undefined;
  for (let index = rowIds.length - 1; index >= 0; index--) {
    const [row] = database.query(
      `SELECT time_created, data ->> '$.role' AS role, data ->> '$.time.completed' AS completed
       FROM message WHERE rowid = ? AND octet_length(data) <= ${MAX_LINE_BYTES} AND json_valid(data)`,
      rowIds[index] ?? null,
    );
    if (!row) break;
    if (row.role === "user") promptedMs ??= asCount(row.time_created);
    else {
      const isQueued = promptedMs !== undefined && (row.completed === null || promptedMs < asCount(row.completed));
      return isQueued ? rowIds.slice(0, index + 1) : rowIds;
    }
  }
  return rowIds;
}

class Messages implements Rows<number> {
  constructor(
    private readonly store: Store,
    private readonly sessionId: string,
    private readonly scope: CallScope,
  ) {}

  read(rowIds: readonly number[]): (Row | undefined)[] {
    const { layout, path } = this.store;
    const size = `octet_length(m.data) + coalesce(${overParts(layout, "sum(octet_length(data))")}, 0)`;
    const joined = `group_concat(data, '${PART_SEPARATOR}' ORDER BY ${layout.parts?.order})`;
    const ifSmall = (value: string): string => `CASE WHEN ${size} <= ${MAX_LINE_BYTES} THEN ${value} END`;
    const columns = `m.id, ${layout.version === 2 ? "m.type" : "NULL AS type"}, ${size} AS size,
      ${ifSmall("m.data")} AS data, ${ifSmall(overParts(layout, joined))} AS parts`;
    const onMalformed = (): void => this.scope.report("malformed-line", path, "passed over a part that is not JSON");
    return this.select(columns, rowIds).map((row) => row && new Message(row, onMalformed));
  }

  /** From the rows' headers, so that no output is read. */
  stamps(rowIds: readonly number[]): (string | undefined)[] {
    const { layout } = this.store;
    const whole = "m.time_updated || ' ' || octet_length(m.data)";
    // Version 1 writes the turn's diff into its prompt's row after every step, which changes no item.
    const ofReply = `CASE WHEN octet_length(m.data) < ${LARGEST_REPLY_BYTES} AND m.data NOT LIKE '%"role":"user"%'
      THEN ${whole} END`;
    const ofParts = overParts(layout, "sum(time_updated) || ' ' || sum(octet_length(data))");
    const stamp = `concat_ws(' ', m.id, ${layout.version === 1 ? ofReply : whole}, ${ofParts}) AS stamp`;
    return this.select(stamp, rowIds).map((row) => row && String(row.stamp));
  }

  bytes(rowIds: readonly number[]): Uint8Array[] {
    const { database, layout } = this.store;
    const bytesIn = (table: string, where: string): string =>
      `SELECT CAST(data AS blob) AS bytes FROM ${table} WHERE ${where} AND octet_length(data) <= ${MAX_LINE_BYTES}`;
    const wanted = "rowid IN (SELECT value FROM json_each(?1))";
    // Version 1 keeps all text in parts.
    const ofMessages = layout.version === 2 ? [bytesIn(layout.messages, wanted)] : [];
    const inMessages = `message_id IN (SELECT id FROM ${layout.messages} WHERE ${wanted})`;
    const ofParts = layout.parts ? [bytesIn(layout.parts.table, inMessages)] : [];
    const rows = database.query([...ofMessages, ...ofParts].join(" UNION ALL "), JSON.stringify(rowIds));
    return rows.flatMap(({ bytes }) => (bytes instanceof Uint8Array ? [bytes] : []));
  }

  /** A deleted row's number may have gone to another session. */
  private select(columns: string, rowIds: readonly number[]): (DatabaseRow | undefined)[] {
    const { database, layout } = this.store;
    const found = database.query(
      `SELECT wanted.key AS place, ${columns} FROM json_each(?) wanted
       CROSS JOIN ${layout.messages} m ON m.rowid = wanted.value WHERE +m.session_id = ?`,
      JSON.stringify(rowIds),
      this.sessionId,
    );
    const rows = new Array<DatabaseRow | undefined>(rowIds.length).fill(undefined);
    for (const row of found) rows[Number(row.place)] = row;
    return rows;
  }
}

class Message implements Row {
  readonly size: number;
  readonly entry: Entry;
  readonly isUnsettled: boolean;

  constructor(row: DatabaseRow, onMalformed: () => void) {
    this.size = asCount(row.size);
    this.entry = this.size > MAX_LINE_BYTES ? OVERSIZED : entryOf(row, onMalformed);
    this.isUnsettled = this.entry.type === "assistant" && !asObject(this.entry.time).completed;
  }
}

function entryOf({ id, type, data, parts }: DatabaseRow, onMalformed: () => void): Entry {
  const message = typeof data === "string" ? parseEntry(data) : MALFORMED;
  if (message === MALFORMED) return MALFORMED;
  // Where version 2 has rows of parts, they replace the message's own list.
  const content = asText(parts)?.split(PART_SEPARATOR).map(parseEntry);
  if (content?.includes(MALFORMED)) onMalformed();
  return { ...message, id, type: type ?? message.role, content: content ?? message.content };
}

function overParts({ parts }: Layout, aggregate: string): string {
  return parts ? `(SELECT ${aggregate} FROM ${parts.table} WHERE message_id = m.id)` : "NULL";
}
