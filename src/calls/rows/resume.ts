import { cwdRefusal, type ResumeReason } from "../../entwurf/refusals";
import type { Reader } from "../../format/reader";
import type { CallScope } from "../../system/scope";
import { isUnfinished, type Phase } from "../../transcript/state";
import { isStale, type Standing } from "./phase";
import type { Reading } from "./reading";
import type { ResumeCommand } from "./row";

// An id that starts with a dash would be read as a flag.
const SAFE_ID = /^\w[\w.:@-]*$/;

/** The harness's own command, or why there is none. */
export function resumeCommandOf(
  reader: Reader,
  { session, isEmpty }: Reading,
  standing: Standing,
  subagents: readonly Phase[],
  scope: CallScope,
): ResumeCommand | ResumeReason {
  const { nativeId, cwd, isSubagent, isArchived } = session.facts;
  const { state, presence } = standing;
  if (isSubagent || !reader.resume || !SAFE_ID.test(nativeId)) return "not-resumable";
  if (isArchived) return "archived";
  if (presence.status === "running" && !presence.reattaches) return "target-live";
  const hasOpenTurn =
    (isUnfinished(state) && !isStale(standing)) || subagents.includes("working") || subagents.includes("blocked");
  const isInDoubt = presence.status === "unknown" && hasOpenTurn;
  if ((presence.mayRun || isInDoubt) && !presence.reattaches) return "target-indeterminate";
  if (isEmpty) return "not-resumable";
  return cwdRefusal(cwd, scope)?.reason ?? { argv: reader.resume(nativeId, session.path, scope), cwd: cwd ?? "" };
}
