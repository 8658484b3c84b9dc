import type { Session } from "../../format/reader";
import { requestId, type Tally, withoutCache } from "../../format/usage";
import { asObject, asText, toMs } from "../../source/json";
import { eachLine } from "../../source/log";
import type { CallScope } from "../../system/scope";
import { originByTime } from "../facts";

/** Each reply has its request's `metrics`. A fork copies messages with their ids and times. */
export async function countUsage(session: Session, tally: Tally, scope: CallScope): Promise<void> {
  const originOf = originByTime(session.facts);
  await eachLine((await session.body()).log.forward(0), scope, ({ entry: { id, ts, modelInfo, metrics } }) => {
    const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, cost } = asObject(metrics);
    const atMs = toMs(ts);
    tally.count({
      id: typeof id === "string" ? requestId("cline", id, atMs) : null,
      atMs,
      model: asText(asObject(modelInfo).id),
      provider: asText(asObject(modelInfo).provider),
      costUsd: typeof cost === "number" ? cost : null,
      copiedFrom: originOf(atMs),
      ...withoutCache(inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens),
    });
  });
}
