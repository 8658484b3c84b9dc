import { isAbsolute } from "node:path";
import { err, ok, type Result } from "neverthrow";
import type { Failure } from "../failure";
import { asFailure, missing, unrecognised, withSession } from "../format/open";
import type { Reader, Session } from "../format/reader";
import type { CallScope } from "../system/scope";
import type { FileStat } from "../system/system";
import type { Citizen } from "./record-schema";

/**
 * The five ways in which a record and its transcript fail to join. `foreign-transcript` means that the file names
 * another session; `identity-unverified` that we could not tell.
 * @public
 */
export type IdentityReason =
  "no-transcript" | "relative-path" | "transcript-missing" | "foreign-transcript" | "identity-unverified";

/** The identity gate: `use` runs only on a file that names the citizen's session, and on the same descriptor. */
export async function withVerified<Value>(
  { gardenId, backend, nativeSessionId, transcriptPath: path }: Citizen,
  reader: Reader | undefined,
  scope: CallScope,
  use: (session: Session) => Value | Promise<Value>,
): Promise<Result<Value, Failure<IdentityReason>>> {
  if (path === null) return err({ reason: "no-transcript", message: `${gardenId} has no transcript yet` });
  if (!isAbsolute(path))
    return err({ reason: "relative-path", message: `${gardenId} records the relative path ${path}` });
  if (!reader)
    return err(asFailure(scope.stat(path) ? unrecognised(path, `no harness reads ${backend}`, scope) : missing(path)));
  const used = await withSession([reader], { path }, scope, async (session) =>
    session.facts.nativeId === nativeSessionId ? ok(await use(session)) : null,
  );
  if (used.isErr()) return err(asFailure(used.error));
  return used.value ?? err({ reason: "foreign-transcript", message: `${path} is not the transcript of ${gardenId}` });
}

/** The file that a record names. A relative path names none, because it would depend on the caller's folder. */
export function statRecorded({ transcriptPath: path }: Citizen, scope: CallScope): FileStat | null {
  return path !== null && isAbsolute(path) ? scope.stat(path) : null;
}
