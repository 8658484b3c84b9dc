// Serves a custom `Harness`, whose decoder runs newest first and resolves its own rewinds.
import { rulesFromClaims } from "../evidence/claims";
import type { Event } from "../format/events";
import { FileReader, type FileSession } from "../format/file-reader";
import { type Grammar, OPENS } from "../format/grammar";
import { ownLog } from "../format/open";
import type { Body, Reader, UsageModule } from "../format/reader";
import { hash } from "../source/hash";
import { type Entry, NOTHING, OVERSIZED } from "../source/json";
import { type Batch, eachLine, type Line, type Log } from "../source/log";
import { isBookkeeping, type TranscriptFile } from "../source/transcript-file";
import { DETAIL_BYTES, MAX_LINE_BYTES, MAX_SEARCH_BYTES, TooLarge } from "../system/limits";
import type { CallScope } from "../system/scope";
import type { Harness, Header } from "./custom";

export function adapt(harness: Harness): Reader {
  const { backend, bookkeeping, newestFileWins, packed, processes } = harness;
  return new FileReader({
    backend,
    bookkeeping,
    newestFileWins,
    packed,
    find: (home, scope) => harness.find(home, scope),
    open: (file, scope) => open(harness, file, scope),
    idInPath: harness.idInPath?.bind(harness),
    children: harness.children?.bind(harness),
    mayBeSubagent: harness.mayBeSubagent?.bind(harness),
    resume: harness.resume?.bind(harness),
    processes: processes && rulesFromClaims(processes.bind(harness)),
    usage: harness.requests && (async () => usageOf(harness)),
  });
}

function usageOf(harness: Harness): UsageModule {
  return {
    async countUsage(session, tally, scope) {
      await eachLine((await ownLog(session)).backward(), scope, (line) => {
        for (const request of harness.requests?.(tally.read(line)) ?? []) tally.count(request);
      });
    },
  };
}

async function open(harness: Harness, file: TranscriptFile, scope: CallScope): Promise<FileSession | null> {
  const { bookkeeping, childMark } = harness;
  let tailReach = DETAIL_BYTES;
  const source = { path: file.path, head: () => file.head(), tail: (mark: string) => file.tail(mark, tailReach) };
  const header = await harness.open(source, scope);
  if (!header) return null;
  const { nativeId, cwd, startedAt, branch, parent, isSubagent, isArchived, writtenBy } = header;
  const lineByLine: Grammar = {
    bookkeeping,
    childMark,
    place: () => OPENS,
    decode: (entries) => [...header.decode(entries)].reverse(),
  };
  const decoded: Grammar = { place: () => OPENS, decode: ([entry]) => (entry?.events ?? []) as Event[] };
  const body: Body = {
    log: new DecodedLog(file.log, header, bookkeeping),
    grammar: decoded,
    own: { log: file.log, grammar: lineByLine },
    isBackwardOnly: true,
  };
  return {
    facts: { nativeId, cwd, startedAt, branch, parent, isSubagent, isArchived, writtenBy },
    body: () => body,
    title(reach) {
      tailReach = reach;
      return header.title?.() ?? null;
    },
  };
}

/** The decoder's events as lines, one for each step. Any change to the file may change any of them. */
class DecodedLog implements Log {
  readonly size: number;
  readonly version: string;
  readonly changesInPlace: boolean = true;

  constructor(
    private readonly file: Log,
    private readonly header: Header,
    private readonly bookkeeping: RegExp | undefined,
  ) {
    this.size = file.size;
    this.version = file.version;
  }

  *backward(): Generator<Batch> {
    const read = { start: this.size, lastEventStart: this.size };
    let end = this.size;
    let events: Event[] = [];
    const cut = (): Batch => {
      // Several steps can come from one line, and each needs a position of its own.
      const start = Math.min(read.start, end - 1);
      const line: Line = {
        start,
        end,
        size: Math.min(end - start, MAX_LINE_BYTES),
        head: "",
        entry: { events: events.reverse() },
      };
      events = [];
      end = start;
      return { lines: [line], reached: start };
    };
    for (const event of this.header.decode(this.entries(read))) {
      read.lastEventStart = read.start;
      events.push(event);
      if (event.kind === "request") yield cut();
    }
    if (events.length > 0) yield cut();
  }

  *forward(from: number): Generator<Batch> {
    const batches: Batch[] = [];
    for (const { lines, reached } of this.backward()) {
      if (reached < from && from > 0) break;
      batches.push({ lines, reached: lines[0]?.end ?? reached });
      // The whole read happens before the first line is known, and this lets it pause.
      yield { lines: [], reached: from };
    }
    yield* batches.reverse();
  }

  fingerprint(): number {
    return hash(this.version);
  }

  private *entries(read: { start: number; lastEventStart: number }): Generator<Entry> {
    for (const { lines } of this.file.backward()) {
      for (const line of lines) {
        read.start = line.start;
        if (read.lastEventStart - line.start > MAX_SEARCH_BYTES)
          throw new TooLarge("the text between two events", MAX_SEARCH_BYTES);
        const entry = isBookkeeping(line, this.bookkeeping) ? NOTHING : line.entry;
        if (entry === OVERSIZED) throw new TooLarge("a line", MAX_LINE_BYTES);
        if (entry !== NOTHING) yield entry;
      }
    }
  }
}
