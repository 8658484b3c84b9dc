import type { CallScope } from "../system/scope";
import type { Candidate, Program } from "./rules";
import { resolved } from "./sight";
import { tiesOf } from "./ties";
import { ProgramWitness } from "./witness";

/** Some processes, reduced to what a row asks about them. An unknown start counts as the earliest. */
interface Crowd {
  readonly size: number;
  readonly firstStartMs: number;
  readonly firstAwakeStartMs: number;
}

export interface Census {
  readonly all: Crowd;
  /** The processes that may run any session. */
  readonly untied: Crowd;
  readonly untiedProcesses: readonly Candidate[];
}

/** A program's processes; `null` when it names none, or they cannot be listed. */
export function censusOf(program: Program, scope: CallScope): Promise<Census | null> {
  return scope.once(`census of ${program.backend}`, async () => {
    const witness = new ProgramWitness(program, scope);
    const processes = await witness.processes();
    if (!processes) return null;
    const accounted = new Set((await tiesOf(program, scope)).holders);
    for (const home of processes.length ? program.homes : []) {
      for (const pid of (await program.rules?.accounted?.(home, witness)) ?? []) accounted.add(pid);
    }
    const untiedProcesses = unaccounted(processes, accounted);
    return { all: crowdOf(processes), untied: crowdOf(untiedProcesses), untiedProcesses };
  });
}

/** The processes without these, and without their launchers: a script such as npm installs runs nothing but its child. */
export function unaccounted(processes: readonly Candidate[], pids: Iterable<number>): Candidate[] {
  const parents = new Map(processes.map(({ pid, parentPid }) => [pid, parentPid]));
  const accounted = new Set(pids);
  for (const pid of accounted) accounted.add(parents.get(pid) ?? pid);
  return processes.filter(({ pid }) => !accounted.has(pid));
}

/** When the first untied process in a folder started; `null` when there is none. */
export async function firstUntiedIn(
  cwd: string,
  { untied, untiedProcesses }: Census,
  program: Program,
  scope: CallScope,
): Promise<number | null> {
  return scope.once(`untied ${program.backend} in ${cwd}`, async () => {
    const files = await new ProgramWitness(program, scope).files();
    // Without their folders, any of them may be in this one.
    if (!files) return untied.firstStartMs;
    const here = crowdOf(untiedProcesses.filter(({ pid }) => files.get(pid)?.cwd === resolved(cwd, scope)));
    return here.size ? here.firstStartMs : null;
  });
}

export function crowdOf(processes: readonly Candidate[]): Crowd {
  const firstStart = (some: readonly Candidate[]): number => Math.min(...some.map(({ startedMs }) => startedMs ?? 0));
  return {
    size: processes.length,
    firstStartMs: firstStart(processes),
    firstAwakeStartMs: firstStart(processes.filter(({ isSuspended }) => !isSuspended)),
  };
}
