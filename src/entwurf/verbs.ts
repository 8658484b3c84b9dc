import type { CallScope } from "../system/scope";
import type { Citizen } from "./record-schema";
import { launchRefusal, lockRefusal, type ResumeReason } from "./refusals";
import type { Probe } from "./sockets";

/**
 * entwurf's verbs. `send?` may be tried, but nothing here shows that it will arrive.
 * @public
 */
export type Verb = "send" | "send?" | "resume" | "fresh";

export function verbsFor(probe: Probe, blockedBy: ResumeReason | null): Verb[] {
  if (probe === "alive") return ["send"];
  if (probe === "unprobed") return ["send?"];
  if (probe === "indeterminate") return ["send?", "fresh"];
  return blockedBy ? ["fresh"] : ["resume", "fresh"];
}

/** Whether it is entwurf that resumes this citizen, and not the harness's own command. */
export function isResumedByVerb({ backend }: Citizen): boolean {
  return backend === "pi";
}

/** Why entwurf would not resume a verified citizen, as far as that shows without reading all of its transcript. */
export function resumeRefusal(
  citizen: Citizen,
  probe: Probe,
  cwd: string | null,
  scope: CallScope,
): ResumeReason | null {
  return (lockRefusal(citizen, scope) ?? launchRefusal(citizen, probe, cwd, scope))?.reason ?? null;
}
