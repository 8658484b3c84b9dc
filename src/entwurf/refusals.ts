import { isAbsolute, join, sep } from "node:path";
import { asPid } from "../evidence/pid";
import type { Failure } from "../failure";
import { parseEntry } from "../source/json";
import type { CallScope } from "../system/scope";
import type { System } from "../system/system";
import type { IdentityReason } from "./gate";
import type { Citizen } from "./record-schema";
import type { Probe } from "./sockets";

/**
 * Why a session cannot be resumed. The last two are for the harness's own command alone; `not-resumable` is a
 * subagent, a session in which nothing was asked, or a harness that has no such command.
 * @public
 */
export type ResumeReason =
  | IdentityReason
  | "target-not-pi"
  | "target-live"
  | "target-indeterminate"
  | "target-locked"
  | "target-address-conflict"
  | "renewing"
  | "cwd-not-absolute"
  | "cwd-format-token"
  | "cwd-missing"
  | "cwd-not-directory"
  | "no-recorded-model"
  | "model-drift"
  | "archived"
  | "not-resumable";

export type Refusal = Failure<ResumeReason>;

/** entwurf's lock, which blocks unless it is provably stale. */
export function lockRefusal({ gardenId }: Citizen, scope: CallScope): Refusal | null {
  const { system } = scope;
  const folder = scope.once("lock folder", () => {
    const usual = join(system.home(), ".pi", "entwurf-v2-locks");
    return mayExist(usual, system) ? usual : null;
  });
  if (folder === null) return null;
  const path = `${folder}${sep}${gardenId}.lock`;
  if (!mayExist(path, system)) return null;
  const lock = parseEntry(scope.readText(path));
  const pid = asPid(lock.pid);
  const isWellFormed =
    lock.owner === "entwurf_v2" &&
    [lock.createdAt, lock.nonce, lock.lockPath].every((field) => typeof field === "string");
  const isOurs = isWellFormed && lock.gardenId === gardenId && lock.hostname === system.hostname();
  const isStale = isOurs && pid !== null && system.processStart(pid) === null && !mayExist(`${path}.reclaim`, system);
  return isStale ? null : { reason: "target-locked", message: `${path} is held, or cannot be shown to be stale` };
}

/** What entwurf checks last, in its order: the socket, a renewal, and the cwd of the transcript's header. */
export function launchRefusal(
  { gardenId, renewing }: Citizen,
  probe: Probe,
  cwd: string | null,
  scope: CallScope,
): Refusal | null {
  if (probe === "conflict")
    return { reason: "target-address-conflict", message: `what has the name of ${gardenId}'s socket is no socket` };
  if (probe === "alive") return { reason: "target-live", message: `${gardenId} is alive; send to it instead` };
  if (probe === "indeterminate")
    return { reason: "target-indeterminate", message: `${gardenId} may be alive; its socket gave no clear answer` };
  if (renewing) return { reason: "renewing", message: `${gardenId} is being renewed` };
  // tmux would expand it as a format.
  if (cwd?.includes("#") && isAbsolute(cwd))
    return { reason: "cwd-format-token", message: `the session's folder has a # in it: ${cwd}` };
  return cwdRefusal(cwd, scope);
}

/** Why nothing can be started in a session's folder. */
export function cwdRefusal(cwd: string | null, scope: CallScope): Refusal | null {
  if (cwd === null) return { reason: "cwd-missing", message: "the transcript names no folder" };
  if (!isAbsolute(cwd)) return { reason: "cwd-not-absolute", message: `the session's folder is not absolute: ${cwd}` };
  const kind = scope.once(`kind of ${cwd}`, () => scope.stat(cwd)?.kind);
  if (kind === undefined) return { reason: "cwd-missing", message: `the session's folder is gone: ${cwd}` };
  return kind === "directory"
    ? null
    : { reason: "cwd-not-directory", message: `the session's folder is a file: ${cwd}` };
}

function mayExist(path: string, system: System): boolean {
  try {
    return system.stat(path) !== null;
  } catch {
    return true;
  }
}
