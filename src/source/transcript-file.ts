import { DETAIL_BYTES, LONG_LINE_BYTES, MAX_LINE_BYTES, TooLarge, Unreadable } from "../system/limits";
import { type CallScope, readWhole, STOP } from "../system/scope";
import type { FileStat, OpenFile } from "../system/system";
import { Budget } from "./budget";
import { isNamedAsDatabase } from "./database-files";
import { FileLog } from "./file-log";
import { type Entry, MALFORMED, NOTHING, OVERSIZED } from "./json";
import { holding, type Line, type Log } from "./log";
import { inMemory } from "./virtual-file";

/** Files that are not plain JSON Lines: which they are, and how to turn one into that. */
export interface Packing {
  readonly suffix: string;
  unpack(bytes: Uint8Array, scope: CallScope): Uint8Array | Promise<Uint8Array>;
}

/** What a format says about its files. */
export interface FileTraits {
  readonly packed?: Packing | undefined;
  /** Lines whose head matches are passed over unparsed. */
  readonly bookkeeping?: RegExp | undefined;
}

/** One open transcript: its log, and bounded looks at either end for what the header and the title need. */
export class TranscriptFile {
  readonly log: FileLog;
  /** Of the file on disk, also where the content was unpacked. */
  readonly stat: FileStat;

  private constructor(
    readonly path: string,
    private readonly opened: OpenFile,
    content: OpenFile,
    private readonly bookkeeping: RegExp | undefined,
    private readonly scope: CallScope,
  ) {
    this.stat = opened.stat;
    this.log = new FileLog(content, scope.spareBuffers);
  }

  /** Throws when the file cannot be read. */
  static async open(path: string, { packed, bookkeeping }: FileTraits, scope: CallScope): Promise<TranscriptFile> {
    if (isNamedAsDatabase(path)) throw new Unreadable("a database is no transcript file");
    const opened = scope.system.open(path, "follow");
    try {
      if (opened.stat.kind !== "file") throw new Unreadable("not a regular file");
      const isPacked = packed && path.endsWith(packed.suffix);
      const unpacked = isPacked && (await packed.unpack(readWhole(opened, MAX_LINE_BYTES), scope));
      return new TranscriptFile(path, opened, unpacked ? inMemory(unpacked, opened.stat) : opened, bookkeeping, scope);
    } catch (thrown) {
      opened.close();
      throw thrown;
    }
  }

  close(): void {
    this.opened.close();
  }

  /** About the first MiB, oldest first. */
  *head(): Generator<Entry> {
    const budget = new Budget(DETAIL_BYTES);
    for (const { lines } of this.log.forward(0)) {
      for (const line of lines) {
        const entry = this.entryOf(line);
        if (entry === OVERSIZED) throw new TooLarge("a line", MAX_LINE_BYTES);
        if (entry !== NOTHING && entry !== MALFORMED) yield entry;
        budget.spend(line);
        if (budget.isSpent) return;
      }
    }
  }

  /** The lines that hold `mark`, within `reach` bytes of the end, newest first. It does not pause: keep it short. */
  *tail(mark: string, reach: number = DETAIL_BYTES): Generator<Entry> {
    for (const lines of this.markedFromEnd(mark, reach)) for (const line of lines) yield this.entryOf(line);
  }

  /** The newest value that `pick` finds in the lines that hold `mark`, within `reach` bytes of the end. */
  async findLast<Value>(
    mark: string,
    reach: number,
    pick: (entry: Entry, bytesFromEnd: number) => Value | null,
  ): Promise<Value | null> {
    let found: Value | null = null;
    await this.scope.each(this.markedFromEnd(mark, reach), (lines) => {
      for (const line of lines) {
        found = pick(this.entryOf(line), this.log.size - line.start);
        if (found !== null) return STOP;
      }
      return undefined;
    });
    return found;
  }

  /** Why no format found its header here. */
  whyUnrecognised(): string {
    if (this.log.size === 0) return "the file is empty";
    const bytes = Buffer.alloc(Math.min(this.log.size, LONG_LINE_BYTES));
    this.log.file.read(bytes, bytes.length, 0);
    const start = bytes.toString("latin1");
    if (/^(?:\xff\xfe|\xfe\xff)/.test(start)) return "the file is UTF-16; save it as UTF-8";
    if (start.includes("}\r{")) return "its lines end in CR alone; save it with LF or CRLF";
    return "its first lines are no known JSON Lines header";
  }

  private *markedFromEnd(mark: string, reach: number): Generator<readonly Line[]> {
    if (reach === 0) return;
    const budget = new Budget(reach);
    let position = this.log.size;
    for (const { lines, reached } of this.log.backward(holding(mark))) {
      // The log hands out a line that is longer than its blocks unsearched. It is an image, and no name.
      const long = lines.find(({ size }) => size > 4 * LONG_LINE_BYTES);
      yield long ? [] : lines;
      budget.spend(long ?? position - reached);
      position = reached;
      if (budget.isSpent) return;
    }
  }

  private entryOf(line: Line): Entry {
    return isBookkeeping(line, this.bookkeeping) ? NOTHING : line.entry;
  }
}

/** Runs `use` on the lines of a plain file that is no session of its own. Throws when it cannot be read. */
export async function withLog<Value>(
  path: string,
  scope: CallScope,
  use: (log: Log) => Promise<Value>,
): Promise<Value> {
  const file = await TranscriptFile.open(path, {}, scope);
  return use(file.log).finally(() => file.close());
}

/** Whether a line may be passed over. A short one is as cheap to parse, and may be wanted for what is in it. */
export function isBookkeeping(line: Line, bookkeeping: RegExp | undefined): boolean {
  return line.size > 512 && bookkeeping !== undefined && bookkeeping.test(line.head);
}
