import type { CallScope } from "../system/scope";
import type { Program, Tie } from "./rules";
import { type Blindness, blindnessTo } from "./sight";
import { ProgramWitness } from "./witness";

/** A tie, after asking whether its process could have been seen at all. */
export interface SeenTie extends Tie {
  readonly blindness?: Blindness;
}

export interface Ties {
  /** The strongest tie of each session, by native id. */
  readonly bySession: ReadonlyMap<string, SeenTie>;
  /** The processes that their ties account for. */
  readonly holders: ReadonlySet<number>;
}

// A session that was killed and then resumed has two markers.
const WEIGHT = { gone: 0, unknown: 1, running: 2 } as const;

/** The ties in all homes of a program. */
export function tiesOf(program: Program, scope: CallScope): Promise<Ties> {
  return scope.once(`ties of ${program.backend}`, async () => {
    const witness = new ProgramWitness(program, scope);
    const bySession = new Map<string, SeenTie>();
    const holders = new Set<number>();
    for (const home of program.homes) {
      for (const tie of (await program.rules?.ties?.(home, witness)) ?? []) {
        bySession.set(tie.nativeId, stronger(bySession.get(tie.nativeId), seen(tie, home, scope)));
        if (tie.status === "running" && tie.pid !== null && !tie.isPartial) holders.add(tie.pid);
      }
    }
    return { bySession, holders };
  });
}

export function seen(tie: Tie, home: string, scope: CallScope): SeenTie {
  if (tie.isElsewhere) return { ...tie, status: "unknown", blindness: "elsewhere" };
  const blindness = tie.status === "gone" && tie.markedMs !== undefined && blindnessTo(home, tie.markedMs, scope);
  return blindness ? { ...tie, status: "unknown", blindness } : tie;
}

/** Of two processes that both hold a session, the one that has something to say counts. */
export function stronger(known: SeenTie | undefined, found: SeenTie): SeenTie {
  if (!known) return found;
  const weight = ({ status, says }: Tie): number =>
    WEIGHT[status] + (status === "running" && (says === "blocked" || says === "busy") ? 1 : 0);
  return weight(found) > weight(known) ? found : known;
}
