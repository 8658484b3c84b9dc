import { basename, dirname } from "node:path";
import type { OpenDatabase } from "../system/database";
import type {
  FileStat,
  FolderEntry,
  ListedProcess,
  OpenFile,
  ProcessEvidence,
  ProcessFiles,
  ProcessStatus,
  System,
} from "../system/system";
import { openMemoryDatabase } from "./memory-database";
import { MemoryTree, type SocketBehaviour, statOf, systemError } from "./memory-tree";

/**
 * The parts of a `MemorySystem` that are fixed when it is made.
 * @public
 */
export interface MemorySystemOptions {
  /** Default: `/home/dev`. It is also the cwd. */
  readonly home?: string;
  readonly env?: Readonly<Record<string, string>>;
  /** The clock, which stands still. Default: the real time when the system is made. */
  readonly nowMs?: number;
  /** Whether the process table can be read. Default: once a process with a name has been added. */
  readonly listsProcesses?: boolean;
  /** When the sandbox that the caller runs in began. Default: there is none. */
  readonly confinedSinceMs?: number;
}

/**
 * A process of a `MemorySystem`.
 * @public
 */
export interface MemoryProcess extends Partial<ProcessStatus> {
  /** Its program, such as `claude`. */
  readonly name?: string;
  /** Default: the home. */
  readonly cwd?: string;
  /** Such as `/dev/pts/3`. */
  readonly terminal?: string;
  /** The files that it has open for writing. */
  readonly open?: readonly string[];
  /** Another user's process is listed, but its files are not. */
  readonly isOtherUser?: boolean;
}

/**
 * A machine in memory, for tests. Relative paths start at its home, and folders are made as needed. Its methods are
 * properties, so that a spread keeps them: `{ ...system, now: () => 0 }`.
 * @public
 */
export class MemorySystem implements System {
  readonly env: Record<string, string | undefined>;
  readonly canRefuseLinks: boolean = true;
  /** How many files are open now. */
  openFiles = 0;
  /** Puts a folder's entries in the order in which `list` gives them. Default: the order in which they were added. */
  listingOrder: (entries: FolderEntry[]) => FolderEntry[] = (entries) => entries;
  private hasNamedProcess = false;
  private readonly options: MemorySystemOptions;
  private readonly homeFolder: string;
  private readonly nowMs: number;
  private readonly tree: MemoryTree;
  private readonly processes = new Map<number, MemoryProcess>();
  private readonly locks = new Map<number, number>();

  constructor(options: MemorySystemOptions = {}) {
    const { home = "/home/dev", env = {}, nowMs = Date.now() } = options;
    this.options = options;
    this.env = { ...env };
    this.homeFolder = home;
    this.nowMs = nowMs;
    this.tree = new MemoryTree(home, nowMs);
    this.addFolder(home);
  }

  /** Puts a new file at a path, in place of whatever was there. Gives the absolute path, as all `add` methods do. */
  addFile = (path: string, content: string | Uint8Array, modifiedMs: number = this.nowMs): string =>
    this.tree.place(path, { ...this.tree.newInode("file"), bytes: Buffer.from(content), modifiedMs });

  /** Adds to the end of a file. */
  append = (path: string, content: string): void => {
    const inode = this.tree.find(path, true).inode;
    inode.bytes = Buffer.concat([inode.bytes, Buffer.from(content)]);
    inode.modifiedMs = this.nowMs;
  };

  addFolder = (path: string): string => this.tree.addFolder(path);

  addLink = (path: string, target: string): string =>
    this.tree.place(path, { ...this.tree.newInode("symlink"), target });

  addFifo = (path: string): string => this.tree.place(path, this.tree.newInode("other"));

  addSocket = (path: string, behaviour: SocketBehaviour = "listening"): string =>
    this.tree.place(path, { ...this.tree.newInode("socket"), behaviour });

  /** A live process; by default it started a minute ago. */
  addProcess = (pid: number, process: MemoryProcess = {}): void => {
    this.processes.set(pid, process);
    this.hasNamedProcess ||= process.name !== undefined;
  };

  /** Ends a process, which frees its locks. */
  endProcess = (pid: number): void => {
    this.processes.delete(pid);
    for (const [inode, holder] of this.locks) if (holder === pid) this.locks.delete(inode);
  };

  /** Makes a folder one on a network file system. */
  addForeignFolder = (path: string): string => {
    this.tree.find(this.addFolder(path), true).inode.isForeign = true;
    return this.tree.absolute(path);
  };

  /** Makes a process the holder of an `flock` on a file. */
  addLock = (path: string, pid: number): void => {
    this.locks.set(this.tree.find(path, true).inode.number, pid);
  };

