import type { Harness } from "../harness/harness";
import type { HarnessOptions } from "../harness/table";
import type { CallScope } from "../system/scope";
import { discover, type Found, headerOf, isPacked, locate } from "./discover";
import type { Session } from "./reader";

/** Finds the subagents that have files of their own: under their parent, or beside it with a header that names it. */
export class Subagents {
  private readonly beside = new Map<Harness, Promise<Map<string, Found[]>>>();

  constructor(
    private readonly scope: CallScope,
    private readonly options: HarnessOptions,
    /** Files that were last written before this are not opened. */
    private readonly earliestMs: number,
    /** What discovery has already found, if it has run. */
    private readonly found?: readonly Found[],
  ) {}

  async of({ harness, header: { nativeId }, path }: NonNullable<Session["read"]>): Promise<Found[]> {
    const nested = harness.children?.(path, nativeId, this.scope).map((child) => ({ path: child, harness })) ?? [];
    if (!harness.mayBeSubagent) return nested;
    if (!this.beside.has(harness)) this.beside.set(harness, this.byParent(harness));
    return nested.concat((await this.beside.get(harness))?.get(nativeId) ?? []);
  }

  private async byParent(harness: Harness): Promise<Map<string, Found[]>> {
    const { scope } = this;
    const all = this.found ?? (await discover([harness], scope, this.options));
    const suspects = all.filter(
      (each) => each.harness === harness && harness.mayBeSubagent?.(each.path) && !isPacked(each),
    );
    const children = new Map<string, Found[]>();
    const seen = new Set<string>();
    for (const file of await locate(suspects, scope, (_, stat) => stat.modifiedMs >= this.earliestMs)) {
      const header = await headerOf(file, scope);
      if (header?.parent?.evidence !== "subagent" || seen.has(header.nativeId)) continue;
      seen.add(header.nativeId);
      const siblings = children.get(header.parent.id) ?? [];
      siblings.push(file);
      children.set(header.parent.id, siblings);
    }
    return children;
  }
}
