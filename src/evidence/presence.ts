import type { CallScope } from "../system/scope";
import { holdersOf } from "./holders";
import { CLOCK_SLACK_MS } from "./pid";
import type { Program, TieKind } from "./rules";
import { blindnessTo, isFolderHere, isInside } from "./sight";
import { type SeenTie, seen, stronger, tiesOf } from "./ties";
import { type Census, censusOf, crowdOf, firstUntiedIn } from "./untied";
import { ProgramWitness } from "./witness";

/**
 * How a row's `process.status` is known: a tie or the socket; for `gone`, also `no-marker` or `no-process`. For
 * `unknown` it is what stands in the way: a tie that cannot be judged, or one of the last four.
 * @public
 */
export type ProcessSign =
  TieKind | "socket" | "no-marker" | "no-process" | "untied-process" | "sandbox" | "elsewhere" | "no-process-list";

/** What the files say of a session. */
export interface Subject {
  readonly nativeId: string;
  /** A subagent's parent, in whose process it runs. */
  readonly hostId: string | null;
  readonly path: string | null;
  readonly cwd: string | null;
  /** Of the harness that wrote it, where recorded. */
  readonly version: string | null;
  /** The mtime; the last event's time, if the mtime is in the future. */
  readonly writtenMs: number | null;
  readonly lastEventMs: number | null;
  /** The oldest timestamp of the newest step. */
  readonly stepStartedMs: number | null;
  readonly isUnfinished: boolean;
  readonly isSocketAlive: boolean;
  readonly isSocketUnclear: boolean;
  isNewestInFolder(): Promise<boolean>;
}

/** What the processes say of a session. */
export interface Presence {
  readonly status: "running" | "gone" | "unknown";
  readonly pid: number | null;
  readonly evidence: ProcessSign | null;
  readonly says: "blocked" | "idle" | "busy" | null;
  readonly isSuspended: boolean;
  /** The holder, or without a tie every process that could be it, started after the last event. */
  readonly startedAfterTurn: boolean;
  /** An untied process in its folder may run it, or it has a marker that cannot be judged. */
  readonly mayRun: boolean;
  /** It runs in a daemon, to which the resume command reattaches. */
  readonly reattaches: boolean;
}

export interface OpenSession {
  readonly nativeId: string;
  readonly cwd: string | null;
  readonly path: string | null;
}

const NOTHING_KNOWN: Presence = {
  status: "unknown",
  pid: null,
  evidence: null,
  says: null,
  isSuspended: false,
  startedAfterTurn: false,
  mayRun: false,
  reattaches: false,
};

// An SDK inside another program leaves no trace but its writes.
const QUIET_MS = 120_000;
const RECENT_MS = 3_600_000;

/** The sessions of a program that a live process is tied to. */
export async function openSessions(program: Program, scope: CallScope): Promise<readonly OpenSession[]> {
  const ties = [...(await tiesOf(program, scope)).bySession.values()];
  return ties
    .filter(({ status }) => status === "running")
    .map(({ nativeId, cwd = null, path = null }) => ({ nativeId, cwd, path }));
}

/** Whether a session is running. What it reads is read once in a call, so a further row costs a few look-ups. */
export async function presenceOf(program: Program, subject: Subject, scope: CallScope): Promise<Presence> {
  // A socket that answers leaves only the fate of an open turn in question, unless a tie can add the pid.
  const isSettled = subject.isSocketAlive && !subject.isUnfinished && !program.rules?.ties;
  const presence = program.rules && !isSettled ? await fromProcesses(program, subject, scope) : NOTHING_KNOWN;
  if (presence.status === "running") return presence;
  if (subject.isSocketAlive) return { ...presence, status: "running", pid: null, evidence: "socket", mayRun: false };
  return subject.isSocketUnclear && presence.status === "gone" ? { ...NOTHING_KNOWN, evidence: "socket" } : presence;
}

async function fromProcesses(program: Program, subject: Subject, scope: CallScope): Promise<Presence> {
  const { path } = subject;
  const home = path === null ? undefined : program.homes.find((each) => isInside(path, each, scope));
  const tie = await tieOf(program, subject, home, scope);
  if (tie && tie.status !== "gone") return fromTie(tie, program, subject, scope);
  if (!tie && path === null) return NOTHING_KNOWN;
  const census = await censusOf(program, scope);
  const mayRun = census !== null && census.untied.size > 0 && (await mayRunUntied(census, program, subject, scope));
  if (tie) return { ...NOTHING_KNOWN, status: "gone", pid: tie.pid, evidence: tie.kind, mayRun };
  if (home === undefined) return { ...NOTHING_KNOWN, evidence: "elsewhere", mayRun };
  if (!census) return { ...NOTHING_KNOWN, evidence: program.rules?.names ? "no-process-list" : null };
  const absence = await fromAbsence(census, home, program, subject, scope);
  const reattaches = path !== null && (await program.rules?.reattaches?.(path, new ProgramWitness(program, scope)));
  return { ...NOTHING_KNOWN, ...absence, mayRun, reattaches: reattaches === true };
}

