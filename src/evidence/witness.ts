import type { CallScope } from "../system/scope";
import type { ListedProcess, ProcessEvidence, ProcessFiles, ProcessStatus } from "../system/system";
import { matchStart } from "./pid";
import type { Candidate, Marker, Program, Witness } from "./rules";

type Table = ReadonlyMap<number, ListedProcess>;
type FilesByPid = ReadonlyMap<number, ProcessFiles>;

/** One program's view of the processes. All programs of a call share one table and one look at open files. */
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
      const candidates: Candidate[] = [];
      for (const pid of new Set([...named, ...(await this.embeddersIn(table))])) {
        const status = await this.statusOf(pid);
        if (!status) continue;
        const { parentPid = null, epochMs, isSuspended = false } = status;
        candidates.push({ pid, parentPid, startedMs: epochMs, isSuspended });
      }
      return candidates;
    });
  }

  files(): Promise<FilesByPid | null> {
    return this.scope.once(`files of ${this.program.backend}`, async () => {
      const own = await this.processes();
      if (!own?.length) return own && new Map();
      const key = this.program.all ? "open files" : `open files for ${this.program.backend}`;
      const files = await this.scope.once(key, () => this.readFiles());
      const pids = new Set(own.map(({ pid }) => pid));
      return files && new Map(files.filter(({ pid }) => pids.has(pid)).map((each) => [each.pid, each]));
    });
  }

  private async readFiles(): Promise<readonly ProcessFiles[] | null> {
    const { scope } = this;
    const pids = new Set<number>();
    for (const program of [this.program, ...(this.program.all?.() ?? [])]) {
      for (const { pid } of (await new ProgramWitness(program, scope).processes()) ?? []) pids.add(pid);
    }
    const files = await scope.system.processFiles?.([...pids], scope.signal);
    scope.throwIfAborted();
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
