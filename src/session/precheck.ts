import { err, ok, type Result, type ResultAsync } from "neverthrow";
import type { Failure } from "../failure";
import { asText, atTopLevel, parseEntry } from "../harness/json";
import type { Citizen } from "../store/record-schema";
import { type CallFailure, type CallOptions, call } from "../system/call";
import type { CallScope } from "../system/scope";
import type { TranscriptFile } from "../transcript/file";
import { withVerified } from "../transcript/gate";
import { Census } from "./census";
import { readTarget } from "./peek";
import { launchRefusal, lockRefusal, type Refusal, type ResumeReason } from "./resume";
import { type SelectorFailure, select } from "./selector";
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

/**
 * Predicts whether entwurf would resume a citizen under its garden id. The whole transcript is streamed, because a
 * model change anywhere in it counts.
 * @public
 */
export function precheckResume(
  citizen: Citizen,
  options: CallOptions = {},
): ResultAsync<Ready, Failure<ResumeReason> | CallFailure> {
  return call(options, (scope) => precheck(citizen, scope));
}

/**
 * `precheckResume` for the citizen that a selector names.
 * @public
 */
export function precheckSession(
  selector: string,
  options: CallOptions = {},
): ResultAsync<Ready, Failure<ResumeReason> | SelectorFailure | CallFailure> {
  return call(options, async (scope): Promise<Result<Ready, Refusal | SelectorFailure>> => {
    const census = await Census.take(scope);
    if (census.failure) return err(census.failure);
    const target = await select(selector, census, scope, {});
    if (target.isErr()) return err(target.error);
    if (target.value.kind === "citizen") return precheck(target.value.citizen, scope);
    const read = await readTarget(target.value, census, scope, {});
    if (read.isErr()) return err(read.error);
    const { gardenId, backend } = read.value.row;
    const citizen = census.citizens.find((each) => each.gardenId === gardenId);
    if (citizen) return precheck(citizen, scope);
    const reason = backend === "pi" ? "not-found" : "target-not-pi";
    return err({ reason, message: `this ${backend} session has no entwurf record; peek gives its own resume command` });
  });
}

async function precheck(citizen: Citizen, scope: CallScope): Promise<Result<Ready, Refusal>> {
  const { gardenId, backend, nativeSessionId } = citizen;
  if (backend !== "pi") return err({ reason: "target-not-pi", message: `${gardenId} is a ${backend} session` });
  const scanned = await withVerified(citizen, scope, {}, ({ file }) => scanLaunch(file));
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

async function scanLaunch(file: TranscriptFile): Promise<Launch> {
  const launch: Launch = { id: null, cwd: null, model: null, driftedTo: null };
  await file.scan({ skip: atTopLevel(String.raw`"type":\s*"message"`) }, (line) => {
    const entry = parseEntry(line);
    const [provider, id] = [asText(entry.provider), asText(entry.modelId)];
    if (entry.type === "session") {
      launch.id = asText(entry.id) ?? launch.id;
      launch.cwd = asText(entry.cwd) ?? launch.cwd;
    } else if (entry.type === "model_change" && provider && id) {
      launch.model ??= { id, provider };
      if (launch.model.id !== id || launch.model.provider !== provider) launch.driftedTo ??= { id, provider };
    }
    // entwurf's own scan ends at a bare `null`.
    return line === "null";
  });
  return launch;
}
