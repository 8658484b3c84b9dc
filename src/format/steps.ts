import { type Entry, MALFORMED, NOTHING, OVERSIZED } from "../source/json";
import type { Line } from "../source/log";
import { isBookkeeping } from "../source/transcript-file";
import { MAX_LINE_BYTES, TooLarge } from "../system/limits";
import type { CallScope } from "../system/scope";
import type { Event } from "./events";
import { CLOSES, FOLLOWS, type Grammar, IGNORED, OPENS, type Place } from "./grammar";

/** A prompt, or one response with its results. */
export interface Step {
  readonly id: string;
  /** Positions in the log. */
  readonly start: number;
  readonly end: number;
  /** Oldest first. */
  readonly events: readonly Event[];
  readonly isUnsettled: boolean;
}

/** Takes lines in one direction, and hands on each step as soon as it is whole. */
export interface Cutter {
  take(line: Line): void;
  /** There are no more lines: hands on the rest. */
  finish(): void;
}

/** Places and decodes the lines of one session, and reports those that cannot be read. */
export class Decoder {
  /** How many lines have been decoded. */
  records = 0;
  isMalformed = false;
  private readonly bookkeeping: RegExp | undefined;

  constructor(
    private readonly grammar: Grammar,
    private readonly path: string,
    private readonly scope: CallScope,
    wanted: "all" | "items" = "all",
  ) {
    this.bookkeeping = (wanted === "items" && grammar.bookkeepingForItems) || grammar.bookkeeping;
  }

  place(line: Line): Place {
    if (line.size > MAX_LINE_BYTES) {
      this.scope.reportThrown(this.path, new TooLarge("a line", MAX_LINE_BYTES));
      return IGNORED;
    }
    if (isBookkeeping(line, this.bookkeeping)) return IGNORED;
    const place = this.grammar.place(line);
    // A grammar ignores what it cannot read, which must still be reported.
    if (place === IGNORED && !this.bookkeeping?.test(line.head)) this.entryOf(line);
    return place;
  }

  /** The lines are oldest first, and at least one. */
  step(lines: readonly Line[]): Step {
    const entries: Entry[] = [];
    let isUnsettled = false;
    for (const line of lines) {
      const entry = this.entryOf(line);
      if (entry) entries.push(entry);
      isUnsettled ||= line.isUnsettled === true;
    }
    this.records += entries.length;
    const [first] = entries;
    const start = lines[0]?.start ?? 0;
    return {
      id: (first && this.grammar.idOf?.(first)) ?? String(start),
      start,
      end: lines.at(-1)?.end ?? start,
      events: first ? this.grammar.decode(entries) : [],
      isUnsettled,
    };
  }

  private entryOf({ entry }: Line): Entry | null {
    if (entry === MALFORMED) {
      this.isMalformed = true;
      this.scope.report("malformed-line", this.path, "passed over a line that is not JSON");
    }
    return entry === MALFORMED || entry === OVERSIZED || entry === NOTHING ? null : entry;
  }
}

/** Cuts lines that come oldest first. */
export function cutForward(decoder: Decoder, emit: (step: Step) => void): Cutter {
  let lines: Line[] = [];
  let key: string | null = null;
  const finish = (): void => {
    if (lines.length > 0) emit(decoder.step(lines));
    lines = [];
  };
  return {
    take(line) {
      const place = decoder.place(line);
      if (place === IGNORED) return;
      if (place === OPENS || (typeof place === "string" && place !== key)) finish();
      if (place !== FOLLOWS) key = typeof place === "string" ? place : null;
      lines.push(line);
    },
    finish,
  };
}

/** Cuts lines that come newest first. */
export function cutBackward(decoder: Decoder, emit: (step: Step) => void): Cutter {
  /** A step back to the oldest line yet that has its key. An older one may still have it too. */
  let keyed: Line[] = [];
  let key: string | null = null;
  /** Older than those, and part of whichever step starts next. */
  let followers: Line[] = [];
  const emitKeyed = (): void => {
    if (keyed.length > 0) emit(decoder.step(keyed.reverse()));
    keyed = [];
    key = null;
  };
  const attachFollowers = (): void => {
    for (const follower of followers) keyed.push(follower);
    followers = [];
  };
  return {
    take(line) {
      const place = decoder.place(line);
      if (place === IGNORED) return;
      if (place !== FOLLOWS && place !== key) emitKeyed();
      followers.push(line);
      if (place === FOLLOWS || place === CLOSES) return;
      attachFollowers();
      if (place === OPENS) emitKeyed();
      else key = place;
    },
    finish() {
      emitKeyed();
      attachFollowers();
      emitKeyed();
    },
  };
}
