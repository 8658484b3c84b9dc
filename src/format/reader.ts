import type { ProcessRules } from "../evidence/rules";
import type { Log } from "../source/log";
import type { TranscriptFile } from "../source/transcript-file";
import type { CallScope } from "../system/scope";
import type { FileStat } from "../system/system";
import type { Event } from "./events";
import type { Grammar } from "./grammar";
import type { Tally } from "./usage";

/**
 * The session that a transcript says it came from.
 * @public
 */
export interface Parent {
  /** A garden id for `nonce`, else a native id. */
  readonly id: string;
  readonly evidence: "subagent" | "fork" | "nonce";
}

/** What a session says about itself before its conversation is read. */
export interface SessionFacts {
  readonly nativeId: string;
  /** The folder that it started in, or that the harness says it was moved to. */
  readonly cwd: string | null;
  readonly isMoved?: boolean;
  readonly startedAt: string | null;
  readonly branch?: string | null;
  /** Of the program that wrote it. */
  readonly version?: string | null;
  readonly parent?: Parent | null;
  /** Whether an agent, not a person, owns it. */
  readonly isSubagent?: boolean;
  readonly isArchived?: boolean;
  /** The backend that wrote it, where two share a grammar and a folder. */
  readonly writtenBy?: string | null;
}

/** Where a session is. */
export interface Address {
  readonly path: string;
  /** Its native id, where one path holds many sessions. */
  readonly key?: string;
}

/** A session that has been found, and not opened. */
export interface SessionRef extends Address {
  readonly reader: Reader;
  /** For a session among many in one file, `modifiedMs` is its own. */
  readonly stat: FileStat;
  /** The start of the native id, where that is known unopened. */
  readonly idHint: string | null;
  /** Whether only its facts can tell that it is no subagent. */
  readonly mayBeSubagent: boolean;
  /** Whether even its facts cost reading all of it. */
  readonly isPacked: boolean;
  /** Whether anything was asked or run in it, where that is known unopened. */
  readonly hasContent?: boolean;
}

/** A session's lines, and how to read them. */
export interface Body {
  readonly log: Log;
  readonly grammar: Grammar;
  /** Where `log` is not what the program wrote for this session alone: those lines. */
  readonly own?: Body;
  /** Whether `log` is costly to read forwards, so that the task is looked for in `own`. */
  readonly isBackwardOnly?: boolean;
}

/** An open session. */
export interface Session extends Address {
  readonly reader: Reader;
  readonly stat: FileStat;
  readonly facts: SessionFacts;
  /** The file at `path`, where the session has one to itself. */
  readonly file?: TranscriptFile;
  /** Whether the bytes of `file` hold every message, so that a search can rule it out without its dear `body`. */
  readonly isAllInFile?: boolean | undefined;
  /** Asked for at most once. */
  body(): Body | Promise<Body>;
  /** `reach` is how many bytes from the end are worth searching. */
  title?(reach: number): string | null | Promise<string | null>;
  /** What decides the state and is no part of the conversation, such as a status kept beside it. Oldest first. */
  status?(): readonly Event[];
  close(): void;
}

/** Why a reader does not take a file for one of its own. */
export interface Unrecognised {
  readonly cause: string;
}

/** Which sessions are wanted. */
export interface Query {
  /** None written before this, but for `alsoIds`. */
  readonly earliestMs?: number;
  readonly alsoIds?: readonly string[];
  /** In lower case. Those whose id is known not to start with it are left out. */
  readonly idPrefix?: string;
  /** Also every subagent, even one whose parent is gone. Only a reader that `listsSubagents` need heed it. */
  readonly withSubagents?: boolean;
  /** Also the files that a newer one of the same session has succeeded. */
  readonly withSucceeded?: boolean;
  /** Only so many of the newest with content are needed. A reader may leave the others out, and say how many. */
  readonly cut?: { readonly keep: number; leftOut(count: number): void } | undefined;
}

/** What the catalog knows of a session that has been opened. */
export type Identified = Pick<Session, "reader" | "path" | "key" | "stat" | "facts">;

/** A harness's `usage.ts`, which is loaded only to sum usage. */
export interface UsageModule {
  /** Reports every request that a session paid for, in any order: taken-back turns and compactions too. */
  countUsage(session: Session, tally: Tally, scope: CallScope): Promise<void>;
}

/** One agent program's sessions. A session is not a path: it may be a file, several files, or rows of a database. */
export interface Reader {
  readonly backend: string;
  /** The sessions in these homes, each once, in any order. Subagents may be left to `children`. */
  list(homes: readonly string[], query: Query, scope: CallScope): Promise<SessionRef[]>;
  /** The subagents of a session that were written since `earliestMs`. */
  children?(parent: Identified, homes: readonly string[], earliestMs: number, scope: CallScope): Promise<SessionRef[]>;
  /** Whether `list` can give every subagent, so that no parent need be opened to find them. */
  readonly listsSubagents?: boolean;
  /** Throws when the session cannot be read. */
  open(address: Address, scope: CallScope): Promise<Session | Unrecognised>;
  /** Whether a session can move on to another path. */
  readonly spansFiles?: boolean | undefined;
  readonly processes?: ProcessRules | undefined;
  /** Without it, the harness is named as one that records no tokens. */
  readonly usage?: (() => Promise<UsageModule>) | undefined;
  /** Whether all that a session says, its title too, stands in its one plain file, so that the bytes can rule it out. */
  readonly isSelfContained?: boolean | undefined;
  /** The command that continues a session. */
  resume?(nativeId: string, path: string, scope: CallScope): readonly string[];
}
