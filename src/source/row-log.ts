import { hash } from "./hash";
import type { Batch, Line, Log } from "./log";

/** A row of a database, as a line without its place. */
export type Row = Pick<Line, "size" | "entry" | "isUnsettled">;

/** How the rows of one session are fetched. A key whose row has been deleted since gives `undefined`. */
export interface Rows<Key> {
  read(keys: readonly Key[]): readonly (Row | undefined)[];
  /** For each row, a short text that changes whenever the row does. */
  stamps(keys: readonly Key[]): readonly (string | undefined)[];
  /** The rows' JSON, in any order. */
  bytes(keys: readonly Key[]): Iterable<Uint8Array>;
}

// A state is mostly decided by the last two or three rows, and a row can be large.
const FIRST_BATCH_ROWS = 3;
const MOST_BATCH_ROWS = 48;

/** Rows that may change in place or be deleted. Their keys are known, oldest first; a position is a key's index. */
export class RowLog<Key> implements Log {
  readonly size: number;
  readonly changesInPlace: boolean = true;
  private newest: Batch | undefined;
  private knownStamps: readonly (string | undefined)[] | undefined;

  constructor(
    private readonly keys: readonly Key[],
    private readonly rows: Rows<Key>,
  ) {
    this.size = keys.length;
  }

  get version(): string {
    return this.stampsBefore(this.size);
  }

  *backward(): Generator<Batch> {
    // Kept, so that all who look at the end see the same one.
    this.newest ??= this.before(this.size, FIRST_BATCH_ROWS);
    let batch = this.newest;
    yield batch;
    while (batch.reached > 0) {
      batch = this.before(batch.reached, Math.min(this.size - batch.reached, MOST_BATCH_ROWS));
      yield batch;
    }
  }

  *forward(from: number): Generator<Batch> {
    for (let start = from, count = 1; start < this.size; count = Math.min(4 * count, MOST_BATCH_ROWS)) {
      const end = Math.min(this.size, start + count);
      yield { lines: this.lines(start, end), reached: end };
      start = end;
    }
  }

  *blocks(): Generator<Uint8Array> {
    for (let start = 0; start < this.size; start += MOST_BATCH_ROWS) {
      yield* this.rows.bytes(this.keys.slice(start, start + MOST_BATCH_ROWS));
    }
  }

  fingerprint(position: number): number {
    return hash(this.stampsBefore(position));
  }

  private stampsBefore(position: number): string {
    this.knownStamps ??= this.rows.stamps(this.keys);
    return this.knownStamps.slice(0, position).join();
  }

  private before(end: number, count: number): Batch {
    const start = Math.max(0, end - count);
    return { lines: this.lines(start, end).reverse(), reached: start };
  }

  private lines(start: number, end: number): Line[] {
    const rows = this.rows.read(this.keys.slice(start, end));
    return rows.flatMap((row, n) => (row ? { ...row, start: start + n, end: start + n + 1, head: "" } : []));
  }
}
