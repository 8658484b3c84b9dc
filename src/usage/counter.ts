import type { Catalog } from "../catalog/catalog";
import { withSession } from "../format/open";
import type { Session, SessionRef } from "../format/reader";
import type { ModelRequest, Tally } from "../format/usage";
import { type Entry, MALFORMED, OVERSIZED } from "../source/json";
import type { Line } from "../source/log";
import { MAX_LINE_BYTES, TooLarge } from "../system/limits";
import type { CallScope } from "../system/scope";
import { Accounts } from "./accounts";
import type { Account, Ledger } from "./ledger";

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
  readonly request: ModelRequest;
  readonly atMs: number;
  readonly originId: string;
  readonly fork: Account;
}

/** Reads sessions' requests into a ledger. */
export class Counter {
  /** The backends that have sessions here, and record no tokens. */
  readonly uncounted = new Set<string>();
  private readonly copies = new Map<unknown, Copy>();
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

  /** A session that cannot be read costs only its own requests. */
  async count(ref: Pick<SessionRef, "reader" | "path" | "key">): Promise<void> {
    await withSession([ref.reader], ref, this.scope, (session) => this.countOpen(session));
    if (this.ledger.priceFault) throw this.ledger.priceFault.thrown;
  }

  /** Adds the copies whose original is gone, on the session that made them. */
  async finish(): Promise<void> {
    await this.scope.each(this.copies.values(), async ({ request, atMs, originId, fork }) => {
      if (!this.ledger.wants(request, atMs)) return;
      const account = await this.scope.once(`the account of ${fork.backend} ${originId}`, async () =>
        this.accounts.above(fork.backend, await this.accounts.named(fork.backend, originId, fork.cwd)),
      );
      if (this.choice.wants(account)) this.ledger.add(request, atMs, account);
    });
    if (this.ledger.priceFault) throw this.ledger.priceFault.thrown;
  }

  private async countOpen(session: Session): Promise<void> {
    const { reader, facts } = session;
    const { only, tellsSessionsApart, wants } = this.choice;
    const backend = facts.writtenBy ?? reader.backend;
    const own: Account = { backend, nativeId: facts.nativeId, cwd: facts.cwd };
    const account = only ?? (tellsSessionsApart ? await this.accounts.above(backend, facts) : own);
    if (!wants(account)) return;
    if (!reader.usage) return void this.uncounted.add(backend);
    const usage = await this.scope.once(`${reader.backend} usage`, reader.usage);
    const tally: Tally = {
      count: (request) => this.take(request, session, account),
      read: (line) => this.read(line, session.path),
    };
    await usage.countUsage(session, tally, this.scope);
  }

  private take(request: ModelRequest, { facts, stat }: Session, account: Account): boolean {
    if (!(request.input + request.output + request.cacheRead + request.cacheWrite > 0)) return false;
    const atMs = request.atMs ?? stat.modifiedMs;
    const originId = request.copiedFrom;
    if (!originId || originId === facts.nativeId || originId === account.nativeId)
      this.ledger.add(request, atMs, account);
    else if (!this.choice.only && this.ledger.wants(request, atMs) && !this.copies.has(request.id)) {
      this.copies.set(request.id ?? request, { request, atMs, originId, fork: account });
    }
    return true;
  }

  private read({ entry }: Line, path: string): Entry {
    if (entry === OVERSIZED) this.scope.reportThrown(path, new TooLarge("a line", MAX_LINE_BYTES));
    if (entry === MALFORMED) this.scope.report("malformed-line", path, "passed over a line that is not JSON");
    return entry;
  }
}
