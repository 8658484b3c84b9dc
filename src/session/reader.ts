import type { Failure } from "../failure";
import type { Harness, ProcessClaim } from "../harness/harness";
import { harnessFor } from "../harness/table";
import type { Citizen } from "../store/record-schema";
import type { CallScope } from "../system/scope";
import {
  factsOf,
  type HeaderFacts,
  type Identified,
  type IdentityReason,
  statRecorded,
  withVerified,
} from "../transcript/gate";
import { readBody } from "../transcript/read";
import type { Conversation, TextOptions } from "../transcript/summary";
import { claimsOf } from "./processes";
import { launchRefusal, lockRefusal, resumeCommandOf } from "./resume";
import { type Row, type RowOptions, toRow } from "./row";
import type { Sockets } from "./sockets";

/** A row, and what else was learnt on the way to it. */
export interface Session {
  readonly row: Row;
  /** Present when its transcript was read. */
  readonly read?: {
    readonly path: string;
    readonly harness: Harness;
    readonly header: HeaderFacts;
    readonly conversation: Conversation;
  };
  /** Why a citizen's was not. */
  readonly failure?: Failure<IdentityReason>;
}

/** Gathers what is known of each session in one call. */
export class SessionReader {
  private readonly claims = new Map<string, ReadonlyMap<string, ProcessClaim> | undefined>();

  constructor(
    readonly scope: CallScope,
    readonly options: RowOptions,
    private readonly sockets: Sockets,
    /** Without these, no messages or tools are read. */
    private readonly text: TextOptions = { messages: 0, tools: 0, maskSecrets: options.maskSecrets },
  ) {}

  /** Whether a socket or a process shows the citizen to be there. */
  isLive(citizen: Citizen): boolean {
    return (
      this.sockets.of(citizen) === "alive" ||
      this.claimOn(citizen.backend, citizen.nativeSessionId)?.status === "running"
    );
  }

  /** Through the identity gate. */
  async ofCitizen(citizen: Citizen): Promise<Session> {
    const read = await withVerified(citizen, this.scope, this.options, (identified) =>
      this.ofFile(identified, citizen),
    );
    if (read.isOk()) return read.value;
    const { backend, nativeSessionId: nativeId, transcriptPath: path } = citizen;
    const identity = read.error.reason;
    const stat = statRecorded(citizen, this.scope);
    const sources = {
      nativeId,
      backend,
      identity,
      citizen,
      path,
      stat,
      probe: this.sockets.of(citizen),
      claim: this.claimOn(backend, nativeId),
    };
    return { row: toRow(sources, this.options.selfId), failure: read.error };
  }

  /** A file that is open, with the citizen that it is known to belong to. */
  async ofFile(identified: Identified, citizen: Citizen | null): Promise<Session> {
    const { file, header, harness } = identified;
    const { nativeId, cwd, parent } = header;
    const { path, stat } = file;
    const { backend } = harness;
    const { scope } = this;
    const { summary, conversation } = await readBody(file, header, this.text, scope);
    // A subagent runs in its parent's process, but what that process says is about the parent.
    const host = header.isSubagent && parent ? this.claimOn(backend, parent.id) : undefined;
    const claim = this.claimOn(backend, nativeId) ?? (host && { ...host, says: null });
    const probe = citizen ? this.sockets.of(citizen) : "unprobed";
    const resume =
      citizen?.backend === "pi"
        ? (lockRefusal(citizen, scope) ?? launchRefusal(citizen, probe, cwd, scope))?.reason
        : resumeCommandOf(identified, claim, scope);
    const row = toRow(
      { nativeId, backend, identity: "verified", citizen, probe, claim, cwd, path, stat, summary, resume },
      this.options.selfId,
    );
    return { row, read: { path, harness, header: factsOf(header), conversation } };
  }

  /** A running program that has written no transcript yet. */
  ofProcess({ backend }: Harness, claim: ProcessClaim): Session {
    return { row: toRow({ nativeId: claim.nativeId, backend, identity: "no-transcript", claim }, this.options.selfId) };
  }

  private claimOn(backend: string, nativeId: string): ProcessClaim | undefined {
    if (!this.claims.has(backend)) {
      const harness = harnessFor(backend, this.options);
      this.claims.set(backend, harness && claimsOf(harness, this.scope, this.options));
    }
    return this.claims.get(backend)?.get(nativeId);
  }
}