async function tieOf(
  program: Program,
  subject: Subject,
  home: string | undefined,
  scope: CallScope,
): Promise<SeenTie | undefined> {
  const { nativeId, hostId, path } = subject;
  const { rules } = program;
  const { bySession } = await tiesOf(program, scope);
  const host = hostId === null ? null : ((path && rules?.hostIn?.(path)) ?? hostId);
  let tie = bySession.get(nativeId) ?? (host === null ? undefined : bySession.get(host));
  if (rules?.tiesBeside && path && home && (subject.isUnfinished || !isQuietFor(RECENT_MS, subject, scope))) {
    for (const found of await rules.tiesBeside(path, host ?? nativeId, new ProgramWitness(program, scope))) {
      tie = stronger(tie, seen(found, home, scope));
    }
  }
  return tie;
}

async function fromTie(tie: SeenTie, program: Program, subject: Subject, scope: CallScope): Promise<Presence> {
  const isRunning = tie.status === "running";
  const holder = isRunning && tie.pid !== null ? await new ProgramWitness(program, scope).statusOf(tie.pid) : null;
  // A process that is busy or blocked need not be so with this subagent.
  const isOwn = isRunning && tie.nativeId === subject.nativeId;
  return {
    status: tie.status,
    pid: tie.pid,
    evidence: tie.blindness ?? tie.kind,
    says: isOwn || (isRunning && tie.says === "idle") ? (tie.says ?? null) : null,
    isSuspended: holder?.isSuspended ?? false,
    // A custom harness's claim is taken as it stands.
    startedAfterTurn: tie.kind !== "claim" && isAfterTurn(tie.openedMs ?? holder?.epochMs ?? 0, subject),
    mayRun: !isRunning,
    reattaches: isOwn && tie.reattaches === true,
  };
}

async function fromAbsence(
  census: Census,
  home: string,
  program: Program,
  subject: Subject,
  scope: CallScope,
): Promise<Partial<Presence>> {
  const blindness = blindnessTo(home, subject.stepStartedMs ?? subject.lastEventMs, scope);
  if (blindness) return { evidence: blindness };
  if (!isFolderHere(subject.cwd, scope)) return { evidence: "elsewhere" };
  const isMarked = wouldBeMarked(home, program, subject, scope);
  const isQuiet = isQuietFor(QUIET_MS, subject, scope);
  const { path, lastEventMs, isUnfinished } = subject;
  // Holders are dear to find, and the names of processes are enough for a turn that has long ended.
  const holders =
    path !== null && (isUnfinished || !isQuiet) ? await holdersOf(path, lastEventMs, program, scope) : null;
  const suspects = holders ? crowdOf(holders) : isMarked ? census.untied : census.all;
  if (suspects.size === 0) {
    if (holders) return { status: "gone", evidence: "lock" };
    if (isMarked) return { status: "gone", evidence: "no-marker" };
    return isQuiet ? { status: "gone", evidence: "no-process" } : {};
  }
  const startedAfterTurn = isAfterTurn(suspects.firstStartMs, subject);
  // If the turn lives at all, it is in a process that is old enough, and all of those are suspended.
  const isSuspended = !startedAfterTurn && isAfterTurn(suspects.firstAwakeStartMs, subject);
  return { evidence: "untied-process", startedAfterTurn, isSuspended };
}

async function mayRunUntied(census: Census, program: Program, subject: Subject, scope: CallScope): Promise<boolean> {
  const startedMs = subject.cwd === null ? null : await firstUntiedIn(subject.cwd, census, program, scope);
  if (startedMs === null) return false;
  return (subject.writtenMs ?? 0) >= startedMs - CLOCK_SLACK_MS || subject.isNewestInFolder();
}

function wouldBeMarked(home: string, { backend, rules }: Program, { version }: Subject, scope: CallScope): boolean {
  return scope.once(`${backend} ${version} marks all in ${home}`, () => {
    const since = rules?.marksSince;
    if (since !== undefined && (version === null || isOlder(version, since))) return false;
    return rules?.marksAll?.(home, scope) ?? false;
  });
}

function isOlder(version: string, than: string): boolean {
  const parts = version.split(".");
  const gaps = than.split(".").map((part, index) => (Number.parseInt(parts[index] ?? "", 10) || 0) - Number(part));
  return (gaps.find((gap) => gap !== 0) ?? 0) < 0;
}

function isAfterTurn(startedMs: number, { lastEventMs }: Subject): boolean {
  return lastEventMs !== null && startedMs > lastEventMs + CLOCK_SLACK_MS;
}

function isQuietFor(spanMs: number, { writtenMs }: Subject, scope: CallScope): boolean {
  return writtenMs !== null && scope.system.now() - writtenMs >= spanMs;
}