  /** Takes away the right to read a file or list a folder. */
  deny = (path: string): void => {
    this.tree.find(path, true).inode.isDenied = true;
  };

  remove = (path: string): void => {
    this.tree.find(dirname(this.tree.absolute(path)), true).inode.children.delete(basename(path));
  };

  home = (): string => this.homeFolder;

  cwd = (): string => this.homeFolder;

  now = (): number => this.nowMs;

  hostname = (): string => "memory";

  list = (folder: string): FolderEntry[] => {
    const { inode } = this.tree.find(folder, true);
    if (inode.kind !== "directory") throw systemError("ENOTDIR", folder);
    if (inode.isDenied) throw systemError("EACCES", folder);
    return this.listingOrder([...inode.children].map(([name, { kind }]) => ({ name, kind })));
  };

  stat = (path: string): FileStat | null => {
    const found = this.tree.walk(path, true);
    if (found === "ELOOP") throw systemError(found, path);
    return typeof found === "string" ? null : statOf(found.inode);
  };

  realPath = (path: string): string => this.tree.find(path, true).path;

  open = (path: string, links: "follow" | "refuse"): OpenFile => {
    const { inode } = this.tree.find(path, links === "follow");
    if (inode.kind === "symlink") throw systemError("ELOOP", path);
    if (inode.kind === "socket") throw systemError("ENXIO", path);
    if (inode.isDenied) throw systemError("EACCES", path);
    this.openFiles++;
    return {
      stat: statOf(inode),
      read(into, length, position) {
        const part = inode.bytes.subarray(position, position + length);
        into.set(part);
        return part.length;
      },
      close: () => void this.openFiles--,
    };
  };

  /** A database is a file of SQL statements, one to a line, so `append` changes it. This needs `node:sqlite`. */
  openDatabase = async (path: string): Promise<OpenDatabase> => {
    const { inode } = this.tree.find(path, true);
    if (inode.isDenied) throw systemError("EACCES", path);
    const database = openMemoryDatabase(inode.bytes, () => this.openFiles--);
    this.openFiles++;
    return database;
  };

  connect = async (path: string, timeoutMs: number, signal?: AbortSignal): Promise<string | null> => {
    const found = this.tree.walk(path, true);
    if (typeof found === "string") return found;
    if (found.inode.behaviour !== "silent") return found.inode.behaviour === "listening" ? null : "ECONNREFUSED";
    const { setTimeout } = await import("node:timers/promises");
    return setTimeout(timeoutMs, "ETIMEDOUT", { signal }).catch(() => "ABORT_ERR");
  };

  processStart = (pid: number): ProcessStatus | null => {
    const process = this.processes.get(pid);
    if (!process) return null;
    const { name, cwd, terminal, open, isOtherUser, ...status } = process;
    return { ticks: "1000", epochMs: this.nowMs - 60_000, ...status };
  };

  listProcesses = async (): Promise<readonly ListedProcess[] | null> => {
    const listed = [...this.processes].map(([pid, { name }]) => ({ pid, names: name ? [name] : [] }));
    return (this.options.listsProcesses ?? this.hasNamedProcess) ? listed : null;
  };

  processFiles = async (pids: readonly number[]): Promise<readonly ProcessFiles[] | null> => {
    return pids.flatMap((pid) => {
      const process = this.processes.get(pid);
      if (!process || process.isOtherUser) return [];
      const open = (process.open ?? []).map((path) => ({ path: this.realPath(path), isWritable: true }));
      return { pid, cwd: this.realPath(process.cwd ?? "."), terminal: process.terminal ?? null, open };
    });
  };

  confinedSince = (): number | null => this.options.confinedSinceMs ?? null;

  isForeignFolder = (folder: string): boolean => {
    const found = this.tree.walk(folder, true);
    if (typeof found === "string") return false;
    const parent = dirname(found.path);
    return found.inode.isForeign ?? (parent !== found.path && this.isForeignFolder(parent));
  };

  pidDomain = (): string => "memory";

  /** Whoever has a file open holds such a lock on it, as with SQLite. */
  posixLockHolders = ({ inode }: FileStat): readonly number[] | null => {
    const holds = ({ open = [] }: MemoryProcess): boolean => open.some((path) => this.stat(path)?.inode === inode);
    return [...this.processes].flatMap(([pid, process]) => (holds(process) ? pid : []));
  };

  lockHolders = (files: readonly FileStat[]): ProcessEvidence[] => {
    return files.map(({ inode }) => ({
      status: this.locks.has(inode) ? "running" : "gone",
      pid: this.locks.get(inode) ?? null,
    }));
  };
}
