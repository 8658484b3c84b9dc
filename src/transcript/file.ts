import type { Harness, TranscriptSource } from "../harness/harness";
import { type Entry, MALFORMED, parseEntry } from "../harness/json";
import { DETAIL_BYTES, MAX_LINE_BYTES, TooLarge } from "../system/limits";
import { type CallScope, readWhole } from "../system/scope";
import type { FileStat, OpenFile } from "../system/system";
import { type Cursor, type Line, LineReader, linesOf } from "./lines";

const PREFIX_BYTES = 512;
// Enough lines for most headers and tasks.
const HEAD_BATCH = 4;
const LONG_LINE_BYTES = 64 * 1024;

/** A backward read, and what it has passed so far. */
export interface TailCursor extends Cursor {
  /** Where the oldest line read so far starts. */
  offset: number;
  records: number;
  malformed: number;
}

/** Which lines a scan of the whole file parses: those with one of the `marks`, or those that do not match `skip`. */
interface ScanFilter {
  readonly marks?: readonly string[];
  readonly skip?: RegExp;
}

/** One open transcript, read as parsed lines. */
export class TranscriptFile implements TranscriptSource {
  /** How far back `tail` looks. It follows the last event once that is found. */
  tailFloor: number;
  readonly size: number;
  private readonly reader: LineReader;
  private readonly headEntries: Entry[] = [];
  private headEnd = 0;
  private headCeiling = DETAIL_BYTES;

  private constructor(
    readonly path: string,
    /** Of the file on disk, also where the content was unpacked. */
    readonly stat: FileStat,
    private readonly content: OpenFile,
    private readonly harness: Harness,
    private readonly scope: CallScope,
  ) {
    this.size = content.stat.size;
    this.tailFloor = this.size - DETAIL_BYTES;
    this.reader = new LineReader(content, scope.spareBuffers);
  }

  /** Opens a file for the length of `use`. Throws when it cannot be read. */
  static async with<Value>(
    path: string,
    harness: Harness,
    scope: CallScope,
    use: (file: TranscriptFile) => Promise<Value>,
  ): Promise<Value> {
    const opened = scope.system.open(path, "follow");
    try {
      if (opened.stat.kind !== "file") throw new Error("not a regular file");
      const { packed } = harness;
      const isPacked = packed && path.endsWith(packed.suffix);
      const content = isPacked ? inMemory(await packed.unpack(readWhole(opened, MAX_LINE_BYTES)), opened.stat) : opened;
      return await use(new TranscriptFile(path, opened.stat, content, harness, scope));
    } finally {
      opened.close();
    }
  }

  // The header and the task are read from the same few lines, so those are kept.
  *head(): Generator<Entry> {
    for (let index = 0; index < this.headEntries.length || this.readMoreHead(); index++) {
      yield this.headEntries[index] as Entry;
    }
  }

  *tail(mark: string): Generator<Entry> {
    for (const line of this.reader.backward({ floor: this.tailFloor }, mark)) {
      const entry = parseLine(line, this.harness.bookkeeping);
      if (entry) yield entry;
    }
  }

  /** Every line from the end, as far as the cursor allows. */
  *backward(cursor: TailCursor): Generator<Entry> {
    for (const line of this.reader.backward(cursor)) {
      cursor.offset = line.offset;
      const entry = parseLine(line, this.harness.bookkeeping);
      if (entry === null) continue;
      // A last line without its newline is still being written.
      if (entry === MALFORMED && line.bytes[line.end - 1] !== 0x0a) continue;
      if (entry === MALFORMED) cursor.malformed++;
      else cursor.records++;
      yield entry;
    }
  }

  /** Streams the whole file in flat memory, until `visit` gives `true`. A line that is too long is reported and passed. */
  async scan({ marks, skip }: ScanFilter, visit: (text: string) => boolean | undefined): Promise<void> {
    for (const block of this.reader.forward(0)) {
      if (this.scope.isPauseDue()) await this.scope.pause();
      if (!block) {
        this.scope.report("too-large", this.path, new TooLarge("a line", MAX_LINE_BYTES).message);
        continue;
      }
      for (const line of linesOf(block, marks)) if (!matches(line, skip) && visit(textOf(line))) return;
    }
  }

  /** Why no harness found its header here. */
  whyUnrecognised(): string {
    if (this.size === 0) return "the file is empty";
    const bytes = Buffer.alloc(Math.min(this.size, LONG_LINE_BYTES));
    this.content.read(bytes, bytes.length, 0);
    const start = bytes.toString("latin1");
    if (/^(?:\xff\xfe|\xfe\xff)/.test(start)) return "the file is UTF-16; save it as UTF-8";
    if (start.includes("}\r{")) return "its lines end in CR alone; save it with LF or CRLF";
    return "its first lines are no known JSON Lines header";
  }

  private readMoreHead(): boolean {
    const known = this.headEntries.length;
    if (this.headEnd >= this.headCeiling) return false;
    for (const block of this.reader.forward(this.headEnd)) {
      if (!block) throw new TooLarge("a line", MAX_LINE_BYTES);
      for (const line of linesOf(block)) {
        const entry = parseLine(line, this.harness.bookkeeping);
        const length = line.end - line.start;
        this.headEnd = line.offset + length;
        // One pasted image or snapshot must not use up the head.
        this.headCeiling = Math.min(MAX_LINE_BYTES, this.headCeiling + Math.max(0, length - LONG_LINE_BYTES));
        if (entry && entry !== MALFORMED && this.headEntries.push(entry) === known + HEAD_BATCH) return true;
      }
      if (this.headEntries.length > known || this.headEnd >= this.headCeiling) break;
    }
    return this.headEntries.length > known;
  }
}

/** `null` for a blank line and for bookkeeping. */
function parseLine(line: Line, bookkeeping: RegExp | undefined): Entry | null {
  if (line.end - line.start > PREFIX_BYTES && matches(line, bookkeeping)) return null;
  const text = textOf(line);
  return text ? parseEntry(text) : null;
}

// `trim` also removes a byte order mark.
function textOf({ bytes, start, end }: Line): string {
  return bytes.toString("utf8", start, end).trim();
}

function matches({ bytes, start, end }: Line, pattern: RegExp | undefined): boolean {
  return pattern?.test(bytes.toString("latin1", start, Math.min(end, start + PREFIX_BYTES))) ?? false;
}

function inMemory(bytes: Uint8Array, stat: FileStat): OpenFile {
  return {
    stat: { ...stat, size: bytes.length },
    read(into, length, position) {
      const part = bytes.subarray(position, position + length);
      into.set(part);
      return part.length;
    },
    close() {},
  };
}
