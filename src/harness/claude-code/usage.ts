import { basename, join } from "node:path";
import { ownLog } from "../../format/open";
import type { Session } from "../../format/reader";
import { lastPart, type ModelRequest, type Tally, type Tokens } from "../../format/usage";
import { asCount, asObject, asText, type Entry, toMs } from "../../source/json";
import { eachLine, type Line } from "../../source/log";
import { withLog } from "../../source/transcript-file";
import type { CallScope } from "../../system/scope";

const FIELDS = String.raw`^\{(?:"\w+":(?:"[^"\\]*"|\w+),)*`;
/** The head of a line that is no reply; or of a reply as Claude Code writes it, with its id and its model. */
const HEAD = new RegExp(
  `${FIELDS}(?:"type":"(?!assistant)|"attachment":|"message":\\{(?:"role":"user"|` +
    `(?:"model":"([\\w.:-]+)",)?"id":"([\\w-]+)","type":"message","role":"assistant",(?:"model":"([\\w.:-]+)",)?))`,
);
const USAGE_START = Buffer.from('"usage":{');
const COUNTS =
  /^"usage":\{"input_tokens":(\d+),"cache_creation_input_tokens":(\d+),"cache_read_input_tokens":(\d+),(?:"cache_creation":\{[^}]*\},)?"output_tokens":(\d+)[,}]/;
// These three start inside a key, because a search is fastest from a rare character.
const HOUR_WRITES = /1h_input_tokens":(\d+)/;
const TIME = /stamp":"([^"]+)"/;
/** Of `forkedFrom`, `requestSessionId` and `costUSD`. */
const RARE_FIELDS = ['From"', 'SessionId"', 'USD"'];

/** A reply is one line for each block, and only the last has the final counts: so the lines are read newest first. */
export async function countUsage(session: Session, tally: Tally, scope: CallScope): Promise<void> {
  let countedId: string | null = null;
  await eachLine((await ownLog(session)).backward(), scope, (line) => {
    const head = HEAD.exec(line.head);
    const id = head?.[2];
    if (head && (id === undefined || id === countedId)) return;
    const entry = (id && glance(line, id, head[1] ?? head[3])) || tally.read(line);
    const request = entry.type === "assistant" ? requestOf(entry) : null;
    if (request && tally.count(request)) countedId = request.id;
  });
  if (!session.facts.isSubagent) await countSideCalls(session, tally, scope);
}

/** What `requestOf` needs of a plain reply, read from its last bytes: seven times as fast as parsing the line. */
function glance(line: Line, id: string, model: string | undefined): Entry | null {
  const rest = lastPart(line, USAGE_START);
  const counts = COUNTS.exec(rest);
  const timestamp = TIME.exec(rest)?.[1];
  if (!counts || !model || !timestamp || RARE_FIELDS.some((field) => rest.includes(field))) return null;
  const usage = {
    input_tokens: Number(counts[1]),
    cache_creation_input_tokens: Number(counts[2]),
    cache_read_input_tokens: Number(counts[3]),
    output_tokens: Number(counts[4]),
    cache_creation: { ephemeral_1h_input_tokens: Number(HOUR_WRITES.exec(rest)?.[1]) },
  };
  return { type: "assistant", timestamp, message: { id, model, usage } };
}

function requestOf(entry: Entry): ModelRequest {
  const message = asObject(entry.message);
  const { input, output, cacheRead, cacheWrite, cacheWriteHour } = tokensOf(asObject(message.usage));
  return {
    id: asText(message.id) ?? asText(entry.uuid),
    atMs: toMs(entry.timestamp),
    model: asText(message.model),
    // The first versions recorded what a reply cost.
    costUsd: typeof entry.costUSD === "number" ? entry.costUSD : null,
    copiedFrom: asText(entry.requestSessionId) ?? asText(asObject(entry.forkedFrom).sessionId),
    input,
    output,
    cacheRead,
    cacheWrite,
    cacheWriteHour,
  };
}

function tokensOf(usage: Entry): Tokens & { readonly cacheWriteHour: number } {
  return {
    input: asCount(usage.input_tokens),
    output: asCount(usage.output_tokens),
    cacheRead: asCount(usage.cache_read_input_tokens),
    cacheWrite: asCount(usage.cache_creation_input_tokens),
    cacheWriteHour: asCount(asObject(usage.cache_creation).ephemeral_1h_input_tokens),
  };
}

/** A compaction's request is in no transcript, but in a record beside the session's subagents. */
async function countSideCalls({ path }: Session, tally: Tally, scope: CallScope): Promise<void> {
  const record = join(path, "..", basename(path, ".jsonl"), "subagents", "model-calls", "calls.jsonl.record");
  if (!scope.stat(record)) return;
  let model: string | null = null;
  await withLog(record, scope, (log) =>
    eachLine(log.forward(0), scope, (line) => {
      const entry = tally.read(line);
      const call = asObject(entry.attachment);
      const came = asObject(call.came);
      model = asText(asObject(call.sent).model) ?? model;
      const id = asText(came.requestId) ?? asText(entry.uuid);
      tally.count({ id, atMs: toMs(entry.timestamp), model, ...tokensOf(asObject(came.usage)) });
    }),
  );
}
