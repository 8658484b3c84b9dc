import type { Catalog } from "../../catalog/catalog";
import { isFromFuture } from "../../catalog/written";
import type { Probe } from "../../entwurf/sockets";
import type { Subject } from "../../evidence/presence";
import { toMs } from "../../source/json";
import { isUnfinished } from "../../transcript/state";
import type { Reading } from "./reading";

/** What process evidence needs to know of a session whose transcript was not read. */
export function unreadSubject(nativeId: string, cwd: string | null, probe: Probe): Subject {
  return {
    nativeId,
    cwd,
    hostId: null,
    path: null,
    version: null,
    writtenMs: null,
    lastEventMs: null,
    stepStartedMs: null,
    isUnfinished: false,
    isSocketAlive: probe === "alive",
    isSocketUnclear: probe === "indeterminate",
    isNewestInFolder: async () => false,
  };
}

/** The same for one that was read. */
export function subjectOf(
  { session, summary, stepStartedMs }: Reading,
  backend: string,
  probe: Probe,
  catalog: Catalog,
): Subject & { readonly writtenMs: number } {
  const { path, stat, facts } = session;
  const { nativeId, cwd } = facts;
  const lastEventMs = toMs(summary.lastEventAt);
  return {
    nativeId,
    cwd,
    hostId: facts.isSubagent ? (facts.parent?.id ?? null) : null,
    path,
    version: facts.version ?? null,
    writtenMs: isFromFuture(stat, catalog.scope) ? (lastEventMs ?? stat.modifiedMs) : stat.modifiedMs,
    lastEventMs,
    stepStartedMs,
    isUnfinished: isUnfinished(summary.state),
    isSocketAlive: probe === "alive",
    isSocketUnclear: probe === "indeterminate",
    isNewestInFolder: async () => cwd !== null && (await catalog.newestIn(cwd, backend)) === nativeId,
  };
}
