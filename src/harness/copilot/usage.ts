import { ownLog } from "../../format/open";
import type { Session } from "../../format/reader";
import { requestId, type Tally, type Tokens, withoutCache } from "../../format/usage";
import { asCount, asObject, asText, type Entry, toMs } from "../../source/json";
import { eachLine } from "../../source/log";
import type { CallScope } from "../../system/scope";

const OTHER_EVENT = /^\{"type":"(?!session\.(?:usage_record|compaction_complete|shutdown)"|assistant\.message")/;

/** What a model had used when the program exited. */
interface Total extends Tokens {
  readonly count: number;
}
type Totals = ReadonlyMap<string, Total>;

const PARTS = ["count", "input", "output", "cacheRead", "cacheWrite"] as const;

/** Newer versions record each request. Older ones have only the totals that they write on exit. */
export async function countUsage(session: Session, tally: Tally, scope: CallScope): Promise<void> {
  let hasRecords = false;
  let copiedFrom: string | null = null;
  let earlier: Totals = new Map();
  let repliesSince = 0;
  await eachLine((await ownLog(session)).forward(0), scope, (line) => {
    if (OTHER_EVENT.test(line.head)) return;
    const entry = tally.read(line);
    const data = asObject(entry.data);
    const id = asText(entry.id) && requestId(entry.id, entry.timestamp);
    const atMs = toMs(entry.timestamp);
    if (entry.type === "assistant.message") repliesSince += 1;
    else if (entry.type === "session.usage_record") {
      const usage = asObject(data.usage);
      hasRecords = true;
      // A subagent's record names no session; it is a copy if the record before it was.
      copiedFrom = asText(asObject(usage.accounting).sourceSessionId) ?? copiedFrom;
      tally.count({ id, atMs, model: asText(usage.model), copiedFrom, ...tokensOf(usage) });
    } else if (entry.type === "session.compaction_complete" && hasRecords) {
      // 1.0.102 writes no record for this request, and leaves it out of its own totals.
      const usage = asObject(data.compactionTokensUsed);
      const count = asCount(usage.requestCount) || 1;
      const isCopy = atMs !== null && atMs < (toMs(session.facts.startedAt) ?? atMs);
      tally.count({
        id,
        atMs,
        model: asText(usage.model),
        count,
        copiedFrom: isCopy ? copiedFrom : null,
        ...tokensOf(usage),
      });
    } else if (entry.type === "session.shutdown" && !hasRecords) {
      const totals = totalsOf(data);
      const isRunningTotal = continues(earlier, totals, repliesSince);
      for (const [model, total] of totals) {
        const spent = difference(total, isRunningTotal ? earlier.get(model) : undefined);
        tally.count({ id: id && `${id} ${model}`, atMs, model, ...spent });
      }
      if (totals.size > 0) [earlier, repliesSince] = [totals, 0];
    }
  });
}

function tokensOf(usage: Entry): Tokens {
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = usage;
  return withoutCache(inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens);
}

function totalsOf({ modelMetrics }: Entry): Totals {
  return new Map(
    Object.entries(asObject(modelMetrics)).map(([model, metrics]) => {
      const { requests, usage } = asObject(metrics);
      return [model, { count: asCount(asObject(requests).count), ...tokensOf(asObject(usage)) }];
    }),
  );
}

/**
 * After a resume, some versions go on from the earlier totals and some start again. Totals that go on have shrunk
 * nowhere, and their number of requests is nearer to the earlier one plus the replies since than to those alone.
 */
function continues(earlier: Totals, totals: Totals, repliesSince: number): boolean {
  const requestsIn = (each: Totals): number => [...each.values()].reduce((sum, { count }) => sum + count, 0);
  const hasOnlyGrown = [...earlier].every(([model, before]) =>
    PARTS.every((part) => (totals.get(model)?.[part] ?? 0) >= before[part]),
  );
  return hasOnlyGrown && requestsIn(totals) >= repliesSince + requestsIn(earlier) / 2;
}

function difference(total: Total, before: Total | undefined): Total {
  const spent = (part: keyof Total): number => total[part] - (before?.[part] ?? 0);
  return {
    count: spent("count") || 1,
    input: spent("input"),
    output: spent("output"),
    cacheRead: spent("cacheRead"),
    cacheWrite: spent("cacheWrite"),
  };
}
