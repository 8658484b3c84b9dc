import { err, ok, type Result } from "neverthrow";
import type { Body, Reader } from "../format/reader";
import { asText, atTopLevel, OVERSIZED } from "../source/json";
import { eachLine } from "../source/log";
import { MAX_LINE_BYTES, TooLarge } from "../system/limits";
import { type CallScope, STOP } from "../system/scope";
import { withVerified } from "./gate";
import type { Citizen } from "./record-schema";
import { launchRefusal, lockRefusal, type Refusal } from "./refusals";
import { probeSockets } from "./sockets";

/**
 * None of entwurf's predictable refusals applies. This is a filter, not a guarantee.
 * @public
 */
export interface Ready {
  readonly ready: true;
  readonly gardenId: string;
  /** Where entwurf will start it, and with which model. */
  readonly cwd: string;
  readonly model: { readonly id: string; readonly provider: string };
}

/** What entwurf takes from a whole transcript. */
interface Launch {
  id: string | null;
  cwd: string | null;
  model: Ready["model"] | null;
  driftedTo: Ready["model"] | null;
}

const MESSAGE = atTopLevel(String.raw`"type":\s*"message"`);

/** Applies all of entwurf's predictable refusals, in its order. `reader` is pi's. */
export async function precheck(
  citizen: Citizen,
  reader: Reader | undefined,
  scope: CallScope,
): Promise<Result<Ready, Refusal>> {
  const { gardenId, backend, nativeSessionId } = citizen;
  if (backend !== "pi") return err({ reason: "target-not-pi", message: `${gardenId} is a ${backend} session` });
  const scanned = await withVerified(citizen, reader, scope, async (session) =>
    scanLaunch(session.path, await session.body(), scope),
  );
  if (scanned.isErr()) return err(scanned.error);
  const { id, cwd, model, driftedTo } = scanned.value;
  if (id !== null && id !== nativeSessionId)
    return err({ reason: "foreign-transcript", message: "a later header in the transcript names another session" });
  const locked = lockRefusal(citizen, scope);
  if (locked) return err(locked);
  if (!model)
    return err({
      reason: "no-recorded-model",
      message: "the transcript has no model_change with a provider and a model",
    });
  if (driftedTo) {
    return err({
      reason: "model-drift",
      message: `the model changed from ${model.provider}/${model.id} to ${driftedTo.provider}/${driftedTo.id}`,
    });
  }
  const sockets = await probeSockets([citizen], false, scope);
  const refusal = launchRefusal(citizen, sockets.of(citizen), cwd, scope);
  return refusal ? err(refusal) : ok({ ready: true, gardenId, cwd: cwd ?? "", model });
}

async function scanLaunch(path: string, { log }: Body, scope: CallScope): Promise<Launch> {
  const launch: Launch = { id: null, cwd: null, model: null, driftedTo: null };
  await eachLine(log.forward(0), scope, (line) => {
    if (MESSAGE.test(line.head)) return undefined;
    const { entry } = line;
    if (entry === OVERSIZED) scope.reportThrown(path, new TooLarge("a line", MAX_LINE_BYTES));
    const [provider, id] = [asText(entry.provider), asText(entry.modelId)];
    if (entry.type === "session") {
      launch.id = asText(entry.id) ?? launch.id;
      launch.cwd = asText(entry.cwd) ?? launch.cwd;
    } else if (entry.type === "model_change" && provider && id) {
      launch.model ??= { id, provider };
      if (launch.model.id !== id || launch.model.provider !== provider) launch.driftedTo ??= { id, provider };
    }
    // entwurf's own scan ends at a bare `null`.
    return line.head.trim() === "null" ? STOP : undefined;
  });
  return launch;
}
