import { factsOf, nameOf } from "../format/open";
import type { Identified, Query, SessionRef } from "../format/reader";
import type { Catalog, Dated } from "./catalog";

/**
 * How far a long call has come, in sessions.
 * @public
 */
export interface Progress {
  readonly done: number;
  readonly total: number;
}

/**
 * What the calls over the whole history take.
 * @public
 */
export interface HistoryOptions {
  /** Only sessions whose cwd contains this, in any letter case. `.` is the current folder and those under it. */
  readonly project?: string | undefined;
  readonly backends?: readonly string[] | undefined;
  /** Called after each session. A search that reaches its limit ends early. */
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}

/** Every session and every subagent, newest first, and each once. */
export async function wholeHistory(
  catalog: Catalog,
  query: Pick<Query, "earliestMs" | "withSucceeded">,
  backends: readonly string[] | undefined,
): Promise<Dated[]> {
  const { scope } = catalog;
  const { earliestMs = Number.NEGATIVE_INFINITY } = query;
  const sessions = await catalog.sessions({ ...query, withSubagents: true }, backends);
  const hiding = (await catalog.present(backends)).filter(({ reader }) => reader.children && !reader.listsSubagents);
  // A subagent may have been written long after its parent, so the parents of all time are asked.
  const parents = await catalog.sessions(
    {},
    hiding.map(({ backend }) => backend),
  );
  const subagents: SessionRef[] = [];
  await scope.each(parents, async ({ ref }) => {
    const facts = await factsOf(ref, scope);
    if (facts) for (const each of await descendants({ ...ref, facts }, catalog)) subagents.push(each);
  });
  const listed = new Set(subagents.length > 0 ? sessions.map(({ ref }) => nameOf(ref)) : []);
  for (const ref of subagents) {
    if (!listed.has(nameOf(ref))) sessions.push({ ref, writtenMs: ref.stat.modifiedMs });
    listed.add(nameOf(ref));
  }
  return sessions.filter(({ writtenMs }) => writtenMs >= earliestMs).sort((a, b) => b.writtenMs - a.writtenMs);
}

/** A session's subagents, and theirs. */
export async function descendants(ancestor: Identified, catalog: Catalog): Promise<SessionRef[]> {
  const { scope } = catalog;
  const found = new Map<string, SessionRef>();
  const addChildrenOf = async (parent: Identified): Promise<void> => {
    for (const child of await catalog.children(parent)) {
      if (nameOf(child) !== nameOf(ancestor)) found.set(nameOf(child), child);
    }
  };
  await addChildrenOf(ancestor);
  // The loop also visits what it adds.
  await scope.each(found.values(), async (ref) => {
    const facts = await factsOf(ref, scope);
    if (facts) await addChildrenOf({ ...ref, facts });
  });
  return [...found.values()];
}
