import { err, ok, type Result, type ResultAsync } from "neverthrow";
import { harnessesOf, homesOf } from "../harness/table";
import { type CallFailure, call } from "../system/call";
import type { CallScope } from "../system/scope";
import type { State } from "../transcript/state";
import { Census } from "./census";
import { discover, type Found } from "./discover";
import { type Listing, type ListOptions, projectFilter } from "./listing";
import { type Session, SessionReader } from "./reader";
import { isLive, type Row } from "./row";
import { probeSockets } from "./sockets";
import { Subagents } from "./subagents";
import { type Filter, Survey } from "./survey";

/**
 * Which sessions the map lists, and in which order.
 * @public
 */
export interface MapOptions extends ListOptions {
  readonly backends?: readonly string[] | undefined;
  readonly states?: readonly State[] | undefined;
  /** `attention` puts whoever waits for the user first. Default: `recent`. */
  readonly order?: "recent" | "attention" | undefined;
}

/**
 * A row of the map.
 * @public
 */
export interface MapRow extends Row {
  /** By the file's time: under 30 seconds, under 5 minutes, or longer. */
  readonly activity: "active" | "idle" | "done";
  /** How many subagents have files of their own; `traceChildren` lists them. */
  readonly subagents: number;
  readonly isArchived: boolean;
}

const IDLE_MS = 30_000;
const DONE_MS = 300_000;
const URGENCY: Readonly<Record<State, number>> = {
  "needs-input": 0,
  "waiting-for-user": 1,
  failed: 1,
  interrupted: 1,
  "tool-running": 2,
  "awaiting-assistant": 2,
  unknown: 3,
};

/**
 * Every recent or running session of every harness, found from its files. It needs no entwurf, and joins garden ids
 * in where there are any.
 * @public
 */
export function mapSessions(options: MapOptions = {}): ResultAsync<Listing<MapRow>, CallFailure> {
  return call(options, async (scope): Promise<Result<Listing<MapRow>, CallFailure>> => {
    const harnesses = harnessesOf(options);
    const named = [...(options.backends ?? []), ...(options.roots ?? []).map(({ backend }) => backend)];
    const stranger = named.find((name) => !harnesses.some(({ backend }) => backend === name));
    if (stranger !== undefined) {
      const known = harnesses.map(({ backend }) => backend).join(", ");
      return err({ reason: "invalid-options", message: `unknown backend "${stranger}"; choose from ${known}` });
    }
    const census = await Census.take(scope);
    const reader = new SessionReader(scope, options, await probeSockets(census.citizens, true, scope));
    const chosen = harnesses.filter(({ backend }) => options.backends?.includes(backend) ?? true);
    const nowMs = scope.system.now();
    const filter = filterOf(options, nowMs);
    const found = await discover(chosen, scope, options);
    const { sessions, omitted } = await new Survey(reader, census, chosen, filter).run(found);
    const rows = await toMapRows(sessions, found, Math.min(filter.earliestMs, oldestStart(sessions)), scope, options);
    if (options.order === "attention")
      rows.sort((a, b) => URGENCY[a.state] - URGENCY[b.state] || +isLive(b) - +isLive(a));
    const searched = [...new Set(chosen.flatMap((harness) => homesOf(harness, scope, options)))];
    return ok({ rows, omitted, defects: census.defects, diagnostics: scope.diagnostics, searched });
  });
}

function filterOf(
  { project, all, backends, states, sinceSeconds = 3600, limit = Number.POSITIVE_INFINITY }: MapOptions,
  nowMs: number,
): Filter {
  const inProject = projectFilter(project);
  return {
    earliestMs: nowMs - sinceSeconds * 1000,
    limit,
    wantsHeader: (backend, cwd) => inProject(cwd) && (backends?.includes(backend) ?? true),
    wantsSession({ row }) {
      if (states) return states.includes(row.state);
      const isSettled = (row.state === "waiting-for-user" && row.backgroundAgents === 0) || row.state === "unknown";
      return all === true || !isSettled || isLive(row) || activityOf(row, nowMs) !== "done";
    },
    isSurelyWanted: ({ stat }) => !project && !states && (all === true || nowMs - stat.modifiedMs < DONE_MS),
  };
}

function activityOf({ modifiedAt }: Row, nowMs: number): MapRow["activity"] {
  if (modifiedAt === null) return "idle";
  const quietMs = nowMs - Date.parse(modifiedAt);
  return quietMs < IDLE_MS ? "active" : quietMs < DONE_MS ? "idle" : "done";
}

// No subagent was written before its parent started.
function oldestStart(sessions: readonly Session[]): number {
  return sessions.reduce(
    (oldest, { read }) => Math.min(oldest, Date.parse(read?.header.startedAt ?? "") || oldest),
    Number.POSITIVE_INFINITY,
  );
}

async function toMapRows(
  sessions: readonly Session[],
  found: readonly Found[],
  earliestMs: number,
  scope: CallScope,
  options: MapOptions,
): Promise<MapRow[]> {
  const subagents = new Subagents(scope, options, earliestMs, found);
  const rows: MapRow[] = [];
  for (const { row, read } of sessions) {
    if (scope.isPauseDue()) await scope.pause();
    const children = read ? await subagents.of(read) : [];
    rows.push({
      ...row,
      activity: activityOf(row, scope.system.now()),
      subagents: children.length,
      isArchived: read?.header.isArchived ?? false,
    });
  }
  return rows;
}
