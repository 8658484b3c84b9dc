import type { Event } from "../format/events";
import type { Body, Session } from "../format/reader";
import { Decoder } from "../format/steps";
import { Budget } from "../source/budget";
import type { Line } from "../source/log";
import { DETAIL_BYTES, MAX_LINE_BYTES, MAX_SEARCH_BYTES, TooLarge } from "../system/limits";
import { type CallScope, STOP } from "../system/scope";
import type { Recent } from "./recent";
import { StateRule, settled, type Verdict } from "./state";
import type { Summary } from "./summary";
import { stepsBackward } from "./walk";

/** What a walk back from the end of a session has found. */
export interface Ending {
  readonly verdict: Verdict;
  readonly unknownBecause: Summary["unknownBecause"];
  readonly latest: Latest;
  /** How many lines were decoded, and whether those were all. */
  readonly records: number;
  readonly isWhole: boolean;
  /** How many bytes from the end the title is worth looking for. */
  readonly reach: number;
}

// Reading the rest of such a file costs next to nothing, and lets the window say `whole`.
const SMALL_FILE_BYTES = 64 * 1024;
// Some gateways and local models report no tokens. A size from before so many replies would no longer be true.
const MOST_UNSIZED_REQUESTS = 8;

/**
 * Reads backwards until the state is decided, and about `DETAIL_BYTES` further for the latest facts. With `recent`, it
 * reads on until that and the model are there.
 */
export async function readEnding(
  session: Session,
  body: Body,
  recent: Recent | null,
  scope: CallScope,
): Promise<Ending> {
  const decoder = new Decoder(body.grammar, session.path, scope);
  const walk = new Walk(recent, session.stat.size <= SMALL_FILE_BYTES);
  walk.take(session.status?.() ?? []);
  const isWhole = await stepsBackward(
    body,
    decoder,
    scope,
    ({ events }) => {
      walk.take(events);
      return walk.isDone ? STOP : undefined;
    },
    (line) => walk.admits(line),
  );

  const { latest, limit } = walk;
  const found = { latest, records: decoder.records, isWhole, reach: recent ? MAX_SEARCH_BYTES : walk.reach };
  const verdict = walk.verdict ?? walk.rule.conclude(isWhole);
  if (limit === "line-too-long") scope.reportThrown(session.path, new TooLarge("a line", MAX_LINE_BYTES));
  if (limit === "search-limit")
    scope.reportThrown(session.path, new TooLarge("the text after the last event", MAX_SEARCH_BYTES));
  if (verdict && verdict.state !== "unknown") return { ...found, verdict, unknownBecause: null };
  const unknownBecause = limit ?? (verdict ? "no-outcome" : decoder.isMalformed ? "malformed" : null);
  // A session with no turn at all is at its prompt.
  return { ...found, verdict: settled(unknownBecause ? "unknown" : "waiting-for-user"), unknownBecause };
}

/** Decides how far back to read. */
class Walk {
  readonly latest = new Latest();
  readonly rule = new StateRule();
  verdict: Verdict | null = null;
  /** The limit that was met before the state was decided. */
  limit: "line-too-long" | "search-limit" | null = null;
  reach = DETAIL_BYTES;
  private passedBytes = 0;
  private budget = new Budget(MAX_SEARCH_BYTES);
  private readonly readsAll: boolean;

  constructor(
    private readonly recent: Recent | null,
    isSmall: boolean,
  ) {
    this.readsAll = recent !== null && isSmall;
  }

  get isDone(): boolean {
    if (!this.verdict || this.readsAll) return false;
    if (this.recent && (!this.recent.isComplete(this.budget.spent) || this.latest.model === null)) return false;
    return this.latest.isComplete || this.budget.isSpent;
  }

  admits(line: Line): boolean {
    this.passedBytes += line.size;
    const limit =
      line.size > MAX_LINE_BYTES ? "line-too-long" : this.passedBytes > MAX_SEARCH_BYTES ? "search-limit" : null;
    if (!this.verdict) this.limit = limit;
    if (limit || this.isDone) return false;
    this.budget.spend(line);
    return true;
  }

  /** The events of a step, oldest first. */
  take(events: readonly Event[]): void {
    const wasDecided = this.verdict !== null;
    for (let index = events.length - 1; index >= 0; index--) {
      const event = events[index] as Event;
      this.latest.take(event);
      this.recent?.take(event, this.verdict === null);
      this.verdict ??= this.rule.take(event);
    }
    if (wasDecided || !this.verdict) return;
    this.latest.stepStartedAt = this.latest.oldestAt;
    this.reach = this.budget.spent + DETAIL_BYTES;
    this.budget = new Budget(DETAIL_BYTES);
  }
}

/** The newest of each kind of fact, from events that come newest first. Times are as written. */
export class Latest {
  model: { readonly id: string; readonly provider: string | null } | null = null;
  contextTokens: number | null = null;
  branch: string | null = null;
  backgroundAgents = 0;
  /** Whether anything was asked or run. */
  hasActivity = false;
  newestAt: unknown;
  oldestAt: unknown;
  stepStartedAt: unknown;
  private answeredRequests = 0;
  private hasAnswer = false;

  get isComplete(): boolean {
    return this.model !== null && (this.contextTokens !== null || this.answeredRequests > MOST_UNSIZED_REQUESTS);
  }

  take(event: Event): void {
    this.countRequests(event);
    switch (event.kind) {
      case "model":
        this.model ??= event;
        break;
      case "usage":
        this.contextTokens ??= event.count;
        break;
      case "branch":
        this.branch ??= event.text;
        break;
      // This is stale once anything else has happened.
      case "background":
        if (this.newestAt === undefined) this.backgroundAgents ||= event.count;
        break;
      case "exit":
        break;
      case "local":
      case "compaction":
        this.hasActivity = true;
        break;
      default:
        this.hasActivity ||= event.kind !== "turn-end";
        if (!event.at) break;
        this.newestAt ??= event.at;
        this.oldestAt = event.at;
    }
  }

  // A request that failed has no size with any harness.
  private countRequests(event: Event): void {
    this.hasAnswer ||= event.kind === "call" || (event.kind === "message" && event.author === "assistant");
    if (event.kind !== "request" || !this.hasAnswer) return;
    this.answeredRequests++;
    this.hasAnswer = false;
  }
}
