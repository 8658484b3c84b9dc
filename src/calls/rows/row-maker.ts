import { basename } from "node:path";
import { err, ok, type Result } from "neverthrow";
import type { Catalog, Loaded } from "../../catalog/catalog";
import type { Target } from "../../catalog/selector";
import { type Unverified, withTarget } from "../../catalog/target";
import { statRecorded } from "../../entwurf/gate";
import type { Citizen } from "../../entwurf/record-schema";
import type { Roster } from "../../entwurf/roster";
import { type Probe, probeSockets, type Sockets } from "../../entwurf/sockets";
import { isResumedByVerb, resumeRefusal } from "../../entwurf/verbs";
import { type Presence, presenceOf } from "../../evidence/presence";
import type { SessionRef } from "../../format/reader";
import type { CallScope } from "../../system/scope";
import type { State } from "../../transcript/state";
import { assembleRow, type Sources } from "./assemble";
import { mayHaveSubagentsAtWork, phaseOf, STALE_MS, type Standing, stateFromProcess } from "./phase";
import { type Reading, readSession } from "./reading";
import { resumeCommandOf } from "./resume";
import type { Row, RowOptions } from "./row";
import { subjectOf, unreadSubject } from "./subject";

/** A row, and what else was learnt on the way to it. */
export interface Described {
  readonly row: Row;
  /** Present when its transcript was read. */
  readonly reading?: Reading;
  /** Whether a process runs it, or may. */
  readonly mayRun: boolean;
}

/** What is known of a session whose transcript was not read. */
type Unread = Pick<Sources, "nativeId" | "backend" | "identity" | "cwd" | "path" | "stat" | "citizen">;

// Guards against sessions that name each other as their parent.
const MOST_GENERATIONS = 4;

/** Makes the rows of one call: transcript, record, socket, process and subagents, side by side. */
export class RowMaker {
  private readonly scope: CallScope;

  constructor(
    private readonly catalog: Catalog,
    /** `null` where every session comes with its record. */
    private readonly roster: Roster | null,
    private readonly options: RowOptions,
    /** Without these, each citizen's own socket is probed when its row is made. */
    private readonly sockets?: Sockets,
  ) {
    this.scope = catalog.scope;
  }

  /** Fails only for a file that has no record and cannot be read. */
  async describe(target: Target, generation: number = 0): Promise<Result<Described, Unverified>> {
    const { maskSecrets } = this.options;
    const read = await withTarget(target, this.catalog, async (session) =>
      readSession(session, await session.body(), { maskSecrets }, this.scope),
    );
    return this.describeRead(target, read, generation);
  }

  /** As `describe`, for a caller that has opened the target itself. */
  async describeRead(
    target: Target,
    read: Result<Reading, Unverified>,
    generation: number = 0,
  ): Promise<Result<Described, Unverified>> {
    if (read.isErr()) {
      const unread = await this.knownUnread(target, read.error);
      return unread ? ok(await this.ofUnread(unread)) : err(read.error);
    }
    const citizen = target.kind === "citizen" ? target.citizen : (this.roster?.ownerOf(read.value.session) ?? null);
    return ok(await this.ofReading(read.value, citizen, generation));
  }

  private async ofReading(reading: Reading, citizen: Citizen | null, generation: number): Promise<Described> {
    const { catalog, scope } = this;
    const { session, summary } = reading;
    const { path, stat, facts } = session;
    const harness = await catalog.writerOf(session);
    const probe = citizen ? await this.probe(citizen) : "unprobed";
    const subject = subjectOf(reading, harness.backend, probe, catalog);
    const presence = await presenceOf(harness, subject, scope);
    const certainState = stateFromProcess(summary.state, presence);
    const state = certainState ?? summary.state;
    const standing: Standing = {
      state,
      presence,
      quietMs: scope.system.now() - subject.writtenMs,
      backgroundAgents: summary.backgroundAgents,
    };
    const looksDown = generation < MOST_GENERATIONS && harness.reader.children && mayHaveSubagentsAtWork(presence);
    const subagents = looksDown ? await this.subagentsOf(reading, presence, generation) : [];
    const subagentPhases = subagents.map(({ row }) => row.phase);
    const row = assembleRow(
      {
        nativeId: facts.nativeId,
        backend: citizen?.backend ?? harness.backend,
        identity: "verified",
        cwd: citizen && !facts.isMoved ? citizen.cwd : facts.cwd,
        path,
        stat,
        citizen,
        probe,
        presence,
        summary,
        certainState,
        phase: phaseOf(standing, subagentPhases),
        question: questionOf(state, reading, subagents),
        resume:
          citizen && isResumedByVerb(citizen)
            ? resumeRefusal(citizen, probe, facts.cwd, scope)
            : resumeCommandOf(harness.reader, reading, standing, subagentPhases, scope),
      },
      this.options.selfId,
    );
    return { row, reading, mayRun: presence.status === "running" || presence.mayRun };
  }

