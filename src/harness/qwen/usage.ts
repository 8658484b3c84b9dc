import { join } from "node:path";
import { ownLog } from "../../format/open";
import type { Session } from "../../format/reader";
import { type ModelRequest, requestId, type Tally, type Tokens, withoutCache } from "../../format/usage";
import { asCount, asObject, asText, type Entry, toMs } from "../../source/json";
import { eachLine, holding, type Log } from "../../source/log";
import { withLog } from "../../source/transcript-file";
import type { CallScope } from "../../system/scope";
import { telemetryOf } from "./decode";
import { placeOf } from "./paths";
import { modelOf, readMeta } from "./subagents";

const RESPONSE = "qwen-code.api_response";

/** Requests by the subagent that made them; the session's own are under `null`. */
type ByAgent = Map<string | null, ModelRequest[]>;

/**
 * A session's telemetry has every request, those of its subagents and compactions too, and replies only repeat it. So
 * replies count only where there is no telemetry.
 */
export async function countUsage(session: Session, tally: Tally, scope: CallScope): Promise<void> {
  const log = await ownLog(session);
  const requests = session.facts.isSubagent
    ? await inParent(session, tally, scope)
    : [...(await telemetryIn(log, tally, scope)).values()].flat();
  if (requests && (requests.length > 0 || session.facts.isSubagent)) {
    await scope.each(requests, (request) => tally.count(request));
    return;
  }
  const model = session.facts.isSubagent ? modelOf(readMeta(session.path, scope)) : null;
  await eachLine(log.forward(0, holding('"usageMetadata"')), scope, (line) => {
    const entry = tally.read(line);
    const used = asObject(entry.usageMetadata);
    const tokens = tokensOf(
      used.promptTokenCount,
      used.candidatesTokenCount,
      used.cachedContentTokenCount,
      used.totalTokenCount,
    );
    tally.count(requestOf(entry, asText(entry.model) ?? model, tokens));
  });
}

/** A subagent's requests; `null` where its parent has no telemetry, or is gone. */
async function inParent({ path, facts }: Session, tally: Tally, scope: CallScope): Promise<ModelRequest[] | null> {
  const place = placeOf(path);
  const parent = ["chats", join("chats", "archive")]
    .flatMap((folder) => (place ? join(place.project, folder, `${place.sessionId}.jsonl`) : []))
    .find((each) => scope.stat(each));
  if (!parent) return null;
  const byAgent = await scope.once(`telemetry of ${parent}`, () =>
    withLog(parent, scope, (log) => telemetryIn(log, tally, scope)),
  );
  return byAgent.size > 0 ? (byAgent.get(facts.nativeId) ?? []) : null;
}

async function telemetryIn(log: Log, tally: Tally, scope: CallScope): Promise<ByAgent> {
  const byAgent: ByAgent = new Map();
  await eachLine(log.forward(0, holding(RESPONSE)), scope, (line) => {
    const entry = tally.read(line);
    const event = telemetryOf(entry);
    if (event["event.name"] !== RESPONSE) return;
    const tokens = tokensOf(
      event.input_token_count,
      event.output_token_count,
      event.cached_content_token_count,
      event.total_token_count,
    );
    const agent = asText(event.subagent_id);
    const requests = byAgent.get(agent) ?? [];
    byAgent.set(agent, requests);
    requests.push(requestOf(entry, asText(event.model), tokens));
  });
  return byAgent;
}

// Reasoning is within the output for OpenAI's protocol, and beside it for Gemini's. The total has it once in both.
function tokensOf(input: unknown, output: unknown, cached: unknown, total: unknown): Tokens {
  return withoutCache(input, Math.max(asCount(output), asCount(total) - asCount(input)), cached, 0);
}

// A fork copies lines with their ids and times.
function requestOf({ uuid, timestamp, forkedFrom }: Entry, model: string | null, tokens: Tokens): ModelRequest {
  const atMs = toMs(timestamp);
  const id = typeof uuid === "string" ? requestId("qwen", uuid, atMs) : null;
  return { id, atMs, model, copiedFrom: asText(asObject(forkedFrom).sessionId), ...tokens };
}
