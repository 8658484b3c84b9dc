import type { Catalog } from "../catalog/catalog";
import type { CallScope } from "../system/scope";
import { Accounts } from "./accounts";
import type { Spending } from "./job";
import type { Account, Ledger } from "./ledger";
import { eachRequest, type ListedRequest } from "./request-list";

/** Which sessions count. */
export interface Choice {
  readonly wants: (account: Account) => boolean;
  /** Whether the answer depends on a session's id or folder, so that a subagent's parent must be looked up. */
  readonly tellsSessionsApart: boolean;
  /** Where one session alone is summed: its account, on which all counts but what it copied. */
  readonly only?: Account | undefined;
}

/** A request that a fork copied, and whose original has not been met. */
interface Copy {
  readonly request: ListedRequest;
  readonly originId: string;
  readonly fork: Account;
}

/** Enters each session's requests in a ledger, on the session that made them. */
export class Counter {
  /** The backends that have sessions here, and record no tokens. */
  readonly uncounted = new Set<string>();
  private readonly copies: Copy[] = [];
  private readonly accounts: Accounts;
  private readonly scope: CallScope;

  constructor(
    catalog: Catalog,
    private readonly ledger: Ledger,
    private readonly choice: Choice,
  ) {
    this.accounts = new Accounts(catalog);
    this.scope = catalog.scope;
  }

  async take({ backend, facts, requests }: Spending): Promise<void> {
    const { only, tellsSessionsApart, wants } = this.choice;
    const { nativeId, cwd } = facts;
    const account =
      only ?? (tellsSessionsApart ? await this.accounts.above(backend, facts) : { backend, nativeId, cwd });
    if (!wants(account)) return;
    if (requests === null) return void this.uncounted.add(backend);
    eachRequest(requests, (request) => {
      const originId = request.copiedFrom ?? nativeId;
      if (originId === nativeId) this.ledger.add(request, account);
      else if (!only && !this.ledger.has(request)) this.copies.push({ request, originId, fork: account });
    });
  }

  /** Adds the copies whose original is gone. */
  async finish(): Promise<void> {
    await this.scope.each(this.copies, async ({ request, originId, fork }) => {
      if (this.ledger.has(request)) return;
      const account = await this.scope.once(`the account of ${fork.backend} ${originId}`, async () =>
        this.accounts.above(fork.backend, await this.accounts.named(fork.backend, originId, fork.cwd)),
      );
      if (this.choice.wants(account)) this.ledger.add(request, account);
    });
  }
}
