import type { OpenDatabase } from "../system/database";
import { loadSqlite, rowsOf } from "../system/node-sqlite";

/** A database in memory, made by SQL text. A last line without its end is a write that is not committed yet. */
export function openMemoryDatabase(bytes: Uint8Array, onClose: () => void): OpenDatabase {
  const text = new TextDecoder().decode(bytes);
  const connection = new (loadSqlite().DatabaseSync)(":memory:");
  try {
    connection.exec(text.slice(0, text.lastIndexOf("\n") + 1));
  } catch (thrown) {
    connection.close();
    throw thrown;
  }
  return {
    query: (sql, ...values) => rowsOf(connection.prepare(sql), values),
    close() {
      connection.close();
      onClose();
    },
  };
}
