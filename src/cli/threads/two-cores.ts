import { availableParallelism } from "node:os";
import type { Job, Source } from "../../catalog/runner";
import type { CallScope } from "../../system/scope";
import type { Helper } from "./helper";

/** Below this, a job is over before a second thread has loaded its code. */
const WORTH_A_THREAD_BYTES = 256 * 2 ** 20;
/** A search for a common word reaches its limit within this, and would only pay for the thread. */
const HEAD_START_BYTES = 24 * 2 ** 20;

/** A `Runner` that shares a long job with a second thread. Each takes the next session that neither has. */
export async function onTwoCores<Settings, Outcome>(
  job: Job<Settings, Outcome>,
  settings: Settings,
  sources: readonly Source[],
  scope: CallScope,
  visit: (outcome: Outcome, index: number) => unknown,
): Promise<unknown> {
  const bytes = sources.reduce((sum, { stat }) => sum + stat.size, 0);
  const wantsHelp = bytes >= WORTH_A_THREAD_BYTES && availableParallelism() > 1;
  const work = job.start(settings, scope);
  let helper = null as Helper<Outcome> | null;
  let startedBytes = 0;
  try {
    return await scope.each(sources.entries(), async ([index, source]) => {
      if (wantsHelp && !helper && startedBytes > HEAD_START_BYTES) {
        helper = new (await import("./helper")).Helper(job.name, settings, sources, index, scope);
      }
      startedBytes += source.stat.size;
      while (helper && !helper.has(index) && !helper.hasFailed) {
        const claimed = helper.claim();
        const next = sources[claimed];
        if (next) helper.outcomes.set(claimed, await work(next));
        else await new Promise((resolve) => setTimeout(resolve, 1));
      }
      // What a thread that failed had claimed is done here too.
      const outcome = helper?.outcomes.has(index) ? (helper.outcomes.get(index) as Outcome) : await work(source);
      helper?.outcomes.delete(index);
      return visit(outcome, index);
    });
  } finally {
    helper?.stop();
  }
}
