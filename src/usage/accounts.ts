import type { Catalog } from "../catalog/catalog";
import { wholeHistory } from "../catalog/history";
import { factsOf } from "../format/open";
import type { SessionRef } from "../format/reader";
import type { Spending } from "./job";
import type { Account } from "./ledger";

/** Finds the session that pays for a subagent's requests, or for those that a fork copied. */
export class Accounts {
  /** Its own, because the faults of sessions that are only looked up are no part of the answer. */
  private readonly catalog: Catalog;

  constructor(catalog: Catalog) {
    this.catalog = catalog.within(catalog.scope.aside());
  }

  /** The topmost session above this one, or itself. A parent that is gone keeps its id, and takes its child's folder. */
  async above(backend: string, facts: Spending["facts"]): Promise<Account> {
    // Sessions may name each other as their parent.
    const passed = new Set<string>();
    let top = facts;
    while (top.parent?.evidence === "subagent" && !passed.has(top.parent.id)) {
      passed.add(top.parent.id);
      top = await this.named(backend, top.parent.id, top.cwd);
    }
    return { backend, nativeId: top.nativeId, cwd: top.cwd };
  }

  /** What is known of the session with this id, which may be gone. */
  async named(backend: string, nativeId: string, likelyCwd: string | null): Promise<Spending["facts"]> {
    const { scope } = this.catalog;
    const byHint = await scope.once(`${backend} sessions by hint`, () => this.index(backend));
    // A path shows all of an id, its start or nothing.
    for (let length = nativeId.length; length >= 0; length--) {
      for (const ref of byHint.get(nativeId.slice(0, length)) ?? []) {
        const facts = await factsOf(ref, scope);
        if (facts?.nativeId === nativeId) return facts;
      }
    }
    return { nativeId, cwd: likelyCwd };
  }

  private async index(backend: string): Promise<Map<string, SessionRef[]>> {
    const byHint = new Map<string, SessionRef[]>();
    for (const { ref } of await wholeHistory(this.catalog, {}, [backend])) {
      const namesakes = byHint.get(ref.idHint ?? "") ?? [];
      byHint.set(ref.idHint ?? "", namesakes);
      namesakes.push(ref);
    }
    return byHint;
  }
}
