import { wholeText } from "../text/preview";
import { calendar } from "./days";
import type { Grouping } from "./groupings";
import type { ListedRequest } from "./request-list";
import { SeenIds } from "./seen";
import { type Price, Sum, type UsageGroup, type UsageTotals } from "./totals";

/** The session that a request counts on. */
export interface Account {
  readonly backend: string;
  readonly nativeId: string;
  readonly cwd: string | null;
}

/** How requests are priced and grouped. */
export interface Rules {
  readonly by: Grouping;
  readonly timeZone: string | undefined;
  readonly price: Price;
}

/** Sums requests, each once. */
export class Ledger {
  private readonly seen = new SeenIds();
  private readonly sums = new Map<string | null, Sum>();
  private readonly sumOfAll = new Sum();
  private readonly dayOf: (atMs: number) => string;

  constructor(private readonly rules: Rules) {
    this.dayOf = calendar(rules.timeZone);
  }

  get total(): UsageTotals {
    return this.sumOfAll.totals;
  }

  /** Days oldest first; anything else dearest first. */
  get groups(): UsageGroup[] {
    const groups = [...this.sums].map(([key, sum]) => ({ key: key && wholeText(key, false), ...sum.totals }));
    groups.sort((a, b) => ((a.key ?? "") < (b.key ?? "") ? -1 : 1));
    return this.rules.by === "day" ? groups : groups.sort((a, b) => b.costUsd - a.costUsd || b.output - a.output);
  }

  has(request: ListedRequest): boolean {
    return this.seen.has(request);
  }

  add(request: ListedRequest, account: Account): void {
    if (!this.seen.add(request)) return;
    const key = this.keyOf(request, account);
    let sum = this.sums.get(key);
    if (!sum) {
      sum = new Sum();
      this.sums.set(key, sum);
    }
    const costUsd = this.costOf(request);
    sum.add(request, costUsd);
    this.sumOfAll.add(request, costUsd);
  }

  private keyOf(request: ListedRequest, account: Account): string | null {
    switch (this.rules.by) {
      case "day":
        return this.dayOf(request.atMs);
      case "session":
        return account.nativeId;
      case "project":
        return account.cwd;
      case "model":
        return request.model;
      case "backend":
        return account.backend;
    }
  }

  private costOf(request: ListedRequest): number | null {
    if (isDollars(request.costUsd) && request.costUsd > 0) return request.costUsd;
    const listed = this.rules.price(request);
    return isDollars(listed) ? listed : null;
  }
}

function isDollars(value: unknown): value is number {
  return typeof value === "number" && value >= 0 && value < Number.POSITIVE_INFINITY;
}
