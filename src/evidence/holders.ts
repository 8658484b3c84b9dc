// Sessions that share a file, which every process that could run one of them holds open and locked.
import type { CallScope } from "../system/scope";
import { CLOCK_SLACK_MS } from "./pid";
import type { Candidate, Program, Witness } from "./rules";
import { resolved } from "./sight";
import { ProgramWitness } from "./witness";

/** The harness's own processes that have a file open for writing. */
export async function writersOf(path: string, witness: Witness): Promise<Candidate[]> {
  const real = resolved(path, witness.scope);
  const files = await witness.files();
  const writes = ({ pid }: Candidate): boolean =>
    files?.get(pid)?.open.some((file) => file.isWritable && file.path === real) ?? false;
  return ((await witness.processes()) ?? []).filter(writes);
}

/** Enough of the file's holders, under any name, to judge a turn that was last seen then; `null` if that is unknown. */
export async function holdersOf(
  path: string,
  lastEventMs: number | null,
  program: Program,
  scope: CallScope,
): Promise<readonly Candidate[] | null> {
  if (!program.rules?.mayBeHeld) return null;
  if (!program.rules.mayBeHeld(path, scope)) return [];
  const witness = new ProgramWitness(program, scope);
  const writers = await writersOf(path, witness);
  const couldRunIt = ({ startedMs, isSuspended }: Candidate): boolean =>
    !isSuspended && (startedMs ?? 0) <= (lastEventMs ?? 0) + CLOCK_SLACK_MS;
  // Linux can take 20 ms to list its locks, and no further holder would change the answer.
  if (writers.some(couldRunIt)) return writers;
  const lockers = await scope.once(`lockers of ${path}`, () => lockersOf(path, witness));
  return lockers || writers.length > 0 ? [...writers, ...(lockers ?? [])] : null;
}

async function lockersOf(path: string, witness: ProgramWitness): Promise<Candidate[] | null> {
  const { scope } = witness;
  const stat = scope.stat(path);
  const pids = stat && scope.system.posixLockHolders?.(stat);
  if (!pids) return null;
  const real = resolved(path, scope);
  const inspected = (await scope.system.processFiles?.(pids, scope.signal)) ?? [];
  // A reader holds the lock too, as this very call does.
  const readers = inspected.filter(({ open }) => {
    const descriptors = open.filter((file) => file.path === real);
    return descriptors.length > 0 && !descriptors.some(({ isWritable }) => isWritable);
  });
  return witness.candidates(pids.filter((pid) => !readers.some((reader) => reader.pid === pid)));
}
