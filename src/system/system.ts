import type { OpenDatabase } from "./database";

/**
 * What a name in a folder is. A fifo or a device is `other`.
 * @public
 */
export type FileKind = "file" | "directory" | "symlink" | "socket" | "other";

/**
 * The facts about a file that the library uses.
 * @public
 */
export interface FileStat {
  readonly kind: FileKind;
  readonly size: number;
  readonly modifiedMs: number;
  readonly device: number;
  readonly inode: number;
}

/**
 * One name in a folder. A link is a `symlink`, whatever it points to.
 * @public
 */
export interface FolderEntry {
  readonly name: string;
  readonly kind: FileKind;
}

/**
 * A file opened for reading.
 * @public
 */
export interface OpenFile {
  /** Taken from the descriptor, so it describes the very file that `read` reads. */
  readonly stat: FileStat;
  /** Fills the first `length` bytes of `into` from `position`; gives fewer only at the end of the file. */
  read(into: Uint8Array, length: number, position: number): number;
  close(): void;
}

/**
 * When a process started; both are `null` where the OS does not say.
 * @public
 */
export interface ProcessStart {
  /** Clock ticks since boot, as Linux prints them. */
  readonly ticks: string | null;
  readonly epochMs: number | null;
}

/**
 * A live process: its start, and more where the OS says.
 * @public
 */
export interface ProcessStatus extends ProcessStart {
  readonly parentPid?: number;
  /** Stopped by a signal, as after Ctrl-Z. */
  readonly isSuspended?: boolean;
}

/**
 * One line of the process table. It holds no argument, since those can be secrets.
 * @public
 */
export interface ListedProcess {
  readonly pid: number;
  /** Its program's name and, for an interpreter, its script's and that script's npm package: `node`, `gemini`. */
  readonly names: readonly string[];
  /** Given where the table says more than `processStart` does. */
  readonly status?: ProcessStatus;
}

/**
 * What a process has open. Links in the paths are resolved.
 * @public
 */
export interface ProcessFiles {
  readonly pid: number;
  readonly cwd: string | null;
  /** The terminal on its standard input, such as `/dev/pts/3`. */
  readonly terminal: string | null;
  readonly open: readonly { readonly path: string; readonly isWritable: boolean }[];
}

/**
 * Whether a program's process is there.
 * @public
 */
export interface ProcessEvidence {
  readonly status: "running" | "gone" | "unknown";
  readonly pid: number | null;
}

/**
 * The library's only contact with the world. File methods throw errors with a `code`, as `node:fs` does.
 * @public
 */
export interface System {
  readonly env: Readonly<Record<string, string | undefined>>;
  /** False on Windows, which has no `O_NOFOLLOW`. */
  readonly canRefuseLinks: boolean;
  home(): string;
  cwd(): string;
  /** Milliseconds since the epoch. */
  now(): number;
  hostname(): string;
  list(folder: string): FolderEntry[];
  /** Follows links; `null` when nothing is there. */
  stat(path: string): FileStat | null;
  realPath(path: string): string;
  /** Never blocks, not even on a fifo. With `refuse`, a link as the last component throws `ELOOP`. */
  open(path: string, links: "follow" | "refuse"): OpenFile;
  /** Opens an SQLite database without writing a byte. Without this, a database is a diagnostic. */
  openDatabase?(path: string): Promise<OpenDatabase>;
  /** Connects to a Unix socket and hangs up. Gives `null` on success, else an error code such as `ETIMEDOUT`. */
  connect(path: string, timeoutMs: number, signal?: AbortSignal): Promise<string | null>;
  /** `null` when no live process has this pid. */
  processStart(pid: number): ProcessStatus | null;
  /** Names the machine and container within which pids mean something, the way Claude Code does. */
  pidDomain(): string;
  /** For each file, the process that holds an `flock` on it. */
  lockHolders(files: readonly FileStat[]): ProcessEvidence[];
  /** The pids that hold a POSIX lock on a file, as SQLite takes them; `null` where the OS does not say. */
  posixLockHolders?(file: FileStat): readonly number[] | null;
  /** Every other live process; `null` when they cannot be listed. Without a list, absence proves nothing. */
  listProcesses?(signal?: AbortSignal): Promise<readonly ListedProcess[] | null>;
  /** Leaves out a process that has ended or is another user's; `null` when none can be inspected. */
  processFiles?(pids: readonly number[], signal?: AbortSignal): Promise<readonly ProcessFiles[] | null>;
  /**
   * When the sandbox or container that hides other processes from us began; `null` outside one. What was written
   * before then may have a writer out of sight, so `Infinity` says that of everything.
   */
  confinedSince?(): number | null;
  /** Whether processes that we cannot see may write a folder: it is on a network file system, or another user's. */
  isForeignFolder?(folder: string): boolean;
}
