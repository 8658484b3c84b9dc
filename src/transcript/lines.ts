import { MAX_LINE_BYTES } from "../system/limits";
import type { OpenFile } from "../system/system";

const NEWLINE = 0x0a;
const BLOCK_BYTES = 256 * 1024;

/** Bytes `start` to `end` of `bytes`, which are valid only until the next line is asked for. */
export interface Line {
  readonly bytes: Buffer;
  readonly start: number;
  readonly end: number;
  /** Where the line starts in the file. */
  readonly offset: number;
}

/** How far a backward read may go and why it ended. The reader's caller may raise `floor` between two lines. */
export interface Cursor {
  floor: number;
  ended?: "start" | "floor" | "line-too-long";
}

/** Whole lines of the file, or `null` in place of a line that is too long. */
type Block = { readonly bytes: Buffer; readonly offset: number } | null;

/** Splits a file on byte 0x0A, from either end, in blocks that start small and grow. Memory is one block or one line. */
export class LineReader {
  constructor(
    private readonly file: OpenFile,
    private readonly spareBuffers: Buffer[],
    private readonly firstBlock = 8192,
    private readonly lastBlock = BLOCK_BYTES,
  ) {}

  /** The lines that start at or after the cursor's floor, newest first. With a `mark`, only those that hold it. */
  *backward(cursor: Cursor, mark?: string): Generator<Line> {
    const buffer = this.borrow();
    try {
      let size = mark ? this.lastBlock : this.firstBlock;
      for (let end = this.file.stat.size; end > 0; size = Math.min(size * 4, this.lastBlock)) {
        if (end <= cursor.floor) return stop(cursor, "floor");
        let offset = Math.max(0, end - size);
        let bytes = this.read(buffer, offset, end);
        let first = offset === 0 ? 0 : bytes.indexOf(NEWLINE) + 1;
        if (offset > 0 && (first === 0 || first === bytes.length)) {
          if (size < this.lastBlock) continue;
          offset = this.startOfLongLine(buffer, offset, end, cursor);
          if (cursor.ended) return;
          bytes = this.read(Buffer.allocUnsafe(end - offset), offset, end);
          first = 0;
        }
        const block = { bytes: bytes.subarray(first), offset: offset + first };
        for (const line of mark ? [...linesOf(block, [mark])].reverse() : linesBackward(block)) {
          if (line.offset < cursor.floor) return stop(cursor, "floor");
          yield line;
        }
        end = offset + first;
      }
      stop(cursor, "start");
    } finally {
      this.spareBuffers.push(buffer);
    }
  }

  /** The blocks from the start of a line on, oldest first. Passing over a line that is too long gives many `null`s. */
  *forward(from: number): Generator<Block> {
    const buffer = this.borrow();
    const fileEnd = this.file.stat.size;
    try {
      let size = this.firstBlock;
      for (let offset = from; offset < fileEnd; size = Math.min(size * 4, this.lastBlock)) {
        let end = Math.min(fileEnd, offset + size);
        const bytes = this.read(buffer, offset, end);
        const whole = end === fileEnd ? bytes.length : bytes.lastIndexOf(NEWLINE) + 1;
        if (whole > 0) {
          yield { bytes: bytes.subarray(0, whole), offset };
          offset += whole;
        } else if (size === this.lastBlock) {
          for (let isOpen = true; isOpen && end < fileEnd; ) {
            const next = this.read(buffer, end, Math.min(fileEnd, end + size));
            const newline = next.indexOf(NEWLINE);
            isOpen = newline < 0;
            end += isOpen ? next.length : newline + 1;
            if (end - offset > MAX_LINE_BYTES) yield null;
          }
          if (end - offset <= MAX_LINE_BYTES)
            yield { bytes: this.read(Buffer.allocUnsafe(end - offset), offset, end), offset };
          offset = end;
        }
      }
    } finally {
      this.spareBuffers.push(buffer);
    }
  }

  // The line is measured before any of it is kept, so one that is too long costs no memory.
  private startOfLongLine(buffer: Buffer, from: number, end: number, cursor: Cursor): number {
    let start = from;
    while (start > 0 && start >= cursor.floor && end - start <= MAX_LINE_BYTES) {
      const offset = Math.max(0, start - this.lastBlock);
      const newline = this.read(buffer, offset, start).lastIndexOf(NEWLINE);
      start = offset + newline + 1;
      if (newline >= 0) break;
    }
    if (end - start > MAX_LINE_BYTES) stop(cursor, "line-too-long");
    else if (start < cursor.floor) stop(cursor, "floor");
    return start;
  }

  private borrow(): Buffer {
    return this.spareBuffers.pop() ?? Buffer.allocUnsafeSlow(this.lastBlock);
  }

  private read(into: Buffer, start: number, end: number): Buffer {
    if (this.file.read(into, end - start, start) < end - start) throw new Error("the file shrank while it was read");
    return into.subarray(0, end - start);
  }
}

/** The lines of a block, oldest first. With `marks`, only those that hold one of them. */
export function* linesOf({ bytes, offset }: NonNullable<Block>, marks?: readonly string[]): Generator<Line> {
  const hits = marks?.map((mark) => ({ mark, at: -1 }));
  for (let start = 0; start < bytes.length; ) {
    if (hits) {
      let nearest = bytes.length;
      for (const hit of hits) {
        if (hit.at < start) hit.at = bytes.indexOf(hit.mark, start);
        if (hit.at < 0) hit.at = bytes.length;
        nearest = Math.min(nearest, hit.at);
      }
      if (nearest === bytes.length) return;
      start = bytes.lastIndexOf(NEWLINE, nearest) + 1;
    }
    const end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
    yield { bytes, start, end, offset: offset + start };
    start = end;
  }
}

function* linesBackward({ bytes, offset }: NonNullable<Block>): Generator<Line> {
  for (let end = bytes.length; end > 0; ) {
    const start = end < 2 ? 0 : bytes.lastIndexOf(NEWLINE, end - 2) + 1;
    yield { bytes, start, end, offset: offset + start };
    end = start;
  }
}

function stop(cursor: Cursor, why: NonNullable<Cursor["ended"]>): void {
  cursor.ended = why;
}
