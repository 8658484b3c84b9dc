import type { Harness, ProcessClaim } from "../harness/harness";
import { type HarnessOptions, harnessesOf } from "../harness/table";
import { CallScope } from "../system/scope";
import type { HeaderFacts } from "../transcript/gate";
import { discover, type Found, headerOf, isPacked, type Located, locate } from "./discover";
import { runningIn } from "./processes";

/** A file, and what its header says. */
interface Holder {
  readonly file: Located;
  readonly header: HeaderFacts;
}

/** Looks for the start of a native id, in lower case: cheaply by file name, or in every header. */
export class Search {
  /** Its own, because it opens other sessions' files, whose faults matter only if it finds nothing. */
  readonly scope: CallScope;
  private found: Promise<Found[]> | undefined;
  private everyHolder: Promise<Holder[]> | undefined;

  constructor(
    { system, signal }: CallScope,
    private readonly options: HarnessOptions,
  ) {
    this.scope = new CallScope(system, signal);
  }

  async byName(prefix: string): Promise<Holder[]> {
    const likely = (await this.discover()).filter(({ path, harness }) => {
      const named = harness.idInPath?.(path)?.toLowerCase();
      return !named || named.startsWith(prefix) || prefix.startsWith(named);
    });
    return matching(await this.holders(likely), prefix);
  }

  /** This finds misnamed files, and subagents that are stored under their parent. */
  async byHeader(prefix: string): Promise<Holder[]> {
    this.everyHolder ??= this.discover().then(async (found) => {
      const parents = await this.holders(found.filter((each) => !isPacked(each)));
      const nested = parents.flatMap(({ file: { path, harness }, header }) =>
        (harness.children?.(path, header.nativeId, this.scope) ?? []).map((child) => ({ path: child, harness })),
      );
      return parents.concat(await this.holders(nested));
    });
    return matching(await this.everyHolder, prefix);
  }

  byProcess(prefix: string): { harness: Harness; claim: ProcessClaim }[] {
    return harnessesOf(this.options)
      .flatMap((harness) => runningIn(harness, this.scope, this.options).map((claim) => ({ harness, claim })))
      .filter(({ claim }) => claim.nativeId.toLowerCase().startsWith(prefix));
  }

  private discover(): Promise<Found[]> {
    this.found ??= discover(harnessesOf(this.options), this.scope, this.options);
    return this.found;
  }

  private async holders(found: readonly Found[]): Promise<Holder[]> {
    const holders: Holder[] = [];
    const current = new Set<string>();
    for (const file of await locate(found, this.scope)) {
      const header = await headerOf(file, this.scope);
      if (!header || (file.harness.newestFileWins && current.has(header.nativeId))) continue;
      current.add(header.nativeId);
      holders.push({ file, header });
    }
    return holders;
  }
}

function matching(holders: readonly Holder[], prefix: string): Holder[] {
  return holders.filter(({ header }) => header.nativeId.toLowerCase().startsWith(prefix));
}
