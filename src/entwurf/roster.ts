import { err, ok, type Result } from "neverthrow";
import type { Failure } from "../failure";
import type { Identified } from "../format/reader";
import type { CallScope } from "../system/scope";
import type { FileStat } from "../system/system";
import { certify, type Defect, type StoreFailure } from "./certify";
import { GARDEN_ID } from "./garden-id";
import { statRecorded } from "./gate";
import type { Citizen } from "./record-schema";

/** The certified store, for calls that start from files and so outlive a store that cannot be read. */
export class Roster {
  private constructor(
    readonly citizens: readonly Citizen[],
    readonly defects: readonly Defect[],
    readonly failure: StoreFailure | null,
    private readonly scope: CallScope,
  ) {}

  static async read(scope: CallScope): Promise<Roster> {
    const certified = await certify(scope);
    if (certified.isOk()) return new Roster(certified.value.citizens, certified.value.defects, null, scope);
    const { reason, path, message } = certified.error;
    scope.report(reason, path, message);
    return new Roster([], [], certified.error, scope);
  }

  /** The citizens that a garden id or its six-digit suffix names; `null` when the text, in lower case, is neither. */
  named(text: string): Result<Citizen[], Failure<"not-found">> | null {
    const gardenId = text.replace("t", "T");
    const isSuffix = /^[0-9a-f]{6}$/.test(text);
    if (!isSuffix && !GARDEN_ID.test(gardenId)) return null;
    const ending = isSuffix ? `-${text}` : gardenId;
    const citizens = this.citizens.filter((citizen) => citizen.gardenId.endsWith(ending));
    const defect = this.defects.find(({ file }) => file.endsWith(`${ending}.meta.json`));
    if (citizens.length > 0 || !defect) return ok(citizens);
    return err({ reason: "not-found", message: `${defect.file} is no citizen (${defect.reason}: ${defect.message})` });
  }

  /** The record that holds a native id; certification has made sure that there is one at most. */
  holderOf(backend: string, nativeId: string): Citizen | null {
    const byNativeId = this.scope.once("citizens by native id", () => {
      const index = new Map<string, Citizen>();
      for (const citizen of this.citizens) index.set(citizen.nativeSessionId, citizen);
      return index;
    });
    const citizen = byNativeId.get(nativeId);
    return citizen?.backend === backend ? citizen : null;
  }

  /** The citizen that a session belongs to. A path that two records claim belongs to neither. */
  ownerOf({ reader, path, stat, facts }: Identified): Citizen | null {
    const citizen = this.holderOf(facts.writtenBy ?? reader.backend, facts.nativeId);
    const recorded = citizen?.transcriptPath;
    if (!citizen || !recorded) return citizen;
    if (this.contestedPaths().has(recorded)) return null;
    return reader.spansFiles || recorded === path || this.names(citizen, stat) ? citizen : null;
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

  private contestedPaths(): Set<string | null> {
    return this.scope.once("contested paths", () => {
      const claimed = new Set<string | null>();
      const contested = new Set<string | null>();
      for (const { transcriptPath } of this.citizens) {
        if (claimed.has(transcriptPath)) contested.add(transcriptPath);
        claimed.add(transcriptPath);
      }
      return contested;
    });
  }
}
