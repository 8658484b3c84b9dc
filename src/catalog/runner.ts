import type { SessionRef } from "../format/reader";
import type { CallScope } from "../system/scope";

/** A session to be read. */
export type Source = Pick<SessionRef, "reader" | "path" | "key" | "stat">;

/** What is done to each of many sessions alone. Its settings and outcomes are plain data, so any thread can do it. */
export interface Job<Settings, Outcome> {
  readonly name: "search" | "usage";
  start(settings: Settings, scope: CallScope): (source: Source) => Promise<Outcome>;
}

/** Does a job for each source, and visits the outcomes in the sources' order until `visit` gives `STOP`. */
export type Runner = <Settings, Outcome>(
  job: Job<Settings, Outcome>,
  settings: Settings,
  sources: readonly Source[],
  scope: CallScope,
  visit: (outcome: Outcome, index: number) => unknown,
) => Promise<unknown>;

/** The library's runner, which keeps to the caller's thread. */
export const inTurn: Runner = (job, settings, sources, scope, visit) => {
  const work = job.start(settings, scope);
  return scope.each(sources.entries(), async ([index, source]) => visit(await work(source), index));
};
