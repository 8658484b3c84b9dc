import { err, ok, type Result, type ResultAsync } from "neverthrow";
import type { Catalog } from "../catalog/catalog";
import { projectFilter } from "../catalog/project";
import { isFromFuture, writtenMs } from "../catalog/written";
import { certify, type StoreFailure } from "../entwurf/certify";
import { statRecorded } from "../entwurf/gate";
import type { Citizen } from "../entwurf/record-schema";
import { probeSockets } from "../entwurf/sockets";
import { type CallFailure, call } from "./call";
import { type Listing, type ListOptions, withinLimit } from "./rows/listing";
import type { Row } from "./rows/row";
import { RowMaker } from "./rows/row-maker";
import { Running } from "./rows/running";

interface Candidate {
  readonly citizen: Citizen;
  readonly writtenMs: number;
  readonly isLive: boolean;
}

/**
 * entwurf's citizens: who exists, who is alive, what each is doing and which verb is open. It certifies the store,
 * chooses rows by time, and reads the transcripts of those rows only.
 * @public
 */
export function buildSituation(options: ListOptions = {}): ResultAsync<Listing, StoreFailure | CallFailure> {
  return call({ options }, async (catalog): Promise<Result<Listing, StoreFailure>> => {
    const { scope } = catalog;
    const certified = await certify(scope);
    if (certified.isErr()) return err(certified.error);
    const { citizens, defects, store } = certified.value;
    const sockets = await probeSockets(citizens, true, scope);
    const running = await Running.find(catalog, [...new Set(citizens.map(({ backend }) => backend))], sockets);
    const candidates = await recentOrLive(citizens, running, catalog, options);
    const chosen = withinLimit(candidates, options.limit ?? 24, ({ isLive }) => isLive);

    const maker = new RowMaker(catalog, null, options, sockets);
    const rows: Row[] = [];
    await scope.each(chosen, async ({ citizen }) => {
      const described = await maker.describe({ kind: "citizen", citizen });
      if (described.isOk()) rows.push(described.value.row);
    });
    const omitted = candidates.length - chosen.length;
    return ok({ rows, omitted, defects, diagnostics: scope.diagnostics, searched: [store] });
  });
}

async function recentOrLive(
  citizens: readonly Citizen[],
  running: Running,
  catalog: Catalog,
  { project, all, sinceSeconds = 86_400 }: ListOptions,
): Promise<Candidate[]> {
  const { system } = catalog.scope;
  const inProject = projectFilter(project, system);
  const earliestMs = all ? Number.NEGATIVE_INFINITY : system.now() - sinceSeconds * 1000;
  const candidates: Candidate[] = [];
  const consider = (citizen: Citizen, writtenMs: number): void => {
    const isLive = running.holds(citizen);
    if (isLive || writtenMs >= earliestMs) candidates.push({ citizen, writtenMs, isLive });
  };
  await catalog.scope.each(citizens, (citizen) => {
    if (!inProject(citizen.cwd)) return undefined;
    const written = lastWritten(citizen, catalog);
    return typeof written === "number" ? consider(citizen, written) : written.then((ms) => consider(citizen, ms));
  });
  return candidates.sort((a, b) => b.writtenMs - a.writtenMs);
}

function lastWritten(citizen: Citizen, catalog: Catalog): number | Promise<number> {
  const { scope } = catalog;
  const stat = statRecorded(citizen, scope);
  // The store never parses its timestamps, so one that is no date sorts as the oldest.
  if (!stat) return Date.parse(citizen.recordUpdatedAt) || 0;
  if (!isFromFuture(stat, scope)) return stat.modifiedMs;
  const address = { path: citizen.transcriptPath ?? "" };
  return catalog.harness(citizen.backend).then((harness) => writtenMs(harness?.reader, address, stat, scope));
}
