import { hash } from "./hash";
import type { Entry } from "./json";
import type { Batch, Line, Log } from "./log";

const BATCH_LINES = 256;

/** The entries of a document that is rewritten whole, and was parsed whole. A position is an index. */
export class ListLog implements Log {
  readonly size: number;
  readonly changesInPlace: boolean = true;

  constructor(
    private readonly entries: readonly Entry[],
    readonly version: string,
  ) {
    this.size = entries.length;
  }

  *backward(): Generator<Batch> {
    for (let end = this.size; end > 0; end -= BATCH_LINES) {
      const start = Math.max(0, end - BATCH_LINES);
      yield { lines: this.lines(start, end).reverse(), reached: start };
    }
  }

  *forward(from: number): Generator<Batch> {
    for (let start = from; start < this.size; start += BATCH_LINES) {
      const end = Math.min(this.size, start + BATCH_LINES);
      yield { lines: this.lines(start, end), reached: end };
    }
  }

  fingerprint(position: number): number {
    return hash(JSON.stringify(this.entries.slice(0, position)));
  }

  // Their bytes were paid for when the document was read.
  private lines(start: number, end: number): Line[] {
    return this.entries
      .slice(start, end)
      .map((entry, n) => ({ start: start + n, end: start + n + 1, size: 0, head: "", entry }));
  }
}
