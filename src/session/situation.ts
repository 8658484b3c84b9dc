import { err, ok, type Result, type ResultAsync } from "neverthrow";
import { certify, type StoreFailure } from "../store/certify";
import type { Citizen } from "../store/record-schema";
import { type CallFailure, call } from "../system/call";
import type { CallScope } from "../system/scope";
import { statRecorded } from "../transcript/gate";
import { type Listing, type ListOptions, projectFilter } from "./listing";
import { SessionReader } from "./reader";
import type { Row } from "./row";
import { probeSockets } from "./sockets";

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
  return call(options, async (scope): Promise<Result<Listing, StoreFailure>> => {
    const certified = await certify(scope);
    if (certified.isErr()) return err(certified.error);
    const { citizens, defects, store } = certified.value;
    const reader = new SessionReader(scope, options, await probeSockets(citizens, true, scope));
    const candidates = await recentOrLive(citizens, reader);

    let places = (options.limit ?? 24) - candidates.filter(({ isLive }) => isLive).length;
    const rows: Row[] = [];
    for (const { citizen, isLive } of candidates) {
      if (!isLive && places-- < 1) continue;
      if (scope.isPauseDue()) await scope.pause();
      rows.push((await reader.ofCitizen(citizen)).row);
    }
    return ok({
      rows,
      omitted: candidates.length - rows.length,
      defects,
      diagnostics: scope.diagnostics,
      searched: [store],
    });
  });
}

async function recentOrLive(citizens: readonly Citizen[], reader: SessionReader): Promise<Candidate[]> {
  const { scope } = reader;
  const { project, all, sinceSeconds = 86_400 }: ListOptions = reader.options;
  const inProject = projectFilter(project);
  const earliestMs = all ? Number.NEGATIVE_INFINITY : scope.system.now() - sinceSeconds * 1000;
  const candidates: Candidate[] = [];
  for (const citizen of citizens) {
    if (scope.isPauseDue()) await scope.pause();
    if (!inProject(citizen.cwd)) continue;
    const isLive = reader.isLive(citizen);
    const writtenMs = lastWritten(citizen, scope);
    if (isLive || writtenMs >= earliestMs) candidates.push({ citizen, writtenMs, isLive });
  }
  return candidates.sort((a, b) => b.writtenMs - a.writtenMs);
}

// The store never parses its timestamps, so one that is no date sorts as the oldest.
function lastWritten(citizen: Citizen, scope: CallScope): number {
  return statRecorded(citizen, scope)?.modifiedMs ?? (Date.parse(citizen.recordUpdatedAt) || 0);
}
