/**
 * What a column holds, or a query is given.
 * @public
 */
export type DatabaseValue = string | number | Uint8Array | null;

/**
 * One row of a query's answer, by column name.
 * @public
 */
export type DatabaseRow = Readonly<Record<string, DatabaseValue>>;

/**
 * An SQLite database opened for reading. No lock is held between queries, so each one sees the newest commit.
 * @public
 */
export interface OpenDatabase {
  /** Runs one statement, with a value for each `?`. Throws an error with a `code`, as file methods do. */
  query(sql: string, ...values: DatabaseValue[]): DatabaseRow[];
  close(): void;
}
