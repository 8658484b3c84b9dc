import { availableParallelism } from "node:os";
import { inTurn, type Job, type Source } from "../../catalog/runner";
import type { CallScope } from "../../system/scope";

/** Below this, a job is over before a second thread has loaded its code. */
const WORTH_A_THREAD_BYTES = 256 * 2 ** 20;

/** A `Runner` that shares a long job with a second thread. Each takes the next session that neither has. */
export async function onTwoCores<Settings, Outcome>(
  job: Job<Settings, Outcome>,
  settings: Settings,
  sources: readonly Source[],
  scope: CallScope,
  visit: (outcome: Outcome, index: number) => unknown,
): Promise<unknown> {
  const bytes = sources.reduce((sum, { stat }) => sum + stat.size, 0);
  if (bytes < WORTH_A_THREAD_BYTES || availableParallelism() < 2) return inTurn(job, settings, sources, scope, visit);
  const { Helper } = await import("./helper");
  const helper = new Helper<Outcome>(job.name, settings, sources, scope);
  const { outcomes } = helper;
  try {
    const work = job.start(settings, scope);
    return await scope.each(sources.entries(), async ([index, source]) => {
      while (!helper.has(index) && !helper.hasFailed) {
        const claimed = helper.claim();
        const next = sources[claimed];
        if (next) outcomes.set(claimed, await work(next));
        else await new Promise((resolve) => setTimeout(resolve, 1));
      }
      // What a thread that failed had claimed is done here.
      const outcome = outcomes.has(index) ? (outcomes.get(index) as Outcome) : await work(source);
      outcomes.delete(index);
      return visit(outcome, index);
    });
  } finally {
    helper.stop();
  }
}
