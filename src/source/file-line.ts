import { Unreadable } from "../system/limits";
import type { OpenFile } from "../system/system";
import { type Entry, parseEntry } from "./json";
import type { Line } from "./log";

const HEAD_BYTES = 512;

/** Bytes of a file, in a buffer that the next read takes back. */
export interface Block {
  readonly file: OpenFile;
  readonly offset: number;
  bytes: Buffer | null;
}

/** A line of a file. It outlives its block: whatever is asked for after that is read again. */
export class FileLine implements Line {
  private parsed: Entry | undefined;
  private firstBytes: string | undefined;

  constructor(
    private readonly block: Block,
    readonly start: number,
    readonly end: number,
  ) {}

  get size(): number {
    return this.end - this.start;
  }

  get head(): string {
    this.firstBytes ??= this.decode("latin1", Math.min(this.end, this.start + HEAD_BYTES));
    return this.firstBytes;
  }

  get entry(): Entry {
    // `trim` also removes a byte order mark.
    this.parsed ??= parseEntry(this.decode("utf8", this.end).trim());
    return this.parsed;
  }

  bytes(): Buffer {
    const { file, offset, bytes } = this.block;
    if (bytes) return bytes.subarray(this.start - offset, this.end - offset);
    return readRange(file, Buffer.allocUnsafe(this.size), this.start, this.end);
  }

  forget(): void {
    this.parsed = undefined;
    this.firstBytes = undefined;
  }

  private decode(encoding: "utf8" | "latin1", end: number): string {
    const { file, offset, bytes } = this.block;
    if (bytes) return bytes.toString(encoding, this.start - offset, end - offset);
    return readRange(file, Buffer.allocUnsafe(end - this.start), this.start, end).toString(encoding);
  }
}

/** Bytes `start` to `end` of a file, at the start of `into`. */
export function readRange(file: OpenFile, into: Buffer, start: number, end: number): Buffer {
  if (file.read(into, end - start, start) < end - start) throw new Unreadable("the file shrank while it was read");
  return into.subarray(0, end - start);
}
