import { type OpenSession, openSessions } from "../evidence/presence";
import { factsOf, nameOf } from "../format/open";
import type { SessionRef } from "../format/reader";
import type { Diagnostic } from "../system/scope";
import type { Catalog, Loaded } from "./catalog";

/** A session whose native id is known. */
export interface Named {
  readonly ref: SessionRef;
  readonly nativeId: string;
}

/** Looks for the start of a native id, in lower case: cheaply by name, or in every header. */
export class IdLookup {
  /** Its own, because it opens other sessions' files, whose faults matter only if it finds nothing. */
  private readonly catalog: Catalog;
  private everySession: Promise<Named[]> | undefined;

  constructor(private readonly outer: Catalog) {
    this.catalog = outer.within(outer.scope.aside());
  }

  get diagnostics(): Diagnostic[] {
    return this.catalog.scope.diagnostics;
  }

  async byName(idPrefix: string): Promise<Named[]> {
    const refs = (await this.catalog.sessions({ idPrefix })).map(({ ref }) => ref);
    return matching(await this.named(refs), idPrefix);
  }

  /** This finds misnamed files, and subagents that are stored under their parent. */
  async byHeader(idPrefix: string): Promise<Named[]> {
    this.everySession ??= this.readEveryHeader();
    return matching(await this.everySession, idPrefix);
  }

  /** This finds a running program that has written nothing yet. */
  async byProcess(idPrefix: string): Promise<{ harness: Loaded; open: OpenSession }[]> {
    const found: { harness: Loaded; open: OpenSession }[] = [];
    for (const harness of await this.outer.present()) {
      for (const open of matching(await openSessions(harness, this.outer.scope), idPrefix))
        found.push({ harness, open });
    }
    return found;
  }

  private async readEveryHeader(): Promise<Named[]> {
    const { scope } = this.catalog;
    const refs = new Map<string, SessionRef>();
    const add = (ref: SessionRef): unknown => refs.set(nameOf(ref), ref);
    for (const { ref } of await this.catalog.sessions({})) if (!ref.isPacked) add(ref);
    // The loop also visits what it adds, and so the subagents of subagents.
    await scope.each(refs.values(), async (ref) => {
      const facts = await factsOf(ref, scope);
      if (facts) for (const child of await this.catalog.children({ ...ref, facts })) add(child);
    });
    return this.named([...refs.values()]);
  }

  private async named(refs: readonly SessionRef[]): Promise<Named[]> {
    const { scope } = this.catalog;
    const named: Named[] = [];
    await scope.each(refs, async (ref) => {
      const facts = await factsOf(ref, scope);
      const isTooLarge =
        !facts && scope.diagnostics.some(({ reason, path }) => reason === "too-large" && path === ref.path);
      const nativeId = facts?.nativeId ?? (isTooLarge ? ref.idHint : null);
      if (nativeId !== null) named.push({ ref, nativeId });
    });
    return named;
  }
}

function matching<Found extends { readonly nativeId: string }>(found: readonly Found[], prefix: string): Found[] {
  return found.filter(({ nativeId }) => nativeId.toLowerCase().startsWith(prefix));
}
