// The simple way to add a format of JSON Lines files.
import type { ProcessClaim } from "../evidence/claims";
import type { TranscriptEvent } from "../format/events";
import type { Parent } from "../format/reader";
import type { ModelRequest } from "../format/usage";
import type { Entry } from "../source/json";
import type { Scope } from "../system/scope";

/**
 * An open transcript, as a harness sees it. Both ends are bounded and read only as far as they are iterated.
 * @public
 */
export interface TranscriptSource {
  readonly path: string;
  /** About the first MiB, oldest first; a long line counts for only 64 KiB. */
  head(): Iterable<Entry>;
  /**
   * The lines within about a MiB of the last event (for a `peek`'s title, 128 MiB) that hold the text `mark`, newest
   * first. No others are parsed. The search is fastest when the mark's first character is rare.
   */
  tail(mark: string): Iterable<Entry>;
}

/**
 * What a harness has learnt from the head of a transcript, and how to read the rest.
 * @public
 */
export interface Header {
  readonly nativeId: string;
  /** The folder that the session started in. */
  readonly cwd: string | null;
  readonly startedAt: string | null;
  /** The git branch. */
  readonly branch?: string | null;
  readonly parent?: Parent | null;
  /** Whether an agent, not a person, owns this session. */
  readonly isSubagent?: boolean;
  readonly isArchived?: boolean;
  /** The backend that wrote the file, where two share a grammar and a folder. */
  readonly writtenBy?: string | null;
  /**
   * Turns lines into events, both newest first. Branches and rewinds are resolved here. It is also called with one
   * line alone, to read a file forwards.
   */
  decode(entries: Iterable<Entry>): Iterable<TranscriptEvent>;
  title?(): string | null | Promise<string | null>;
}

/**
 * One agent program: where its files are and how to read them. A *home* is a folder of its state, such as `~/.codex`.
 * @public
 */
export interface Harness {
  readonly backend: string;
  /** The homes that this machine's environment names. They need not exist. */
  homes(scope: Scope): readonly string[];
  /** The transcripts in a home. Subagents that live under their parent are left to `children`. */
  find(home: string, scope: Scope): Iterable<string>;
  /** Reads the head; `null` when the file is not in this grammar. */
  open(source: TranscriptSource, scope: Scope): Header | null | Promise<Header | null>;
  /** The start of the native id, where the path shows it. It only saves reading; the header decides. */
  idInPath?(path: string): string | null;
  /** The transcripts of the subagents that are stored under a session. */
  children?(path: string, nativeId: string, scope: Scope): readonly string[];
  /** Whether `find` gave a file that may be a subagent, which only its header can tell. */
  mayBeSubagent?(path: string): boolean;
  /** Text that every line holds which decodes to a subagent's `child` event. */
  readonly childMark?: string;
  /** Whether one session can have several files, of which the newest is current. */
  readonly newestFileWins?: boolean;
  /** Lines whose first 512 bytes match are passed over unparsed. */
  readonly bookkeeping?: RegExp;
  /** For files that are not plain JSON Lines: which they are, and how to turn one into that. */
  readonly packed?: { readonly suffix: string; unpack(bytes: Uint8Array): Uint8Array | Promise<Uint8Array> };
  /** The pid or lock files of a home, each judged. */
  processes?(home: string, scope: Scope): Iterable<ProcessClaim>;
  /** The requests to a model that a line records, for `sumUsage`. Every line is given, newest first. */
  requests?(entry: Entry): Iterable<ModelRequest>;
  /** The command that continues a session. */
  resume?(nativeId: string, path: string, scope: Scope): readonly string[];
}
