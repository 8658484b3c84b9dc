import { availableParallelism } from "node:os";
import { inTurn, type Runner } from "../../catalog/runner";

/** Below this, a job is over before a second thread has loaded its code. */
const WORTH_A_THREAD_BYTES = 256 * 2 ** 20;

/** Shares a long job with a second thread. Each takes the next session that neither has, so the answer is the same. */
export const onTwoCores: Runner = async (job, settings, sources, scope, visit) => {
  const bytes = sources.reduce((sum, { stat }) => sum + stat.size, 0);
  if (bytes < WORTH_A_THREAD_BYTES || availableParallelism() < 2) return inTurn(job, settings, sources, scope, visit);
  const work = job.start(settings, scope);
  const helper = new (await import("./helper")).Helper<Awaited<ReturnType<typeof work>>>(
    job.name,
    settings,
    sources,
    scope,
  );
  try {
    return await scope.each(sources.entries(), async ([index, source]) => {
      while (!helper.has(index) && !helper.hasFailed) {
        const claimed = helper.claim();
        const next = sources[claimed];
        if (next) helper.outcomes.set(claimed, await work(next));
        else await new Promise((resolve) => setTimeout(resolve, 1));
      }
      const outcome = helper.outcomes.has(index) ? helper.outcomes.get(index) : await work(source);
      helper.outcomes.delete(index);
      return visit(outcome as Awaited<ReturnType<typeof work>>, index);
    });
  } finally {
    helper.stop();
  }
};
