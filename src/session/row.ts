import { splitModel } from "../harness/events";
import type { ProcessClaim } from "../harness/harness";
import type { HarnessOptions } from "../harness/table";
import type { Citizen } from "../store/record-schema";
import type { CallOptions } from "../system/call";
import type { FileStat, ProcessEvidence } from "../system/system";
import type { IdentityReason } from "../transcript/gate";
import { toIso } from "../transcript/history";
import type { Summary, TextOptions } from "../transcript/summary";
import { stateFromProcess } from "./processes";
import type { ResumeCommand, ResumeReason } from "./resume";
import type { Liveness, Probe } from "./sockets";

/**
 * entwurf's verbs. `send?` may be tried, but nothing here shows that it will arrive.
 * @public
 */
export type Verb = "send" | "send?" | "resume" | "fresh";

/**
 * One session. A record is a fact, a socket or process is evidence, and the state is an estimate as old as
 * `lastEventAt`. Only a `verified` row shows anything from the transcript.
 * @public
 */
export interface Row extends Summary {
  /** entwurf's id; `null` without a record. */
  readonly gardenId: string | null;
  /** The harness's own id. */
  readonly nativeId: string;
  readonly backend: string;
  readonly cwd: string | null;
  readonly transcriptPath: string | null;
  readonly identity: "verified" | IdentityReason;
  readonly liveness: Liveness;
  /** From the harness's own pid or lock file. */
  readonly process: ProcessEvidence;
  readonly stateSource: "transcript" | "process";
  /** The file's mtime, which decides `sinceSeconds` and `limit`. */
  readonly modifiedAt: string | null;
  /** Empty without a record. */
  readonly verbs: readonly Verb[];
  /** For a pi citizen, why entwurf would not resume it; for any other, why there is no `resumeCommand`. */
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
}

/** All that is known of one session. What is left out is not known. */
interface Sources {
  readonly nativeId: string;
  readonly backend: string;
  readonly identity: Row["identity"];
  readonly citizen?: Citizen | null;
  readonly probe?: Probe;
  readonly claim?: ProcessClaim | undefined;
  readonly cwd?: string | null;
  readonly path?: string | null;
  readonly stat?: FileStat | null;
  readonly summary?: Summary;
  /** `null` where entwurf would resume it. */
  readonly resume?: ResumeCommand | ResumeReason | null;
}

/** Puts record, evidence and estimate side by side. */
export function toRow(sources: Sources, selfId: string | undefined): Row {
  const { nativeId, identity, citizen, probe = "unprobed", claim, stat, summary } = sources;
  const resume = identity === "verified" ? (sources.resume ?? null) : identity;
  const resumeBlockedBy = typeof resume === "string" ? resume : null;
  const certain = stateFromProcess(summary?.state ?? "unknown", claim);
  const estimate = certain ? undefined : summary;
  const self = selfId?.toLowerCase();
  return {
    gardenId: citizen?.gardenId ?? null,
    nativeId,
    backend: sources.backend,
    cwd: citizen?.cwd ?? sources.cwd ?? claim?.cwd ?? null,
    transcriptPath: sources.path ?? null,
    identity,
    liveness: probe === "conflict" ? "dormant" : probe,
    process: { status: claim?.status ?? "unknown", pid: claim?.pid ?? null },
    state: certain ?? summary?.state ?? "unknown",
    stateSource: certain ? "process" : "transcript",
    unknownBecause: certain || summary ? (estimate?.unknownBecause ?? null) : "not-verified",
    error: estimate?.error ?? null,
    pendingTools: summary && certain !== "interrupted" ? summary.pendingTools : [],
    backgroundAgents: summary && claim?.status !== "gone" ? summary.backgroundAgents : 0,
    title: summary?.title ?? null,
    task: summary?.task ?? null,
    parent: summary?.parent ?? null,
    model: summary?.model ?? (citizen?.model ? { ...splitModel(citizen.model), source: "record" } : null),
    contextTokens: summary?.contextTokens ?? null,
    modifiedAt: stat ? toIso(stat.modifiedMs) : null,
    lastEventAt: summary?.lastEventAt ?? null,
    verbs: citizen ? verbsFor(probe, resumeBlockedBy) : [],
    resumeBlockedBy,
    resumeCommand: typeof resume === "string" ? null : resume,
    isSelf: self !== undefined && (self === citizen?.gardenId.toLowerCase() || self === nativeId.toLowerCase()),
  };
}

/**
 * Whether a socket or a process shows the session to be there. `false` may also mean that there is no evidence.
 * @public
 */
export function isLive({ liveness, process }: Pick<Row, "liveness" | "process">): boolean {
  return liveness === "alive" || process.status === "running";
}

function verbsFor(probe: Probe, blockedBy: ResumeReason | null): Verb[] {
  if (probe === "alive") return ["send"];
  if (probe === "unprobed") return ["send?"];
  if (probe === "indeterminate") return ["send?", "fresh"];
  return blockedBy ? ["fresh"] : ["resume", "fresh"];
}
