import type { Harness, ProcessClaim } from "../harness/harness";
import { type HarnessOptions, homesOf } from "../harness/table";
import type { CallScope } from "../system/scope";
import { isUnfinished, type State } from "../transcript/state";

// A session that was killed and then resumed has two files.
const WEIGHT = { gone: 0, unknown: 1, running: 2 } as const;

/** The strongest claim about each session of a harness, by native id. */
export function claimsOf(
  harness: Harness,
  scope: CallScope,
  options: HarnessOptions,
): ReadonlyMap<string, ProcessClaim> {
  return scope.once(`${harness.backend} processes`, () => {
    const claims = new Map<string, ProcessClaim>();
    for (const home of harness.processes ? homesOf(harness, scope, options) : []) {
      for (const claim of harness.processes?.(home, scope) ?? []) {
        const rival = claims.get(claim.nativeId);
        if (!rival || WEIGHT[claim.status] > WEIGHT[rival.status]) claims.set(claim.nativeId, claim);
      }
    }
    return claims;
  });
}

/** The sessions of a harness whose process is there. */
export function runningIn(harness: Harness, scope: CallScope, options: HarnessOptions): ProcessClaim[] {
  return [...claimsOf(harness, scope, options).values()].filter(({ status }) => status === "running");
}

/** The state that a process makes certain, where it differs from the transcript's. */
export function stateFromProcess(state: State, claim: ProcessClaim | undefined): State | null {
  const says = claim?.status === "running" ? claim.says : null;
  if (says === "blocked") return state === "needs-input" ? null : "needs-input";
  return isUnfinished(state) && (says === "idle" || claim?.status === "gone") ? "interrupted" : null;
}
