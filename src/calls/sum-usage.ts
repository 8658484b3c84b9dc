import { err, ok, type Result, type ResultAsync } from "neverthrow";
import type { HistoryOptions } from "../catalog/history";
import { projectFilter } from "../catalog/project";
import { inTurn, type Runner } from "../catalog/runner";
import type { SelectorFailure } from "../catalog/selector";
import type { IdentityReason } from "../entwurf/gate";
import type { Failure } from "../failure";
import type { HarnessOptions } from "../harness/table";
import { toIso } from "../source/json";
import type { Diagnostic } from "../system/scope";
import type { Grouping } from "../usage/groupings";
import type { Price, UsageGroup, UsageTotals } from "../usage/totals";
import { type CallFailure, type CallOptions, call } from "./call";

/**
 * The options of `sumUsage`.
 * @public
 */
export interface UsageOptions extends CallOptions, HarnessOptions, HistoryOptions {
  /** Default: `day`. */
  readonly by?: Grouping | undefined;
  /** A selector: only this session, with its subagents and without what it copied as a fork. */
  readonly session?: string | undefined;
  /** Only requests of the last so many seconds. Default: seven days; for one `session`, all time. */
  readonly sinceSeconds?: number | undefined;
  /** Ignore `sinceSeconds`. */
  readonly all?: boolean | undefined;
  /** Where a day starts and ends, such as `Asia/Seoul`. Default: the local zone. */
  readonly timeZone?: string | undefined;
  /** Takes the place of the list prices, which are then not loaded. A harness's own figure still comes first. */
  readonly price?: Price | undefined;
}

/**
 * Tokens and cost.
 * @public
 */
export interface Usage {
  /** Days oldest first; anything else dearest first. */
  readonly groups: readonly UsageGroup[];
  readonly total: UsageTotals;
  /** Where the window starts; `null` for all time. */
  readonly since: string | null;
  /** The backends that have sessions in the window and record no tokens. They are in no total. */
  readonly uncounted: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
}

/**
 * Why nothing was summed. All but the reasons of `CallFailure` are about the `session` option.
 * @public
 */
export type UsageFailure = SelectorFailure | Failure<IdentityReason> | CallFailure;

/**
 * Sums the tokens and the cost of requests to models. Each request counts once, however many lines, forks or copies
 * repeat it. Turns that were taken back and compactions count, and subagents count on their parent.
 * @public
 */
export function sumUsage(options: UsageOptions = {}): ResultAsync<Usage, UsageFailure> {
  return sumUsageWith(inTurn, options);
}

/** `sumUsage`, for the command, which may use a second thread. */
export function sumUsageWith(run: Runner, options: UsageOptions): ResultAsync<Usage, UsageFailure> {
  return call({ options }, async (catalog): Promise<Result<Usage, UsageFailure>> => {
    const { scope } = catalog;
    const { by = "day", session, project, backends, timeZone, onProgress } = options;
    const { Counter, Ledger, sourcesOfAll, sourcesOfOne, usageJob } = await import("../usage");
    const earliestMs = windowStart(options, scope.system.now());
    const sources = await (session === undefined
      ? sourcesOfAll(catalog, earliestMs, backends)
      : sourcesOfOne(catalog, session));
    if (sources.isErr()) return err(sources.error);
    const { refs, only } = sources.value;

    const price = options.price ?? (await import("../usage/list-price")).listPrices();
    const ledger = new Ledger({ by, timeZone, price });
    const inProject = projectFilter(project, scope.system);
    const counter = new Counter(catalog, ledger, {
      wants: ({ backend, cwd }) => inProject(cwd) && (backends?.includes(backend) ?? true),
      tellsSessionsApart: by === "session" || by === "project" || Boolean(project),
      only,
    });
    await run(usageJob, { earliestMs, project }, refs, scope, async (spending, index) => {
      if (spending) await counter.take(spending);
      onProgress?.({ done: index + 1, total: refs.length });
    });
    await counter.finish();

    const { groups, total } = ledger;
    const uncounted = [...counter.uncounted].sort();
    return ok({ groups, total, since: toIso(earliestMs), uncounted, diagnostics: scope.diagnostics });
  });
}

const WEEK_SECONDS = 7 * 86_400;

function windowStart({ all, session, sinceSeconds }: UsageOptions, nowMs: number): number {
  const seconds = sinceSeconds ?? (session === undefined ? WEEK_SECONDS : Number.POSITIVE_INFINITY);
  return all ? Number.NEGATIVE_INFINITY : nowMs - seconds * 1000;
}
