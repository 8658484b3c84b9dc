import type { IdentityReason } from "../../entwurf/gate";
import type { ResumeReason } from "../../entwurf/refusals";
import type { Liveness } from "../../entwurf/sockets";
import type { Verb } from "../../entwurf/verbs";
import type { ProcessSign } from "../../evidence/presence";
import type { HarnessOptions } from "../../harness/table";
import type { ProcessEvidence } from "../../system/system";
import type { Phase } from "../../transcript/state";
import type { Summary, TextOptions } from "../../transcript/summary";
import type { CallOptions } from "../call";

/**
 * The harness's own command, to be run in `cwd`. It is data; `shellCommand` quotes it for a shell.
 * @public
 */
export interface ResumeCommand {
  readonly argv: readonly string[];
  readonly cwd: string;
}

/**
 * One session. A record is a fact, a socket or process is evidence, and the state is an estimate as old as
 * `lastEventAt`. Only a `verified` row shows anything from the transcript.
 * @public
 */
export interface Row extends Summary {
  /** The id in the store; `null` without a record. */
  readonly gardenId: string | null;
  /** The harness's own id. */
  readonly nativeId: string;
  readonly backend: string;
  /** Where it started, unless the harness recorded a move. */
  readonly cwd: string | null;
  readonly transcriptPath: string | null;
  readonly identity: "verified" | IdentityReason;
  readonly liveness: Liveness;
  /** Whether a process holds the session, and how that is known. */
  readonly process: ProcessEvidence & { readonly evidence: ProcessSign | null };
  readonly phase: Phase;
  readonly stateSource: "transcript" | "process";
  /** The file's mtime, which decides `sinceSeconds` and `limit`. For one in the future, `lastEventAt` does. */
  readonly modifiedAt: string | null;
  /** Empty without a record. */
  readonly verbs: readonly Verb[];
  /** For a pi citizen, why the `resume` verb is closed; for any other, why there is no `resumeCommand`. */
  readonly resumeBlockedBy: ResumeReason | null;
  readonly resumeCommand: ResumeCommand | null;
  readonly isSelf: boolean;
}

/**
 * What every call that returns rows takes.
 * @public
 */
export interface RowOptions extends CallOptions, HarnessOptions, Pick<TextOptions, "maskSecrets"> {
  /** The caller's garden id or native id; its row gets `isSelf`. */
  readonly selfId?: string | undefined;
  /** `false` reads files alone, as for a backup or another machine's home. Default: `true`. */
  readonly processes?: boolean | undefined;
}

/**
 * Whether a socket or a process shows the session to be there. `false` may also mean that there is no evidence.
 * @public
 */
export function isLive({
  liveness,
  process,
}: {
  readonly liveness: Liveness;
  readonly process: ProcessEvidence;
}): boolean {
  return liveness === "alive" || process.status === "running";
}
