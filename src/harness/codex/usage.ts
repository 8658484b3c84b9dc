import { ownLog } from "../../format/open";
import type { Session, SessionFacts } from "../../format/reader";
import { lastPart, requestId, type Tally, withoutCache } from "../../format/usage";
import { asObject, asText, type Entry, NOTHING, toMs } from "../../source/json";
import { eachLine, type Line } from "../../source/log";
import type { CallScope } from "../../system/scope";

const HEAD = /^\{"timestamp":"([^"]+)",(?:"ordinal":\d+,)?"type":"(\w+)","payload":\{(?:"type":"(\w+)")?/;
const WANTED = new Set(["turn_context", "token_usage_record", "task_started", "thread_settings_applied"]);
const COUNTS_START = Buffer.from('"info":{');
const USAGE = String.raw`\{"input_tokens":(\d+),"cached_input_tokens":(\d+),(?:"cache_write_input_tokens":(\d+),)?"output_tokens":(\d+),[^}]*\}`;
const COUNTS = new RegExp(String.raw`^"info":\{"total_token_usage":${USAGE},"last_token_usage":${USAGE}`);
const UUID_7 = /^([0-9a-f]{8})-([0-9a-f]{4})-7/;
/** A fork writes all that it copies within this time. */
const COPYING_MS = 1000;

/** Newer versions record each request. Older ones repeat their running total, with the last request beside it. */
export async function countUsage(session: Session, tally: Tally, scope: CallScope): Promise<void> {
  const meter = new Meter(session.facts, tally);
  await eachLine((await ownLog(session)).forward(0), scope, (line) => meter.take(line));
}

class Meter {
  private model: string | null = null;
  private serviceTier: string | null = null;
  private hasRecords = false;
  private total: Entry = NOTHING;
  private headers = 0;
  private createdAtMs: number | null = null;
  /** Whether the turn was copied from a parent; `null` where its id does not tell. */
  private isCopiedTurn: boolean | null = null;
  /** A file that continues another starts by repeating that one's total, before the model has answered. */
  private mayRepeatBase = false;

  constructor(
    private readonly facts: SessionFacts,
    private readonly tally: Tally,
  ) {}

  take(line: Line): void {
    const head = HEAD.exec(line.head);
    const type = head && (head[2] === "event_msg" ? head[3] : head[2]);
    if (head && type === "token_count") {
      if (!this.hasRecords) this.takeEntry(glance(line, head[1]) ?? this.tally.read(line));
    } else if (!type || WANTED.has(type) || type === "session_meta" || this.mayRepeatBase) {
      this.takeEntry(this.tally.read(line));
    }
  }

  private takeEntry(entry: Entry): void {
    const payload = asObject(entry.payload);
    switch (entry.type === "event_msg" ? payload.type : entry.type) {
      case "session_meta":
        this.headers += 1;
        this.createdAtMs ??= toMs(entry.timestamp);
        this.mayRepeatBase ||= payload.history_base !== undefined && payload.history_base !== null;
        break;
      case "response_item":
        if (payload.role === undefined || payload.role === "assistant") this.mayRepeatBase = false;
        break;
      case "thread_settings_applied":
        this.takeSettings(asObject(payload.thread_settings));
        break;
      case "turn_context":
      case "task_started":
        this.takeSettings(payload);
        if (this.facts.parent) this.isCopiedTurn = isOlder(payload.turn_id, this.facts.nativeId) ?? this.isCopiedTurn;
        break;
      case "token_usage_record":
        this.hasRecords = true;
        this.mayRepeatBase = false;
        if ((payload.thread_id ?? this.facts.nativeId) !== this.facts.nativeId) break;
        this.count(entry, payload.response_id ?? entry.ordinal, asObject(payload.usage), asText(payload.model));
        break;
      case "token_count":
        if (!this.hasRecords) this.takeTotal(entry, asObject(payload.info));
    }
  }

  private takeSettings(settings: Entry): void {
    this.model = asText(settings.model) ?? this.model;
    if (settings.service_tier !== undefined) this.serviceTier = asText(settings.service_tier);
  }

  private takeTotal(entry: Entry, info: Entry): void {
    const total = asObject(info.total_token_usage ?? info.last_token_usage);
    const before = this.total;
    if (
      total === NOTHING ||
      (total.input_tokens === before.input_tokens && total.output_tokens === before.output_tokens)
    )
      return;
    this.total = total;
    if (before === NOTHING && this.mayRepeatBase) return;
    this.count(entry, total.input_tokens, asObject(info.last_token_usage), null);
  }

  private count({ timestamp }: Entry, name: unknown, usage: Entry, model: string | null): void {
    const atMs = toMs(timestamp);
    if (this.isCopiedTurn ?? this.isStampedAsCopy(atMs)) return;
    this.tally.count({
      // Two subagents can have equal counts at one time.
      id: requestId(this.facts.nativeId, timestamp, name),
      atMs,
      model: model ?? this.model,
      serviceTier: this.serviceTier,
      ...withoutCache(
        usage.input_tokens,
        usage.output_tokens,
        usage.cached_input_tokens,
        usage.cache_write_input_tokens,
      ),
    });
  }

  /** Copies follow the parent's header, and have either their own time or the fork's. */
  private isStampedAsCopy(atMs: number | null): boolean {
    return this.headers > 1 && atMs !== null && this.createdAtMs !== null && atMs < this.createdAtMs + COPYING_MS;
  }
}

/** A version 7 UUID starts with its time. `null` if one of the two is no such id. */
function isOlder(id: unknown, otherId: string): boolean | null {
  const [time, otherTime] = [id, otherId].map((each) => UUID_7.exec(asText(each) ?? "")?.[0]);
  return time && otherTime ? time < otherTime : null;
}

/** What is needed of a plain `token_count`, read from its bytes, which is faster than parsing the line. */
function glance(line: Line, timestamp: string | undefined): Entry | null {
  const counts = COUNTS.exec(lastPart(line, COUNTS_START));
  if (!counts) return null;
  const usageAt = (first: number): Entry => ({
    input_tokens: Number(counts[first]),
    cached_input_tokens: Number(counts[first + 1]),
    cache_write_input_tokens: Number(counts[first + 2]),
    output_tokens: Number(counts[first + 3]),
  });
  const info = { total_token_usage: usageAt(1), last_token_usage: usageAt(5) };
  return { timestamp, type: "event_msg", payload: { type: "token_count", info } };
}
