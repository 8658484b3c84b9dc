import type { ModelRequest, Tokens } from "../format/usage";

/**
 * What some requests used, and cost.
 * @public
 */
export interface UsageTotals extends Tokens {
  readonly requests: number;
  /** An estimate: the harness's own figure where it records one, else the list price. */
  readonly costUsd: number;
  /** How many of the requests have neither, and so are not in `costUsd`. */
  readonly unpriced: number;
}

/**
 * The totals of one day, session, project, model or backend.
 * @public
 */
export interface UsageGroup extends UsageTotals {
  /** `null` for a project or a model that was not recorded. */
  readonly key: string | null;
}

/**
 * What a price can depend on.
 * @public
 */
export interface PricedRequest extends Omit<ModelRequest, "id" | "costUsd" | "copiedFrom"> {
  readonly atMs: number;
}

/**
 * Gives a request's price in dollars, or `null` if it is not known.
 * @public
 */
export type Price = (request: PricedRequest) => number | null;

/** Totals that grow. */
export class Sum implements UsageTotals {
  requests = 0;
  input = 0;
  output = 0;
  cacheRead = 0;
  cacheWrite = 0;
  costUsd = 0;
  unpriced = 0;

  add({ count = 1, input, output, cacheRead, cacheWrite }: PricedRequest, costUsd: number | null): void {
    this.requests += count;
    this.input += input;
    this.output += output;
    this.cacheRead += cacheRead;
    this.cacheWrite += cacheWrite;
    if (costUsd === null) this.unpriced += count;
    else this.costUsd += costUsd;
  }

  /** As plain data. Rounding to a billionth of a dollar drops what adding fractions leaves behind. */
  get totals(): UsageTotals {
    return { ...this, costUsd: Math.round(this.costUsd * 1e9) / 1e9 };
  }
}
