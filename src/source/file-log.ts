import { MAX_LINE_BYTES } from "../system/limits";
import type { OpenFile } from "../system/system";
import { type Block, FileLine, readRange } from "./file-line";
import { hash } from "./hash";
import { MALFORMED, OVERSIZED } from "./json";
import type { Batch, Line, Log, Marker } from "./log";

const NEWLINE = 0x0a;
const RETURN = 0x0d;
const FINGERPRINT_BYTES = 1024;

/**
 * A JSON Lines file, split on byte 0x0A, in blocks that start small and grow. A line that is longer than a block is
 * measured, and read only if its entry is asked for.
 */
export class FileLog implements Log {
  readonly size: number;
  readonly changesInPlace: boolean = false;
  private opening: Batch | undefined;

  constructor(
    readonly file: OpenFile,
    private readonly spareBuffers: Buffer[],
    private readonly firstBlock: number = 8192,
    private readonly lastBlock: number = 256 * 1024,
  ) {
    this.size = file.stat.size;
  }

  get version(): string {
    const { inode, size, modifiedMs } = this.file.stat;
    return `${inode} ${size} ${modifiedMs}`;
  }

  *backward(marker?: Marker): Generator<Batch> {
    const buffer = this.borrow();
    try {
      let length = Math.min(this.firstBlock * (marker ? 4 : 1), this.lastBlock);
      for (let end = this.size; end > 0; length = Math.min(length * 4, this.lastBlock)) {
        const offset = Math.max(0, end - length);
        const bytes = readRange(this.file, buffer, offset, end);
        const first = offset === 0 ? 0 : bytes.indexOf(NEWLINE) + 1;
        if (offset === 0 || (first > 0 && first < bytes.length)) {
          end = offset + first;
          const block: Block = { file: this.file, offset: end, bytes: bytes.subarray(first) };
          try {
            yield { lines: this.split(block, marker).reverse(), reached: end };
          } finally {
            block.bytes = null;
          }
        } else if (length === this.lastBlock) end = yield* this.longLineBefore(buffer, offset, end);
      }
    } finally {
      this.spareBuffers.push(buffer);
    }
  }

  *forward(from: number, marker?: Marker): Generator<Batch> {
    const opening = from === 0 && !marker ? this.readOpening() : null;
    if (opening) yield opening;
    const buffer = this.borrow();
    try {
      let length = marker ? this.lastBlock : Math.min(this.firstBlock * (opening ? 4 : 1), this.lastBlock);
      for (let offset = opening?.reached ?? from; offset < this.size; length = Math.min(length * 4, this.lastBlock)) {
        const end = Math.min(this.size, offset + length);
        const bytes = readRange(this.file, buffer, offset, end);
        const whole = end === this.size ? bytes.length : bytes.lastIndexOf(NEWLINE) + 1;
        if (whole > 0) {
          const block: Block = { file: this.file, offset, bytes: bytes.subarray(0, whole) };
          offset += whole;
          try {
            yield { lines: this.split(block, marker), reached: offset };
          } finally {
            block.bytes = null;
          }
        } else if (length === this.lastBlock) offset = yield* this.longLineAfter(buffer, offset, end);
      }
    } finally {
      this.spareBuffers.push(buffer);
    }
  }

  // Reading all of it would cost a poll the file's size, so this is the file's identity and both ends of the range.
  fingerprint(position: number): number {
    const length = Math.min(position, FINGERPRINT_BYTES);
    const buffer = Buffer.allocUnsafe(length);
    const head = hash(readRange(this.file, buffer, 0, length), hash(String(this.file.stat.inode)));
    return hash(readRange(this.file, buffer, position - length, position), head);
  }

  // The header and the task are read from the same few lines, so those are kept, in a buffer of their own.
  private readOpening(): Batch {
    if (this.opening) return this.opening;
    const length = Math.min(this.size, this.firstBlock);
    const bytes = readRange(this.file, Buffer.allocUnsafe(length), 0, length);
    const reached = length === this.size ? length : bytes.lastIndexOf(NEWLINE) + 1;
    const block: Block = { file: this.file, offset: 0, bytes: bytes.subarray(0, reached) };
    this.opening = { lines: this.split(block, undefined), reached };
    return this.opening;
  }

  private split(block: Block, marker: Marker | undefined): Line[] {
    const { offset } = block;
    const bytes = block.bytes as Buffer;
    const lines: Line[] = [];
    let end = 0;
    const takeLineAt = (start: number): void => {
      end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
      const isBlank = end - start === 1 || (end - start === 2 && bytes[start] === RETURN);
      if (isBlank && bytes[end - 1] === NEWLINE) return;
      const line = new FileLine(block, offset + start, offset + end);
      if (isWritten(line, bytes[end - 1])) lines.push(line);
    };
    if (marker) {
      for (const at of marker(bytes).sort((a, b) => a - b)) {
        if (at >= end) takeLineAt(at === 0 ? 0 : bytes.lastIndexOf(NEWLINE, at - 1) + 1);
      }
    } else while (end < bytes.length) takeLineAt(end);
    return lines;
  }

  /** Passes the line that ends at `end`, of which no start was found from `searched` on; gives that start. */
  private *longLineBefore(buffer: Buffer, searched: number, end: number): Generator<Batch, number> {
    let start = searched;
    let isReported = false;
    for (let newline = -1; newline < 0 && start > 0; ) {
      const offset = Math.max(0, start - this.lastBlock);
      newline = readRange(this.file, buffer, offset, start).lastIndexOf(NEWLINE);
      start = offset + newline + 1;
      if (end - start <= MAX_LINE_BYTES) continue;
      yield { lines: isReported ? [] : [oversized(start, end)], reached: start };
      isReported = true;
    }
    if (!isReported) yield { lines: this.longLine(buffer, start, end), reached: start };
    return start;
  }

  /** Passes the line that starts at `start`, of which no end was found before `searched`; gives that end. */
  private *longLineAfter(buffer: Buffer, start: number, searched: number): Generator<Batch, number> {
    let end = searched;
    let isReported = false;
    for (let newline = -1; newline < 0 && end < this.size; ) {
      const bytes = readRange(this.file, buffer, end, Math.min(this.size, end + this.lastBlock));
      newline = bytes.indexOf(NEWLINE);
      end += newline < 0 ? bytes.length : newline + 1;
      if (end - start <= MAX_LINE_BYTES) continue;
      yield { lines: isReported ? [] : [oversized(start, end)], reached: end };
      isReported = true;
    }
    if (!isReported) yield { lines: this.longLine(buffer, start, end), reached: end };
    return end;
  }

  private longLine(buffer: Buffer, start: number, end: number): Line[] {
    const line = new FileLine({ file: this.file, offset: start, bytes: null }, start, end);
    return isWritten(line, readRange(this.file, buffer, end - 1, end)[0]) ? [line] : [];
  }

  private borrow(): Buffer {
    return this.spareBuffers.pop() ?? Buffer.allocUnsafeSlow(this.lastBlock);
  }
}

// A last line that has no newline and is no JSON is still being written.
function isWritten(line: Line, lastByte: number | undefined): boolean {
  return lastByte === NEWLINE || line.entry !== MALFORMED;
}

function oversized(start: number, end: number): Line {
  return { start, end, size: end - start, head: "", entry: OVERSIZED };
}
