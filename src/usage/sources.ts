import { err, ok, type Result } from "neverthrow";
import type { Catalog } from "../catalog/catalog";
import { descendants, wholeHistory } from "../catalog/history";
import type { Source } from "../catalog/runner";
import { type SelectorFailure, select } from "../catalog/selector";
import { withTarget } from "../catalog/target";
import type { IdentityReason } from "../entwurf/gate";
import { Roster } from "../entwurf/roster";
import type { Failure } from "../failure";
import { asFailure, factsOf, nameOf } from "../format/open";
import type { Identified, SessionRef } from "../format/reader";
import type { Account } from "./ledger";

/** What to read. Of two copies of a request the first counts, so origins come before forks and subagents. */
export interface Sources {
  readonly refs: readonly Source[];
  /** The one session that was asked for. */
  readonly only?: Account;
}

/** All that was written since a time, and so all that can hold a request made since. */
export async function sourcesOfAll(
  catalog: Catalog,
  earliestMs: number,
  backends: readonly string[] | undefined,
): Promise<Result<Sources, never>> {
  const history = await wholeHistory(catalog, { earliestMs, withSucceeded: true }, backends);
  const oldestFirst = history.map(({ ref }) => ref).reverse();
  return ok({ refs: oldestFirst.sort((a, b) => Number(a.mayBeSubagent) - Number(b.mayBeSubagent)) });
}

/** The session that a selector names, its subagents, and the files that each of them has left behind. */
export async function sourcesOfOne(
  catalog: Catalog,
  selector: string,
): Promise<Result<Sources, SelectorFailure | Failure<IdentityReason>>> {
  const { scope } = catalog;
  const target = await select(selector, catalog, await Roster.read(scope));
  if (target.isErr()) return err(target.error);
  const opened = await withTarget(target.value, catalog, (session): Identified => session);
  if (opened.isErr()) return err(asFailure(opened.error));
  const session = opened.value;

  const refs = new Map<string, Source>();
  await scope.each([session, ...(await descendants(session, catalog))], async (current) => {
    const facts = "facts" in current ? current.facts : await factsOf(current, scope);
    const files = facts && current.reader.spansFiles ? await filesOf(current, facts.nativeId, catalog) : [];
    for (const ref of [current, ...files]) refs.set(nameOf(ref), ref);
  });
  const { nativeId, cwd, writtenBy } = session.facts;
  return ok({ refs: [...refs.values()], only: { backend: writtenBy ?? session.reader.backend, nativeId, cwd } });
}

async function filesOf({ reader }: Source, nativeId: string, catalog: Catalog): Promise<SessionRef[]> {
  const query = { idPrefix: nativeId.toLowerCase(), withSucceeded: true };
  const files: SessionRef[] = [];
  await catalog.scope.each(await catalog.sessions(query, [reader.backend]), async ({ ref }) => {
    if ((await factsOf(ref, catalog.scope))?.nativeId === nativeId) files.push(ref);
  });
  return files;
}
