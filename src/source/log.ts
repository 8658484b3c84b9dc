import { type CallScope, STOP } from "../system/scope";
import type { Entry } from "./json";

/** One record of a session: a line of a file, an element of a list or a row of a database. */
export interface Line {
  /** Positions in its log. They grow from older lines to newer ones; in a file they are byte offsets. */
  readonly start: number;
  readonly end: number;
  /** About how many bytes it holds. */
  readonly size: number;
  /** Its first bytes as Latin-1, which can tell its type without parsing it. Empty where there are no bytes. */
  readonly head: string;
  /** Parsed on first use. */
  readonly entry: Entry;
  /** Where it has any. They are lent until the next batch is read. */
  bytes?(): Buffer;
  /** In a log that changes in place: the program may still rewrite this line. */
  readonly isUnsettled?: boolean;
  /** Lets go of what was decoded, where it can be read again. */
  forget?(): void;
}

/** Neighbouring lines that were read at once. It may be empty, which gives a long search its pauses. */
export interface Batch {
  readonly lines: readonly Line[];
  /** The position up to which the log has been read. */
  readonly reached: number;
}

/** Gives an offset in every line of the block that may be wanted. A log may hand out other lines as well. */
export type Marker = (block: Buffer) => number[];

/** The lines of one session, as they were when it was opened. Reading either way costs only what is iterated. */
export interface Log {
  /** The position after the last line. */
  readonly size: number;
  /** Differs whenever any line does. */
  readonly version: string;
  /** False where lines are only ever appended, but for a rewrite of the whole. */
  readonly changesInPlace: boolean;
  /** Newest first. */
  backward(marker?: Marker): Iterable<Batch>;
  /** Oldest first, from the start of a line. */
  forward(from: number, marker?: Marker): Iterable<Batch>;
  /** Where the lines are JSON that is cheaper to fetch than to read: all of it, in blocks that split no line. */
  blocks?(): Iterable<Uint8Array>;
  /** Differs once the lines before this position have been replaced. */
  fingerprint(position: number): number;
}

/** Visits lines in turn, until `visit` gives `STOP`; says whether it saw them all. */
export function eachLine(batches: Iterable<Batch>, scope: CallScope, visit: (line: Line) => unknown): Promise<boolean> {
  return scope.each(batches, ({ lines }) => {
    for (const line of lines) if (visit(line) === STOP) return STOP;
    return undefined;
  });
}

/** Marks the lines that hold one of the texts. The search is fastest when a text's first character is rare. */
export function holding(...texts: readonly string[]): Marker {
  return (block) => {
    const offsets: number[] = [];
    for (const text of texts) {
      let at = block.indexOf(text);
      while (at >= 0) {
        offsets.push(at);
        const lineEnd = block.indexOf(0x0a, at);
        at = lineEnd < 0 ? -1 : block.indexOf(text, lineEnd);
      }
    }
    return offsets;
  };
}

/** A line whose content a later one has changed. */
export class RevisedLine implements Line {
  readonly start: number;
  readonly end: number;
  readonly size: number;
  readonly head: string = "";

  constructor(
    original: Pick<Line, "start" | "end" | "size">,
    readonly entry: Entry,
  ) {
    this.start = original.start;
    this.end = original.end;
    this.size = original.size;
  }
}
