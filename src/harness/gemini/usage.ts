import { ownLog } from "../../format/open";
import type { Session } from "../../format/reader";
import { type ModelRequest, requestId, type Tally } from "../../format/usage";
import { asCount, asObject, asObjects, asText, type Entry, toMs } from "../../source/json";
import { eachLine } from "../../source/log";
import type { CallScope } from "../../system/scope";

const HEAD = /^\{"id":"([^"]+)","timestamp":"[^"]+","type":"(\w+)"/;

/** A message is written again whenever it changes, so the lines are read newest first. */
export async function countUsage(session: Session, tally: Tally, scope: CallScope): Promise<void> {
  let countedId: unknown = null;
  await eachLine((await ownLog(session)).backward(), scope, (line) => {
    const head = HEAD.exec(line.head);
    if (head && (head[2] !== "gemini" || head[1] === countedId)) return;
    const entry = tally.read(line);
    for (const message of [entry, ...asObjects(entry.messages ?? asObject(entry.$set).messages)]) {
      if (tally.count(requestOf(message))) countedId = message.id;
    }
  });
}

function requestOf({ id, timestamp, model, tokens }: Entry): ModelRequest {
  const { input, cached, tool, output, thoughts } = asObject(tokens);
  return {
    id: typeof id === "string" ? requestId(id, timestamp) : null,
    atMs: toMs(timestamp),
    model: asText(model),
    // `tool` is what Google's own tools, such as its search, put before the model.
    input: Math.max(0, asCount(input) - asCount(cached)) + asCount(tool),
    output: asCount(output) + asCount(thoughts),
    cacheRead: asCount(cached),
    cacheWrite: 0,
  };
}
