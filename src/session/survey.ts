import type { Harness } from "../harness/harness";
import type { Citizen } from "../store/record-schema";
import type { CallScope } from "../system/scope";
import { asWritten, withHeader } from "../transcript/gate";
import type { Census } from "./census";
import { type Found, headerOf, isPacked, type Located, locate } from "./discover";
import { runningIn } from "./processes";
import type { Session, SessionReader } from "./reader";
import { isLive } from "./row";

/** What a survey keeps. */
export interface Filter {
  readonly earliestMs: number;
  readonly limit: number;
  /** Judged before the body is read. */
  wantsHeader(backend: string, cwd: string | null): boolean;
  wantsSession(session: Session): boolean;
  /** Whether a file is wanted whatever it holds, so that past the limit it can be counted unread. */
  isSurelyWanted(file: Located): boolean;
}

/** Turns found files into sessions, reading no more of them than the filter makes necessary. */
export class Survey {
  private readonly scope: CallScope;
  private readonly liveCitizens: readonly Citizen[];
  /** `backend id` of the sessions that already have a file. */
  private readonly placed = new Set<string>();

  constructor(
    private readonly reader: SessionReader,
    private readonly census: Census,
    private readonly harnesses: readonly Harness[],
    private readonly filter: Filter,
  ) {
    this.scope = reader.scope;
    this.liveCitizens = census.citizens.filter((citizen) => reader.isLive(citizen));
  }

  async run(found: readonly Found[]): Promise<{ sessions: Session[]; omitted: number }> {
    const { scope, filter } = this;
    const looksLive = this.liveByPath();
    const files = await locate(found, scope, (each, stat) => stat.modifiedMs >= filter.earliestMs || looksLive(each));
    const liveFiles = new Set(files.filter(looksLive));
    const sessions: Session[] = [];
    let omitted = 0;
    // The live come first, because they take their places whatever the limit.
    for (const file of [...liveFiles, ...files.filter((each) => !liveFiles.has(each))]) {
      if (sessions.length >= filter.limit && !liveFiles.has(file) && filter.isSurelyWanted(file)) {
        omitted += +(await this.isRow(file));
        continue;
      }
      const session = await this.read(file);
      if (!session || !filter.wantsSession(session)) continue;
      if (isLive(session.row)) sessions.push(session);
      else if (file.stat.modifiedMs < filter.earliestMs) continue;
      else if (sessions.length < filter.limit) sessions.push(session);
      else omitted++;
    }
    const live = sessions
      .filter(({ row }) => isLive(row))
      .concat((await this.liveWithoutFile(sessions)).filter(filter.wantsSession));
    const others = sessions.filter((session) => !isLive(session.row)).sort(newestFirst);
    const shown = others.slice(0, Math.max(0, filter.limit - live.length));
    return { sessions: [...live, ...shown].sort(newestFirst), omitted: omitted + others.length - shown.length };
  }

  private async read(file: Located): Promise<Session | null> {
    const { scope, reader } = this;
    if (scope.isPauseDue()) await scope.pause();
    const read = await withHeader(file.path, file.harness, scope, (opened) => {
      const identified = asWritten(opened, reader.options);
      const { header, harness } = identified;
      const isFirst = this.place(harness, header.nativeId);
      if (harness.newestFileWins) this.place(harness, harness.idInPath?.(file.path) ?? header.nativeId);
      if (header.parent?.evidence === "subagent" || (harness.newestFileWins && !isFirst)) return null;
      return this.filter.wantsHeader(harness.backend, header.cwd)
        ? reader.ofFile(identified, this.census.ownerOf(identified))
        : null;
    });
    return read.unwrapOr(null);
  }

  /** Whether a file past the limit would have been a row. Its name is enough, unless it may be a subagent. */
  private async isRow(file: Located): Promise<boolean> {
    const { harness, path } = file;
    if (harness.mayBeSubagent?.(path) && !isPacked(file)) {
      const header = await headerOf(file, this.scope);
      if (!header || header.parent?.evidence === "subagent") return false;
    }
    return !harness.newestFileWins || this.place(harness, harness.idInPath?.(path) ?? path);
  }

  private place({ backend }: Harness, nativeId: string): boolean {
    const { size } = this.placed;
    return this.placed.add(`${backend} ${nativeId}`).size > size;
  }

  /** Tells by its path whether a file belongs to a live socket or process. */
  private liveByPath(): (found: Found) => boolean {
    const { reader, scope } = this;
    const paths = new Set(this.liveCitizens.map(({ transcriptPath }) => transcriptPath));
    const running = new Map(this.harnesses.map((harness) => [harness, runningIn(harness, scope, reader.options)]));
    return ({ path, harness }) =>
      (paths.size > 0 && paths.has(path)) ||
      running.get(harness)?.some(({ nativeId }) => path.includes(nativeId)) === true;
  }

  /** Live sessions that have no transcript yet, or one outside every home. */
  private async liveWithoutFile(read: readonly Session[]): Promise<Session[]> {
    const { reader, scope } = this;
    const sessions: Session[] = [];
    const joined = new Set(read.map(({ row }) => row.gardenId));
    for (const citizen of this.liveCitizens) {
      const harness = this.harnesses.find(({ backend }) => backend === citizen.backend);
      if (!harness || joined.has(citizen.gardenId)) continue;
      this.place(harness, citizen.nativeSessionId);
      sessions.push(await reader.ofCitizen(citizen));
    }
    for (const harness of this.harnesses) {
      for (const claim of runningIn(harness, scope, reader.options)) {
        if (this.place(harness, claim.nativeId)) sessions.push(reader.ofProcess(harness, claim));
      }
    }
    return sessions.filter(({ row }) => this.filter.wantsHeader(row.backend, row.cwd));
  }
}

// A running session with no file yet is the newest of all.
function writtenMs({ row }: Session): number {
  return row.modifiedAt === null ? Number.MAX_SAFE_INTEGER : Date.parse(row.modifiedAt);
}

function newestFirst(a: Session, b: Session): number {
  return writtenMs(b) - writtenMs(a);
}
