import type { TranscriptEvent } from "../harness/events";
import type { Header } from "../harness/harness";
import { DETAIL_BYTES, MAX_LINE_BYTES, MAX_SEARCH_BYTES, TooLarge } from "../system/limits";
import type { CallScope } from "../system/scope";
import type { TailCursor, TranscriptFile } from "./file";
import type { History } from "./history";
import { StateRule, type Verdict } from "./state";
import type { Summary } from "./summary";

/** What a walk back from the end of a transcript has found. */
interface Walk {
  readonly verdict: Verdict;
  readonly unknownBecause: Summary["unknownBecause"];
  readonly facts: Facts;
  readonly records: number;
  readonly isWhole: boolean;
}

// Reading the rest of such a file costs next to nothing, and lets the window say `whole`.
const SMALL_FILE_BYTES = 64 * 1024;

/** Reads backwards until the state is decided, and at most `DETAIL_BYTES` further for the facts and the history. */
export function walkBack(file: TranscriptFile, header: Header, history: History, scope: CallScope): Walk {
  const facts = new Facts();
  const rule = new StateRule();
  const cursor: TailCursor = { floor: file.size - MAX_SEARCH_BYTES, offset: file.size, records: 0, malformed: 0 };
  const readsAll = !history.isComplete && file.size <= SMALL_FILE_BYTES;
  let verdict: Verdict | null = null;
  let limit: TailCursor["ended"];

  for (const event of header.decode(file.backward(cursor))) {
    facts.take(event);
    history.take(event, verdict === null);
    if (verdict === null) {
      verdict = rule.take(event);
      limit = cursor.ended;
      if (verdict) cursor.floor = file.tailFloor = Math.max(cursor.floor, cursor.offset - DETAIL_BYTES);
    }
    if (verdict && facts.isComplete && history.isComplete && !readsAll) break;
  }

  const { records, malformed } = cursor;
  const isWhole = cursor.ended === "start";
  if (malformed) scope.report("malformed-line", file.path, `passed over ${malformed} line(s) that are not JSON`);
  if (!verdict) limit = cursor.ended;
  verdict ??= rule.conclude(isWhole);
  if (verdict && verdict.state !== "unknown") return { verdict, unknownBecause: null, facts, records, isWhole };

  // A session with no turn at all is at its prompt.
  const unknownBecause = limitMet(limit, file, scope) ?? (verdict ? "no-outcome" : malformed ? "malformed" : null);
  const state = unknownBecause ? "unknown" : "waiting-for-user";
  return { verdict: { state, pendingTools: [], error: null }, unknownBecause, facts, records, isWhole };
}

function limitMet(ended: TailCursor["ended"], { path }: TranscriptFile, scope: CallScope): Summary["unknownBecause"] {
  if (ended === "line-too-long") {
    scope.reportThrown(path, new TooLarge("a line", MAX_LINE_BYTES));
    return ended;
  }
  if (ended !== "floor") return null;
  scope.reportThrown(path, new TooLarge("the text after the last event", MAX_SEARCH_BYTES));
  return "search-limit";
}

/** The newest of each kind of fact, from events that come newest first. */
class Facts {
  model: { readonly id: string; readonly provider: string | null } | null = null;
  contextTokens: number | null = null;
  backgroundAgents = 0;
  newest: unknown;
  oldest: unknown;

  get isComplete(): boolean {
    return this.model !== null && this.contextTokens !== null;
  }

  take(event: TranscriptEvent): void {
    if (event.kind === "model") this.model ??= event;
    else if (event.kind === "usage") this.contextTokens ??= event.count;
    // The count is stale once anything else has happened.
    else if (event.kind === "background" && this.newest === undefined) this.backgroundAgents ||= event.count;
    else if (event.kind !== "exit" && event.at) {
      this.newest ??= event.at;
      this.oldest = event.at;
    }
  }
}
