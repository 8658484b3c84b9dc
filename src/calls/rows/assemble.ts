import type { Citizen } from "../../entwurf/record-schema";
import type { ResumeReason } from "../../entwurf/refusals";
import type { Probe } from "../../entwurf/sockets";
import { verbsFor } from "../../entwurf/verbs";
import type { Presence } from "../../evidence/presence";
import { splitModel } from "../../format/events";
import { toIso } from "../../source/json";
import type { FileStat } from "../../system/system";
import { wellFormed } from "../../text/unicode";
import type { Phase, State } from "../../transcript/state";
import type { Summary } from "../../transcript/summary";
import type { ResumeCommand, Row } from "./row";

/** All that is known of one session. What is left out is not known. */
export interface Sources {
  readonly nativeId: string;
  readonly backend: string;
  readonly identity: Row["identity"];
  readonly cwd?: string | null;
  readonly path?: string | null;
  readonly stat?: FileStat | null;
  readonly citizen?: Citizen | null;
  readonly probe?: Probe;
  readonly presence?: Presence;
  readonly summary?: Summary;
  /** The state, where the process overruled the transcript. */
  readonly certainState?: State | null;
  readonly phase?: Phase;
  readonly question?: string | null;
  /** `null` where the `resume` verb is open. */
  readonly resume?: ResumeCommand | ResumeReason | null;
}

/** Puts record, evidence and estimate side by side. */
export function assembleRow(sources: Sources, selfId: string | undefined): Row {
  const { nativeId, identity, citizen, probe = "unprobed", presence, stat, summary, certainState } = sources;
  const { cwd = null, path = null } = sources;
  const parent = summary?.parent ?? null;
  const resume = identity === "verified" ? (sources.resume ?? null) : identity;
  const resumeBlockedBy = typeof resume === "string" ? resume : null;
  const estimate = certainState ? undefined : summary;
  // That no process runs is the weakest evidence, so it does not hide which calls were left without a result.
  const areCallsOver = certainState === "interrupted" && presence?.evidence !== "no-process";
  const self = selfId?.toLowerCase();
  return {
    gardenId: citizen?.gardenId ?? null,
    nativeId: wellFormed(nativeId),
    backend: sources.backend,
    cwd: cwd && wellFormed(cwd),
    transcriptPath: path && wellFormed(path),
    identity,
    liveness: probe === "conflict" ? "dormant" : probe,
    process: {
      status: presence?.status ?? "unknown",
      pid: presence?.pid ?? null,
      evidence: presence?.evidence ?? null,
    },
    phase: sources.phase ?? "unknown",
    question: sources.question ?? null,
    state: certainState ?? summary?.state ?? "unknown",
    stateSource: certainState ? "process" : "transcript",
    unknownBecause: certainState || summary ? (estimate?.unknownBecause ?? null) : "not-verified",
    error: estimate?.error ?? null,
    pendingTools: summary && !areCallsOver ? summary.pendingTools : [],
    backgroundAgents: summary && presence?.status !== "gone" ? summary.backgroundAgents : 0,
    title: summary?.title ?? null,
    task: summary?.task ?? null,
    parent: parent && { ...parent, id: wellFormed(parent.id) },
    branch: summary?.branch ?? null,
    model: summary?.model ?? (citizen?.model ? { ...splitModel(wellFormed(citizen.model)), source: "record" } : null),
    contextTokens: summary?.contextTokens ?? null,
    startedAt: summary?.startedAt ?? null,
    modifiedAt: stat ? toIso(stat.modifiedMs) : null,
    lastEventAt: summary?.lastEventAt ?? null,
    verbs: citizen ? verbsFor(probe, resumeBlockedBy) : [],
    resumeBlockedBy,
    resumeCommand: typeof resume === "string" ? null : resume && wellFormedCommand(resume),
    isSelf: self !== undefined && (self === citizen?.gardenId.toLowerCase() || self === nativeId.toLowerCase()),
  };
}

function wellFormedCommand({ argv, cwd }: ResumeCommand): ResumeCommand {
  return { argv: argv.map(wellFormed), cwd: wellFormed(cwd) };
}
