import { dirname } from "node:path";
import { toMs } from "../source/json";
import { type FileTraits, TranscriptFile } from "../source/transcript-file";
import { type CallScope, STOP } from "../system/scope";
import type { FileStat } from "../system/system";
import { factsOf } from "./open";
import type { Identified, Query, Reader, Session, SessionRef } from "./reader";

/** What a format has learnt from the head of a file, and how to read the rest. `close` is for other files it opened. */
export type FileSession = Pick<Session, "facts" | "body" | "title" | "status" | "isAllInFile"> &
  Partial<Pick<Session, "close">>;

/** A format that keeps each session in a file of its own. */
export interface FileFormat
  extends FileTraits,
    Pick<Reader, "backend" | "processes" | "resume" | "usage" | "isSelfContained"> {
  /** The transcripts in a home. Subagents that live under their parent are left to `children`. */
  find(home: string, scope: CallScope): Iterable<string>;
  /** `null` when the file is not in this format. */
  open(file: TranscriptFile, scope: CallScope): FileSession | null | Promise<FileSession | null>;
  /** The start of the native id, where the path shows it. It only saves reading; the header decides. */
  idInPath?(path: string): string | null;
  /** The transcripts of the subagents that are stored under a session. */
  children?(path: string, nativeId: string, scope: CallScope): readonly string[];
  /** All that `children` would give in a home, without a look at any parent. */
  findSubagents?(home: string, scope: CallScope): Iterable<string>;
  /** Whether `find` gave a file that may be a subagent, which only its header can tell. */
  mayBeSubagent?(path: string): boolean;
  /** The transcripts among which such subagents of a session lie. Default: all that `find` gives. */
  neighbours?(path: string, scope: CallScope): Iterable<string>;
  /** Whether one session can have several files, of which the newest is current. */
  readonly newestFileWins?: boolean | undefined;
}

// Two files whose names share this much of an id hold one session.
const WHOLE_ID_LENGTH = 32;

/** The reader of a format of files. */
export class FileReader implements Reader {
  readonly backend: string;
  readonly spansFiles: Reader["spansFiles"];
  readonly processes: Reader["processes"];
  readonly resume: Reader["resume"];
  readonly usage: Reader["usage"];
  readonly isSelfContained: Reader["isSelfContained"];
  readonly listsSubagents: boolean;

  constructor(private readonly format: FileFormat) {
    this.backend = format.backend;
    this.spansFiles = format.newestFileWins;
    this.processes = format.processes;
    this.resume = format.resume;
    this.usage = format.usage;
    this.isSelfContained = format.isSelfContained;
    this.listsSubagents = format.findSubagents !== undefined || format.children === undefined;
  }

  async list(homes: readonly string[], query: Query, scope: CallScope): Promise<SessionRef[]> {
    const { earliestMs = Number.NEGATIVE_INFINITY, alsoIds = [], idPrefix } = query;
    const refs: SessionRef[] = [];
    const subagents = query.withSubagents ? await this.subagentFiles(homes, scope) : [];
    await scope.each((await this.files(homes, scope)).concat(subagents), (file) => {
      if (idPrefix !== undefined && !this.mayHaveId(file.path, idPrefix)) return;
      const stat = file.stat(scope);
      if (!stat || (stat.modifiedMs < earliestMs && !alsoIds.some((id) => file.path.includes(id)))) return;
      if (stat.kind === "file") refs.push(this.refTo(file.path, stat));
      else scope.report("unreadable", file.path, "not a regular file");
    });
    return query.withSucceeded ? refs : this.currentFiles(refs, scope);
  }

  async children(
    parent: Identified,
    homes: readonly string[],
    earliestMs: number,
    scope: CallScope,
  ): Promise<SessionRef[]> {
    const { nativeId, startedAt } = parent.facts;
    const nested = this.writtenSince(earliestMs, this.format.children?.(parent.path, nativeId, scope) ?? [], scope);
    // No subagent was written before its parent started.
    const since = Math.max(earliestMs, toMs(startedAt) ?? Number.NEGATIVE_INFINITY);
    const beside = this.format.mayBeSubagent
      ? await (await this.suspects(parent.path, homes, scope)).childrenOf(nativeId, since)
      : [];
    return [...nested, ...beside.filter(({ stat }) => stat.modifiedMs >= earliestMs)];
  }

  async open({ path }: { readonly path: string }, scope: CallScope): ReturnType<Reader["open"]> {
    const file = await TranscriptFile.open(path, this.format, scope);
    let opened: FileSession | null = null;
    try {
      opened = await this.format.open(file, scope);
      if (!opened) return { cause: file.whyUnrecognised() };
      const { facts, body, title, status, isAllInFile, close: closeOthers } = opened;
      const close = (): void => {
        closeOthers?.();
        file.close();
      };
      return { reader: this, path, file, stat: file.stat, facts, body, title, status, isAllInFile, close };
    } finally {
      if (!opened) file.close();
    }
  }

  /** Every transcript in the homes by name, listed once in a call. */
  files(homes: readonly string[], scope: CallScope): Promise<FoundFile[]> {
    return scope.once(`${this.backend} files`, async () => {
      const files: FoundFile[] = [];
      for (const home of homes) {
        await scope.each(this.format.find(home, scope), (path) => files.push(this.found(path, scope)));
      }
      return files;
    });
  }

