import { splitModel } from "../../format/events";
import { ownLog } from "../../format/open";
import type { Session } from "../../format/reader";
import { lastPart, requestId, type Tally } from "../../format/usage";
import { asCount, asObject, asText, type Entry, toMs } from "../../source/json";
import { eachLine, type Line } from "../../source/log";
import type { CallScope } from "../../system/scope";
import { originByTime } from "../facts";

const HEAD =
  /^\{"type":"message","id":"(\w+)","parentId":(?:"\w+"|null),"timestamp":"([^"]+)","message":\{"role":"(\w+)"/;
const AFTER_CONTENT = Buffer.from('],"api":"');
const REPLY =
  /^\],"api":"[\w-]+","provider":"([\w.-]+)","model":"([\w.:/-]+)","usage":\{"input":(\d+),(?:"output":(\d+),)?"cacheRead":(\d+),"cacheWrite":(\d+),(?:"output":(\d+),)?"totalTokens":\d+,"cost":\{[^}]*?"total":([\d.e-]+)[^}]*\}(?:,"cacheWrite1h":(\d+))?\}/;
// Cut after its capital, because a search from the end is fastest when the last character is rare.
const USAGE_MARK = Buffer.from('"cacheR');

/** pi and OMP: replies, compactions, summaries, entries of usage alone, and tools that asked a model themselves. */
export async function countUsage(session: Session, tally: Tally, scope: CallScope): Promise<void> {
  const originOf = originByTime(session.facts);
  let model: string | null = null;
  let provider: string | null = null;
  await eachLine((await ownLog(session)).forward(0), scope, (line) => {
    const head = HEAD.exec(line.head);
    if (head && head[3] !== "assistant" && !lastPart(line, USAGE_MARK)) return;
    const entry = (head?.[3] === "assistant" && glance(line, head)) || tally.read(line);
    const holder = entry.type === "message" ? asObject(entry.message) : entry;
    if (holder.role === "assistant") [model, provider] = [asText(holder.model), asText(holder.provider)];
    else if (entry.type === "model_change") ({ id: model, provider } = chosenModel(entry));
    const usage = asObject(holder.usage);
    const { total } = asObject(usage.cost);
    const atMs = toMs(entry.timestamp);
    // A compaction or a summary is written by the session's model, and does not name it. A tool may have used any.
    const isBySession = entry.type !== "message" && holder.model === undefined;
    tally.count({
      // An id is eight hex digits, and recurs by chance in other sessions.
      id: typeof entry.id === "string" ? requestId(entry.id, entry.timestamp) : null,
      atMs,
      model: isBySession ? model : asText(holder.model),
      provider: isBySession ? provider : asText(holder.provider),
      input: asCount(usage.input),
      output: asCount(usage.output),
      cacheRead: asCount(usage.cacheRead),
      cacheWrite: asCount(usage.cacheWrite),
      cacheWriteHour: asCount(usage.cacheWrite1h),
      costUsd: typeof total === "number" ? total : null,
      copiedFrom: originOf(atMs),
    });
  });
}

/** OMP writes `provider/id`. */
function chosenModel(entry: Entry): { id: string | null; provider: string | null } {
  const name = asText(entry.model);
  return name ? splitModel(name) : { id: asText(entry.modelId), provider: asText(entry.provider) };
}

/** What is needed of a plain reply, read from its first and last bytes, which is faster than parsing the line. */
function glance(line: Line, [, id, timestamp]: RegExpExecArray): Entry | null {
  const reply = REPLY.exec(lastPart(line, AFTER_CONTENT));
  if (!reply) return null;
  const usage = {
    input: Number(reply[3]),
    output: Number(reply[4] ?? reply[7]),
    cacheRead: Number(reply[5]),
    cacheWrite: Number(reply[6]),
    cacheWrite1h: Number(reply[9]),
    cost: { total: Number(reply[8]) },
  };
  return { type: "message", id, timestamp, message: { role: "assistant", provider: reply[1], model: reply[2], usage } };
}
