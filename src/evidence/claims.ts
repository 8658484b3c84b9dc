import type { Scope } from "../system/scope";
import type { ProcessEvidence } from "../system/system";
import type { ProcessRules } from "./rules";

/**
 * What a pid or lock file says about one session.
 * @public
 */
export interface ProcessClaim extends ProcessEvidence {
  readonly nativeId: string;
  /** What a running program says of itself: `blocked` is on a permission or a question. */
  readonly says?: "blocked" | "idle" | null;
  readonly cwd?: string | null;
}

/** The rules of a harness that judges its own markers. It names no process, so absence proves nothing. */
export function rulesFromClaims(processes: (home: string, scope: Scope) => Iterable<ProcessClaim>): ProcessRules {
  return {
    ties: (home, { scope }) =>
      [...processes(home, scope)].map(({ nativeId, status, pid, says = null, cwd = null }) => ({
        kind: "claim",
        nativeId,
        status,
        pid,
        says,
        cwd,
      })),
  };
}
