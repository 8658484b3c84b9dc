import type { Session, SessionFacts } from "../../format/reader";
import { type ModelRequest, requestId, type Tally } from "../../format/usage";
import { asCount, asObject, type Entry, toMs } from "../../source/json";
import { eachLine } from "../../source/log";
import type { CallScope } from "../../system/scope";
import { originByTime } from "../facts";
import { storedMessages } from "./messages";
import { modelOf } from "./reply";
import { openStore } from "./store";

/** Each response and compaction is one request. The session's own totals are left alone: a fork may copy them. */
export async function countUsage({ path, facts }: Session, tally: Tally, scope: CallScope): Promise<void> {
  const store = await openStore(path, scope);
  if (!store) return;
  const originOf = originByTime(facts);
  await eachLine(storedMessages(store, facts.nativeId, scope).forward(0), scope, (line) => {
    const message = tally.read(line);
    if (!message.tokens) return;
    const request = requestOf(message, facts);
    tally.count({ ...request, copiedFrom: originOf(request.atMs) });
  });
}

function requestOf(message: Entry, { nativeId, isSubagent }: SessionFacts): ModelRequest {
  const { input, output, reasoning, cache } = asObject(message.tokens);
  const { read, write } = asObject(cache);
  const { created, completed } = asObject(message.time);
  const { id: model, provider } = modelOf(message);
  return {
    // A fork gives its copies new ids, and keeps their times. Two subagents can start in one millisecond.
    id: requestId(isSubagent ? nativeId : "", created, completed, input, output, read),
    atMs: toMs(created),
    model,
    provider,
    input: asCount(input),
    output: asCount(output) + asCount(reasoning),
    cacheRead: asCount(read),
    cacheWrite: asCount(write),
    costUsd: typeof message.cost === "number" ? message.cost : null,
  };
}
