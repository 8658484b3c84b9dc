import { splitModel } from "../../format/events";
import { ownLog } from "../../format/open";
import type { Session } from "../../format/reader";
import { type ModelRequest, requestId, type Tally } from "../../format/usage";
import { asCount, asObject, asText, type Entry, toIso, toMs } from "../../source/json";
import { eachLine, holding } from "../../source/log";
import type { CallScope } from "../../system/scope";
import { forkOf, originByTime } from "../facts";
import { agentAt, readState } from "./folder";
import { typeOf } from "./grammar";

// Of `usage.record`, `step.begin` and `step.end`.
const WANTED = holding('.record"', '.begin"', '.end"');

/**
 * Each request is one `usage.record`, which has no id and names the model by its alias. The step around it has both.
 * A fork copies every line, of the subagents too, with its time.
 */
export async function countUsage(session: Session, tally: Tally, scope: CallScope): Promise<void> {
  const agent = agentAt(session.path);
  const { forkedFrom, createdAt } = agent ? readState(agent.folder, scope) : ({} as Entry);
  const originOf = originByTime({ parent: forkOf(forkedFrom), startedAt: toIso(createdAt) });
  let stepId: string | null = null;
  let countInStep = 0;
  let held: ModelRequest | null = null;
  const release = (model: string | null = null): void => {
    if (held) tally.count(model ? { ...held, model } : held);
    held = null;
  };
  await eachLine((await ownLog(session)).forward(0, WANTED), scope, (line) => {
    const type = typeOf(line);
    if (type === "step.end") release(asText(asObject(tally.read(line).event).model));
    else if (type === "step.begin") {
      release();
      stepId = asText(asObject(tally.read(line).event).uuid);
      countInStep = 0;
    } else if (type === "usage.record" || type === "") {
      release();
      const request = requestOf(tally.read(line));
      const id = stepId && requestId("kimi", stepId, request.atMs, countInStep++);
      held = { ...request, id, copiedFrom: originOf(request.atMs) };
    }
  });
  release();
}

function requestOf({ time, model, usage }: Entry): Omit<ModelRequest, "id"> {
  const { inputOther, output, inputCacheRead, inputCacheCreation } = asObject(usage);
  const alias = asText(model);
  return {
    atMs: toMs(time),
    model: alias && splitModel(alias).id,
    input: asCount(inputOther),
    output: asCount(output),
    cacheRead: asCount(inputCacheRead),
    cacheWrite: asCount(inputCacheCreation),
  };
}