  /** The subagents that can still count for their parent's phase. */
  private async subagentsOf({ session }: Reading, presence: Presence, generation: number): Promise<Described[]> {
    const earliestMs = presence.status === "running" ? undefined : this.scope.system.now() - STALE_MS;
    const subagents: Described[] = [];
    await this.scope.each(await this.catalog.children(session, earliestMs), async (ref) => {
      const child = await this.describe({ kind: "session", ref }, generation + 1);
      if (child.isOk()) subagents.push(child.value);
    });
    return subagents;
  }

  private async knownUnread(target: Target, { reason: identity, cause, session }: Unverified): Promise<Unread | null> {
    if (target.kind === "citizen") {
      const { citizen } = target;
      const { nativeSessionId: nativeId, backend, cwd, transcriptPath: path } = citizen;
      return { nativeId, backend, identity, cwd, path, stat: statRecorded(citizen, this.scope), citizen };
    }
    if (target.kind === "process")
      return { nativeId: target.open.nativeId, backend: target.backend, identity, cwd: target.open.cwd };
    // A body that is damaged, or is being rewritten, does not make its session vanish.
    if (session && cause !== "internal-error") {
      const { reader, path, stat, facts } = session;
      return { nativeId: facts.nativeId, backend: reader.backend, identity, cwd: facts.cwd, path, stat };
    }
    // A file past a limit is still a session, of which its place tells a little.
    const ref =
      cause !== "too-large" ? undefined : target.kind === "session" ? target.ref : await this.listedAt(target.path);
    return ref
      ? {
          nativeId: ref.idHint ?? basename(ref.path),
          backend: ref.reader.backend,
          identity,
          path: ref.path,
          stat: ref.stat,
        }
      : null;
  }

  private async listedAt(path: string): Promise<SessionRef | undefined> {
    return (await this.catalog.sessions({})).find(({ ref }) => ref.path === path)?.ref;
  }

  private async ofUnread(unread: Unread): Promise<Described> {
    const { nativeId, backend, citizen, cwd = null } = unread;
    const probe = citizen ? await this.probe(citizen) : "unprobed";
    const program: Omit<Loaded, "reader"> = (await this.catalog.harness(backend)) ?? {
      backend,
      homes: [],
      rules: undefined,
    };
    const presence = await presenceOf(program, unreadSubject(nativeId, cwd, probe), this.scope);
    const certainState = stateFromProcess("unknown", presence);
    const phase = phaseOf({ state: certainState ?? "unknown", presence, quietMs: 0, backgroundAgents: 0 }, []);
    const row = assembleRow({ ...unread, probe, presence, certainState, phase }, this.options.selfId);
    return { row, mayRun: presence.status === "running" || presence.mayRun };
  }

  private async probe(citizen: Citizen): Promise<Probe> {
    return (this.sockets ?? (await probeSockets([citizen], false, this.scope))).of(citizen);
  }
}

/** A process that waits while its own session has no call pending waits for a subagent's. */
function questionOf(state: State, { pendingQuestion }: Reading, subagents: readonly Described[]): string | null {
  const asked = subagents.find(({ row }) => row.phase === "blocked")?.row.question ?? null;
  if (state !== "needs-input") return asked;
  const pending = subagents.flatMap(
    ({ row, reading }) => (row.phase === "working" && reading?.pendingQuestion()) || [],
  );
  return pendingQuestion() ?? asked ?? (pending.length === 1 ? (pending[0] ?? null) : null);
}
