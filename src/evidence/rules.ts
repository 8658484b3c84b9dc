import type { CallScope, Scope } from "../system/scope";
import type { ProcessEvidence, ProcessFiles } from "../system/system";

/**
 * What ties a process to a session. `claim` is the word of a custom `Harness`.
 * @public
 */
export type TieKind = "pid-file" | "lock" | "open-file" | "breadcrumb" | "open-list" | "claim";

/** One marker or open file, judged: its process is there, is dead, or cannot be told. */
export interface Tie extends ProcessEvidence {
  readonly nativeId: string;
  readonly kind: TieKind;
  /** The marker's mtime. From a sandbox younger than this, its process is out of sight, not dead. */
  readonly markedMs?: number;
  /** The marker names another machine or container. */
  readonly isElsewhere?: boolean;
  /** When the holder opened the session, where that is known better than by the start of `pid`. */
  readonly openedMs?: number;
  readonly says?: "blocked" | "idle" | "busy" | null;
  /** The holder is a daemon, to which the resume command reattaches. */
  readonly reattaches?: boolean;
  /** The process may also run a session that no tie names, so this one does not account for it. */
  readonly isPartial?: boolean;
  readonly cwd?: string | null;
  readonly path?: string | null;
}

/** A live process that may be the harness's. */
export interface Candidate {
  readonly pid: number;
  readonly parentPid: number | null;
  readonly startedMs: number | null;
  readonly isSuspended: boolean;
}

/** What a marker records of its process. */
export interface Marker {
  readonly pid: number;
  readonly markedMs: number;
  /** Linux's clock ticks since boot, or the start as `ps` prints it in UTC. */
  readonly start?: string | null;
}

/** What a harness's rules may ask about processes. Each answer is read at most once in a call. */
export interface Witness {
  readonly scope: CallScope;
  /** Whether a marker's pid is still the process that wrote it. */
  judge(marker: Marker): Promise<ProcessEvidence>;
  /** The harness's processes; `null` when processes cannot be listed. */
  processes(): Promise<readonly Candidate[] | null>;
  /** What those have open, by pid, without any that may not be inspected; `null` when none can be. */
  files(): Promise<ReadonlyMap<number, ProcessFiles> | null>;
}

type Awaitable<Value> = Value | Promise<Value>;

/** How one harness shows from outside. With `names` alone, it is known only whether any of its processes runs. */
export interface ProcessRules {
  /** Its programs, scripts and npm packages. Be generous: a false match only costs an `unknown`. */
  readonly names?: readonly string[];
  /** Markers of processes that run the harness under another name. */
  embedders?(home: string, scope: Scope): Iterable<Marker>;
  /** The ties of a home. It should not ask for processes where the home shows no sign of use. */
  ties?(home: string, witness: Witness): Awaitable<Iterable<Tie>>;
  /** Ties kept beside one transcript, where `ties` cannot afford to look beside all. Asked for recent or open turns. */
  tiesBeside?(path: string, nativeId: string, witness: Witness): Awaitable<Iterable<Tie>>;
  /** The session in whose process a transcript is written, where its path shows that. */
  hostIn?(path: string): string | null;
  /** Whether every open session of this home has a tie, so that having none means something. */
  marksAll?(home: string, scope: Scope): boolean;
  /** The first version that does so, where transcripts record theirs. */
  readonly marksSince?: string;
  /**
   * For sessions in one file that each process holds open under a POSIX lock: without a holder, all are gone. It gives
   * false where the file's neighbours show that there is none.
   */
  mayBeHeld?(path: string, scope: Scope): boolean;
  /** Whether a daemon runs every session at a path, so that the resume command reattaches to it. */
  reattaches?(path: string, witness: Witness): Awaitable<boolean>;
  /** Processes known to run no session of this home but those tied to them. A running tie's own pid is implied. */
  accounted?(home: string, witness: Witness): Awaitable<Iterable<number>>;
}

/** A harness, for the length of one call. Without `rules`, only a socket counts and nothing is read. */
export interface Program {
  readonly backend: string;
  readonly homes: readonly string[];
  readonly rules: ProcessRules | undefined;
  /** Every program that has a home here, so that one `lsof` serves them all. */
  readonly all?: () => Promise<readonly Program[]>;
}
