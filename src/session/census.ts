import type { Harness } from "../harness/harness";
import { certify, type Defect, type StoreFailure } from "../store/certify";
import type { Citizen } from "../store/record-schema";
import type { CallScope } from "../system/scope";
import type { FileStat } from "../system/system";
import { type Identified, statRecorded } from "../transcript/gate";

/** The store, for calls that start from files and so outlive a store that cannot be read. */
export class Census {
  private byNativeId: Map<string, Citizen> | undefined;

  private constructor(
    readonly citizens: readonly Citizen[],
    readonly defects: readonly Defect[],
    readonly failure: StoreFailure | null,
    private readonly scope: CallScope,
  ) {}

  static async take(scope: CallScope): Promise<Census> {
    const certified = await certify(scope);
    if (certified.isOk()) return new Census(certified.value.citizens, certified.value.defects, null, scope);
    const { reason, path, message } = certified.error;
    scope.report(reason, path, message);
    return new Census([], [], certified.error, scope);
  }

  /** The record that holds a native id; certification has made sure that there is one at most. */
  holderOf(harness: Harness, nativeId: string): Citizen | null {
    if (!this.byNativeId) {
      this.byNativeId = new Map();
      for (const citizen of this.citizens) this.byNativeId.set(citizen.nativeSessionId, citizen);
    }
    const citizen = this.byNativeId.get(nativeId);
    return citizen?.backend === harness.backend ? citizen : null;
  }

  /** The citizen that an identified file belongs to. A path that two records claim belongs to neither. */
  ownerOf({ file, header, harness }: Identified): Citizen | null {
    const citizen = this.holderOf(harness, header.nativeId);
    const recorded = citizen?.transcriptPath;
    if (!citizen || !recorded) return citizen;
    if (this.contested().has(recorded)) return null;
    return harness.newestFileWins || recorded === file.path || this.names(citizen, file.stat) ? citizen : null;
  }

  /** The records that name this path. */
  claimantsOf(path: string): Citizen[] {
    return this.citizens.filter(({ transcriptPath }) => transcriptPath === path);
  }

  /** Whether a record names this very file, perhaps through a link. */
  names(citizen: Citizen, file: FileStat): boolean {
    const stat = statRecorded(citizen, this.scope);
    return stat?.inode === file.inode && stat.device === file.device;
  }

  private contested(): Set<string | null> {
    return this.scope.once("contested paths", () => {
      const claimed = new Set<string | null>();
      const twice = new Set<string | null>();
      for (const { transcriptPath } of this.citizens)
        (claimed.has(transcriptPath) ? twice : claimed).add(transcriptPath);
      return twice;
    });
  }
}
