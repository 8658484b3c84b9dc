import { ok, type Result, type ResultAsync } from "neverthrow";
import type { Catalog, Dated } from "../catalog/catalog";
import type { Target } from "../catalog/selector";
import { withTarget } from "../catalog/target";
import { Roster } from "../entwurf/roster";
import { probeSockets } from "../entwurf/sockets";
import { factsOf } from "../format/open";
import type { Identified } from "../format/reader";
import { toMs } from "../source/json";
import type { Phase } from "../transcript/state";
import { type CallFailure, call } from "./call";
import { type Listing, withinLimit } from "./rows/listing";
import { MapFilter, type MapOptions } from "./rows/map-filter";
import { type Reading, readSession } from "./rows/reading";
import { isLive, type Row } from "./rows/row";
import { type Described, RowMaker } from "./rows/row-maker";
import { Running } from "./rows/running";

/**
 * A row of the map.
 * @public
 */
export interface MapRow extends Row {
  /** By the file's time: under 30 seconds, under 5 minutes, or longer. */
  readonly activity: "active" | "idle" | "done";
  /** How many subagents have sessions of their own; `traceChildren` lists them. */
  readonly subagents: number;
  readonly isArchived: boolean;
}

/** A row that the filter wants. One with no file yet has no time. */
interface Kept {
  readonly row: Row;
  readonly session: Identified | undefined;
  readonly writtenMs: number | null;
}

const URGENCY: Readonly<Record<Phase, number>> = { blocked: 0, finished: 1, stopped: 1, working: 2, unknown: 3 };
// Past the limit, a larger file is taken for a session unread. A smaller one may be empty, or no transcript.
const SURELY_A_SESSION_BYTES = 8192;

/**
 * Every recent or running session of every harness, found from its files. It needs no store, and joins garden ids in
 * where there are any.
 * @public
 */
export function mapSessions(options: MapOptions = {}): ResultAsync<Listing<MapRow>, CallFailure> {
  return call({ options }, async (catalog): Promise<Result<Listing<MapRow>, never>> => {
    const { scope } = catalog;
    const { backends = catalog.backends, limit = Number.POSITIVE_INFINITY } = options;
    const filter = new MapFilter(options, scope.system);
    const roster = await Roster.read(scope);
    const sockets = await probeSockets(roster.citizens, true, scope);
    const live = liveTargets(await Running.find(catalog, backends, sockets), roster);
    const alsoIds = [...live.keys()];
    const collector = new Collector(catalog, new RowMaker(catalog, roster, options, sockets), filter, options);
    const leftOut = (count: number): unknown => (collector.countedUnread += count);
    const cut = filter.wantsAll && Number.isSafeInteger(limit) ? { keep: limit, leftOut } : undefined;
    const sessions = await catalog.sessions({ earliestMs: filter.earliestMs, alsoIds, cut }, backends);

    await scope.each(sessions, (session) => {
      const { path, key } = session.ref;
      const mayBeCut = collector.kept.length >= limit && !alsoIds.some((id) => (key ?? path).includes(id));
      return mayBeCut ? collector.count(session) : collector.add(session);
    });
    await scope.each(live, ([nativeId, target]) => collector.addIfUnseen(nativeId, target));

    const shown = withinLimit(collector.kept.sort(newestFirst), limit, ({ row }) => isLive(row));
    const rows: MapRow[] = [];
    await scope.each(shown, async (kept) => rows.push(await toMapRow(kept, filter, catalog)));
    if (options.order === "attention") rows.sort(mostUrgentFirst);
    const omitted = collector.countedUnread + collector.kept.length - shown.length;
    const searched = catalog.searched(backends);
    return ok({ rows, omitted, defects: roster.defects, diagnostics: scope.diagnostics, searched });
  });
}

/** By native id. A live session may have no transcript yet, or one outside every home. */
function liveTargets(running: Running, roster: Roster): Map<string, Target> {
  const targets = new Map<string, Target>();
  for (const [backend, sessions] of running.processes) {
    for (const open of sessions.values()) {
      targets.set(open.nativeId, open.path ? { kind: "path", path: open.path } : { kind: "process", backend, open });
    }
  }
  for (const citizen of roster.citizens) {
    if (running.holds(citizen)) targets.set(citizen.nativeSessionId, { kind: "citizen", citizen });
  }
  return targets;
}

/** Turns sessions into rows, reading no more of each than the filter makes necessary. */
class Collector {
  readonly kept: Kept[] = [];
  countedUnread = 0;
  private readonly seenIds = new Set<string>();

  constructor(
    private readonly catalog: Catalog,
    private readonly maker: RowMaker,
    private readonly filter: MapFilter,
    private readonly options: MapOptions,
  ) {}

  async add({ ref, writtenMs }: Dated): Promise<void> {
    const { maskSecrets } = this.options;
    const target: Target = { kind: "session", ref };
    const read = await withTarget(target, this.catalog, async (session) => {
      this.seenIds.add(session.facts.nativeId);
      return this.filter.wantsFacts(session.facts)
        ? readSession(session, await session.body(), { maskSecrets }, this.catalog.scope)
        : null;
    });
    if (read.isOk() && read.value === null) return;
    const described = await this.maker.describeRead(
      target,
      read.map((reading) => reading as Reading),
    );
    if (described.isOk()) this.keepIfWanted(described.value, writtenMs);
  }

  /** For a session that the limit will cut if it is a row at all. */
  count(session: Dated): Promise<void> | void {
    const { ref } = session;
    const isSurelyASession = ref.hasContent ?? (ref.isPacked || ref.stat.size > SURELY_A_SESSION_BYTES);
    if (!isSurelyASession || !this.filter.wantsUnread(session) || session.writtenMs < this.filter.earliestMs)
      return this.add(session);
    if (!ref.mayBeSubagent || ref.isPacked) return void this.countedUnread++;
    return factsOf(ref, this.catalog.scope).then((facts) => {
      if (facts && this.filter.wantsFacts(facts)) this.countedUnread++;
    });
  }

  async addIfUnseen(nativeId: string, target: Target): Promise<void> {
    if (this.seenIds.has(nativeId)) return;
    const described = await this.maker.describe(target);
    if (described.isErr()) return;
    const { row, reading } = described.value;
    if (!reading || this.filter.wantsFacts(reading.session.facts))
      this.keepIfWanted(described.value, toMs(row.modifiedAt));
  }

  private keepIfWanted(described: Described, writtenMs: number | null): void {
    const { row, reading } = described;
    this.seenIds.add(row.nativeId);
    if (this.filter.wants(described, writtenMs)) this.kept.push({ row, session: reading?.session, writtenMs });
  }
}

export async function toMapRow(
  { row, session, writtenMs }: Kept,
  filter: MapFilter,
  catalog: Catalog,
): Promise<MapRow> {
  const subagents = session ? (await catalog.children(session)).length : 0;
  return { ...row, activity: filter.activity(writtenMs), subagents, isArchived: session?.facts.isArchived ?? false };
}

// A running session with no file yet is the newest of all.
function newestFirst(a: Kept, b: Kept): number {
  return (b.writtenMs ?? Number.MAX_SAFE_INTEGER) - (a.writtenMs ?? Number.MAX_SAFE_INTEGER);
}

function mostUrgentFirst(a: Row, b: Row): number {
  return URGENCY[a.phase] - URGENCY[b.phase] || Number(isLive(b)) - Number(isLive(a));
}
