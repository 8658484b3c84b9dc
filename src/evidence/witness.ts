import type { CallScope } from "../system/scope";
import type { ListedProcess, ProcessEvidence, ProcessFiles, ProcessStatus } from "../system/system";
import { matchStart } from "./pid";
import type { Candidate, Marker, Program, Witness } from "./rules";

type Table = ReadonlyMap<number, ListedProcess>;
type FilesByPid = ReadonlyMap<number, ProcessFiles>;

/** One program's view of the processes. All programs of a call share one table. */
export class ProgramWitness implements Witness {
  constructor(
    private readonly program: Program,
    readonly scope: CallScope,
  ) {}

  async judge(marker: Marker): Promise<ProcessEvidence> {
    const { pid } = marker;
    const live = await this.statusOf(pid);
    if (!live) return { status: "gone", pid };
    const listed = live.ticks === null ? (await this.table())?.get(pid) : undefined;
    return { status: matchStart(marker, live, listed !== undefined && !this.isNamed(listed)), pid };
  }

  /** Where the OS says nothing of a single pid, the table may. */
  statusOf(pid: number): Promise<ProcessStatus | null> {
    return this.scope.once(`process ${pid}`, async () => {
      const status = this.scope.system.processStart(pid);
      if (!status || status.ticks !== null || status.epochMs !== null) return status;
      return (await this.table())?.get(pid)?.status ?? status;
    });
  }

  processes(): Promise<readonly Candidate[] | null> {
    return this.scope.once(`processes of ${this.program.backend}`, async () => {
      const table = this.program.rules?.names ? await this.table() : null;
      if (!table) return null;
      const named = [...table.values()].filter((listed) => this.isNamed(listed)).map(({ pid }) => pid);
      return this.candidates([...named, ...(await this.embeddersIn(table))]);
    });
  }

  /** Those of these processes that still live. */
  async candidates(pids: readonly number[]): Promise<Candidate[]> {
    const candidates: Candidate[] = [];
    for (const pid of new Set(pids)) {
      const status = await this.statusOf(pid);
      if (!status) continue;
      const { parentPid = null, epochMs, isSuspended = false } = status;
      candidates.push({ pid, parentPid, startedMs: epochMs, isSuspended });
    }
    return candidates;
  }

  files(): Promise<FilesByPid | null> {
    return this.scope.once(`files of ${this.program.backend}`, async () => {
      const own = await this.processes();
      if (!own?.length) return own && new Map();
      const pids = own.map(({ pid }) => pid);
      // Where the table had to say what one pid could not, each question costs a process.
      const isDear = (await this.table())?.get(pids[0] ?? 0)?.status !== undefined;
      const files = await (isDear ? this.filesOfAll(pids) : this.filesOf(pids));
      return files && new Map(files.filter(({ pid }) => pids.includes(pid)).map((each) => [each.pid, each]));
    });
  }

  /** Asks once in a call, about the processes of every program. */
  private async filesOfAll(pids: readonly number[]): Promise<readonly ProcessFiles[] | null> {
    const { asked, files } = await this.scope.once("open files", async () => {
      const asked = new Set(pids);
      for (const program of (await this.program.all?.()) ?? []) {
        for (const { pid } of (await new ProgramWitness(program, this.scope).processes()) ?? []) asked.add(pid);
      }
      return { asked, files: await this.filesOf([...asked]) };
    });
    return pids.every((pid) => asked.has(pid)) ? files : null;
  }

  private async filesOf(pids: readonly number[]): Promise<readonly ProcessFiles[] | null> {
    const files = await this.scope.system.processFiles?.(pids, this.scope.signal);
    this.scope.throwIfAborted();
    return files ?? null;
  }

  private table(): Promise<Table | null> {
    const { scope } = this;
    return scope.once("process table", async () => {
      const listed = await scope.system.listProcesses?.(scope.signal);
      scope.throwIfAborted();
      return listed ? new Map(listed.map((each) => [each.pid, each])) : null;
    });
  }

  private isNamed({ names }: ListedProcess): boolean {
    const wanted = this.program.rules?.names ?? [];
    for (const name of names) if (wanted.includes(name)) return true;
    return false;
  }

  private async embeddersIn(table: Table): Promise<number[]> {
    const { homes, rules } = this.program;
    const pids: number[] = [];
    for (const marker of homes.flatMap((home) => [...(rules?.embedders?.(home, this.scope) ?? [])])) {
      if (table.has(marker.pid) && (await this.judge(marker)).status !== "gone") pids.push(marker.pid);
    }
    return pids;
  }
}
