import type { Failure } from "../failure";
import { splitModel } from "../harness/events";
import type { Harness, ProcessClaim } from "../harness/harness";
import { type HarnessOptions, harnessFor } from "../harness/table";
import type { Citizen } from "../store/record";
import type { CallOptions } from "../system/call";
import type { CallScope } from "../system/scope";
import type { FileStat, ProcessEvidence } from "../system/system";
import { type Identified, type IdentityReason, withVerified } from "../transcript/gate";
import { toIso } from "../transcript/history";
import { type Body, type Conversation, readBody, type Summary, type TextOptions } from "../transcript/read";
import { claimsOf, stateFromProcess } from "./processes";
import { launchRefusal, lockRefusal, type ResumeCommand, type ResumeReason, resumeCommandOf } from "./resume";
import type { Liveness, Probe, Sockets } from "./sockets";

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

/** A row, and what else was learnt while its file was open. */
export interface Session {
  readonly row: Row;
  readonly conversation: Conversation;
  readonly identified: Pick<Identified, "header" | "harness"> | null;
  readonly failure: Failure<IdentityReason> | null;
}

const NO_BODY: Body = {
  summary: {
    state: "unknown",
    unknownBecause: "not-verified",
    pendingTools: [],
    error: null,
    backgroundAgents: 0,
    lastEventAt: null,
    model: null,
    contextTokens: null,
    title: null,
    task: null,
    parent: null,
  },
  conversation: {
    messages: [],
    tools: [],
    thinking: null,
    window: { scope: "tail", records: 0, from: null, to: null },
  },
};

/** The row of a session that is known by its id alone. */
export const BLANK_ROW: Row = {
  gardenId: null,
  nativeId: "",
  backend: "",
  cwd: null,
  transcriptPath: null,
  identity: "no-transcript",
  liveness: "unprobed",
  process: { status: "unknown", pid: null },
  stateSource: "transcript",
  ...NO_BODY.summary,
  modifiedAt: null,
  verbs: [],
  resumeBlockedBy: "no-transcript",
  resumeCommand: null,
  isSelf: false,
};

/** Whether a socket or a process shows the session to be there. */
export function isLiveRow({ liveness, process }: Pick<Row, "liveness" | "process">): boolean {
  return liveness === "alive" || process.status === "running";
}

/** Makes the rows of one call. */
export class RowMaker {
  constructor(
    readonly scope: CallScope,
    readonly options: RowOptions,
    private readonly sockets: Sockets,
    /** Without these, no messages or tools are read. */
    private readonly text: TextOptions = { messages: 0, tools: 0, maskSecrets: options.maskSecrets },
  ) {}

  /** Whether a socket or a process shows the citizen to be there. */
  isLive(citizen: Citizen): boolean {
    return this.sockets.of(citizen) === "alive" || this.claimFor(citizen)?.status === "running";
  }

  /** Through the identity gate. */
  async ofCitizen(citizen: Citizen): Promise<Session> {
    const read = await withVerified(citizen, this.scope, this.options, (identified) =>
      this.ofFile(identified, citizen),
    );
    if (read.isOk()) return read.value;
    const { reason } = read.error;
    const path = citizen.transcriptPath;
    const stat =
      path && (reason === "foreign-transcript" || reason === "identity-unverified") ? this.scope.stat(path) : null;
    const base = {
      ...BLANK_ROW,
      identity: reason,
      resumeBlockedBy: reason,
      transcriptPath: path,
      modifiedAt: modifiedAt(stat),
    };
    return { ...this.finish(base, NO_BODY, this.claimFor(citizen), citizen), identified: null, failure: read.error };
  }

  /** A file that is open, with the citizen that it is known to belong to. */
  async ofFile(identified: Identified, citizen: Citizen | null): Promise<Session> {
    const { file, header, harness } = identified;
    const { scope } = this;
    const body = await readBody(file, header, this.text, scope);
    const claims = claimsOf(harness, scope, this.options);
    // A subagent runs in its parent's process, but what that process says is about the parent.
    const host = header.isSubagent && header.parent ? claims.get(header.parent.id) : undefined;
    const claim = claims.get(header.nativeId) ?? (host && { ...host, says: null });
    const resume =
      citizen?.backend === "pi"
        ? ((lockRefusal(citizen, scope) ?? launchRefusal(citizen, this.sockets.of(citizen), header.cwd, scope))
            ?.reason ?? null)
        : resumeCommandOf(identified, claim, scope);
    const base: Row = {
      ...BLANK_ROW,
      nativeId: header.nativeId,
      backend: harness.backend,
      cwd: header.cwd ?? claim?.cwd ?? null,
      transcriptPath: file.path,
      identity: "verified",
      modifiedAt: modifiedAt(file.stat),
      resumeBlockedBy: typeof resume === "string" ? resume : null,
      resumeCommand: typeof resume === "string" ? null : resume,
    };
    return { ...this.finish(base, body, claim, citizen), identified: { header, harness }, failure: null };
  }

  /** A running program that has written no transcript yet. */
  ofProcess({ backend }: Harness, claim: ProcessClaim): Session {
    const base = { ...BLANK_ROW, nativeId: claim.nativeId, backend, cwd: claim.cwd ?? null };
    return { ...this.finish(base, NO_BODY, claim, null), identified: null, failure: null };
  }

  private claimFor({ backend, nativeSessionId }: Citizen): ProcessClaim | undefined {
    const harness = harnessFor(backend, this.options);
    return harness?.processes && claimsOf(harness, this.scope, this.options).get(nativeSessionId);
  }

  private finish(
    base: Row,
    { summary, conversation }: Body,
    claim: ProcessClaim | undefined,
    citizen: Citizen | null,
  ): Pick<Session, "row" | "conversation"> {
    const row = { ...base, ...summary };
    if (claim) row.process = { status: claim.status, pid: claim.pid };
    const certain = stateFromProcess(summary, claim);
    if (certain) {
      Object.assign(row, { state: certain, stateSource: "process", unknownBecause: null, error: null });
      if (certain === "interrupted") row.pendingTools = [];
    }
    if (claim?.status === "gone") row.backgroundAgents = 0;
    if (citizen) {
      const probe = this.sockets.of(citizen);
      Object.assign(row, {
        gardenId: citizen.gardenId,
        nativeId: citizen.nativeSessionId,
        backend: citizen.backend,
        cwd: citizen.cwd,
      });
      row.liveness = probe === "conflict" ? "dormant" : probe;
      row.verbs = verbsFor(probe, row.resumeBlockedBy);
      row.model ??= citizen.model === null ? null : { ...splitModel(citizen.model), source: "record" };
    }
    const self = this.options.selfId?.toLowerCase();
    row.isSelf = self !== undefined && (self === row.gardenId?.toLowerCase() || self === row.nativeId.toLowerCase());
    return { row, conversation };
  }
}

function verbsFor(probe: Probe, blockedBy: ResumeReason | null): Verb[] {
  if (probe === "alive") return ["send"];
  if (probe === "unprobed") return ["send?"];
  if (probe === "indeterminate") return ["send?", "fresh"];
  return blockedBy ? ["fresh"] : ["resume", "fresh"];
}

function modifiedAt(stat: FileStat | null): string | null {
  return stat && toIso(stat.modifiedMs);
}