  refTo(path: string, stat: FileStat): SessionRef {
    const { format } = this;
    return {
      reader: this,
      path,
      stat,
      idHint: format.idInPath?.(path) ?? null,
      mayBeSubagent: format.mayBeSubagent?.(path) ?? false,
      isPacked: format.packed !== undefined && path.endsWith(format.packed.suffix),
    };
  }

  private async subagentFiles(homes: readonly string[], scope: CallScope): Promise<FoundFile[]> {
    const files: FoundFile[] = [];
    for (const home of homes) {
      await scope.each(this.format.findSubagents?.(home, scope) ?? [], (path) => files.push(new FoundFile(path)));
    }
    return files;
  }

  /** Those of the paths that are regular files, last written at or after a time. */
  protected writtenSince(earliestMs: number, paths: readonly string[], scope: CallScope): SessionRef[] {
    return paths.flatMap((path) => {
      const stat = scope.stat(path);
      return stat?.kind === "file" && stat.modifiedMs >= earliestMs ? [this.refTo(path, stat)] : [];
    });
  }

  private mayHaveId(path: string, prefix: string): boolean {
    const hint = this.format.idInPath?.(path)?.toLowerCase();
    return !hint || hint.startsWith(prefix) || prefix.startsWith(hint);
  }

  /** A file that may be a subagent is met again among its parent's neighbours. */
  private found(path: string, scope: CallScope): FoundFile {
    const isMetAgain = this.format.neighbours && this.format.mayBeSubagent?.(path);
    return isMetAgain ? scope.once(`found file ${path}`, () => new FoundFile(path)) : new FoundFile(path);
  }

  private suspects(parentPath: string, homes: readonly string[], scope: CallScope): Promise<Suspects> {
    const { neighbours } = this.format;
    return scope.once(`${this.backend} suspects in ${neighbours ? dirname(parentPath) : "every home"}`, async () => {
      const files = neighbours
        ? Array.from(neighbours(parentPath, scope), (path) => this.found(path, scope))
        : await this.files(homes, scope);
      const refs: SessionRef[] = [];
      await scope.each(files, (file) => {
        const stat = this.format.mayBeSubagent?.(file.path) ? file.stat(scope) : null;
        if (stat?.kind === "file") refs.push(this.refTo(file.path, stat));
      });
      const cheap = refs.filter(({ isPacked }) => !isPacked);
      return new Suspects(await this.currentFiles(cheap, scope), scope);
    });
  }

  /** Of each session's files, the newest. */
  private async currentFiles(refs: SessionRef[], scope: CallScope): Promise<SessionRef[]> {
    refs.sort(newestFirst);
    if (!this.format.newestFileWins) return refs;
    const namesakes = new Map<string | null, number>();
    for (const { idHint } of refs) namesakes.set(idHint, (namesakes.get(idHint) ?? 0) + 1);
    const current = new Map<string, SessionRef>();
    const offer = (id: string, ref: SessionRef): unknown => current.has(id) || current.set(id, ref);
    await scope.each(refs, (ref) => {
      const { idHint, path } = ref;
      if (namesakes.get(idHint) === 1) return offer(path, ref);
      if (idHint !== null && idHint.length >= WHOLE_ID_LENGTH) return offer(idHint, ref);
      return factsOf(ref, scope).then((facts) => offer(facts?.nativeId ?? path, ref));
    });
    return [...current.values()];
  }
}

/** A path that should be a transcript. The system is asked about it at most once. */
export class FoundFile {
  private known: FileStat | null | undefined;

  constructor(readonly path: string) {}

  stat(scope: CallScope): FileStat | null {
    if (this.known === undefined) this.known = scope.stat(this.path);
    return this.known;
  }
}

/** Files that may be subagents, whose headers are read from the newest back, as far as a parent needs. */
class Suspects {
  private readonly byParent = new Map<string, SessionRef[]>();
  private readCount = 0;

  constructor(
    private readonly newestFirst: readonly SessionRef[],
    private readonly scope: CallScope,
  ) {}

  async childrenOf(nativeId: string, earliestMs: number): Promise<readonly SessionRef[]> {
    await this.scope.each(this.unread(), async (ref) => {
      if (ref.stat.modifiedMs < earliestMs) return STOP;
      this.readCount++;
      const parent = (await factsOf(ref, this.scope))?.parent;
      if (parent?.evidence !== "subagent") return undefined;
      const siblings = this.byParent.get(parent.id) ?? [];
      this.byParent.set(parent.id, siblings);
      return siblings.push(ref);
    });
    return this.byParent.get(nativeId) ?? [];
  }

  private *unread(): Generator<SessionRef> {
    for (let ref = this.newestFirst[this.readCount]; ref; ref = this.newestFirst[this.readCount]) yield ref;
  }
}

// Of two files written in one tick, the later name is the later file: `<id>_<rewind>.jsonl`, or `.jsonl` after `.json`.
function newestFirst(a: SessionRef, b: SessionRef): number {
  return b.stat.modifiedMs - a.stat.modifiedMs || (a.path < b.path ? 1 : -1);
}
