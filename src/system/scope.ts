import { sep } from "node:path";
import { codeOf, messageOf } from "../failure";
import { wellFormed } from "../text/unicode";
import type { OpenDatabase } from "./database";
import { MAX_RECORD_BYTES, TooLarge, Unreadable } from "./limits";
import type { FileKind, FileStat, OpenFile, System } from "./system";

/**
 * Why something was left out of an answer, or deserves a look.
 * @public
 */
export type DiagnosticReason =
  | "unreadable"
  | "unrecognised"
  | "too-large"
  | "malformed-line"
  | "internal-error"
  | "store-unreadable"
  | "platform-unsupported"
  | "socket-dir-read-error"
  | "socket-symlink-rejected"
  | "socket-not-a-socket"
  | "socket-indeterminate"
  | "garden-id-socket-conflict"
  | "record-less-socket"
  | "malformed-socket-name";

/**
 * A folder, file or socket that could not be used. It costs only its own row.
 * @public
 */
export interface Diagnostic {
  readonly reason: DiagnosticReason;
  readonly path: string;
  readonly message: string;
}

/**
 * One name in a folder, with links followed.
 * @public
 */
export interface Listed {
  readonly name: string;
  readonly path: string;
  readonly kind: FileKind;
}

/**
 * File access for the length of one call. Nothing here throws: what is missing is empty or `null`, and what
 * cannot be read also becomes a diagnostic.
 * @public
 */
export interface Scope {
  readonly system: System;
  list(folder: string): readonly Listed[];
  stat(path: string): FileStat | null;
  /** A side file of up to 16 MiB, without its byte order mark. */
  readText(path: string): string | null;
  report(reason: DiagnosticReason, path: string, message: string): void;
  /** Computes a value at most once in this call. */
  once<Value>(key: string, compute: () => Value): Value;
}

/** Thrown at a pause once the caller's signal has fired. */
export class Aborted extends Error {}

/** What a visitor gives to end its loop. */
export const STOP: unique symbol = Symbol("stop");

const SLICE_SECONDS = 0.01;

/** A `Scope` that also shares the event loop and lends buffers. */
export class CallScope implements Scope {
  /** Read buffers that are free to borrow; fresh memory costs more than the read that fills it. */
  readonly spareBuffers: Buffer[] = [];
  private readonly reported = new Map<string, Diagnostic>();
  private readonly computed = new Map<string, unknown>();
  // Not the system's clock, which may stand still.
  private pausedAt = process.uptime();

  constructor(
    readonly system: System,
    readonly signal: AbortSignal | undefined,
    private readonly databases: Map<string, Promise<OpenDatabase>> = new Map(),
  ) {}

  /** A scope of the same call, with diagnostics of its own. */
  aside(): CallScope {
    return new CallScope(this.system, this.signal, this.databases);
  }

  /** Opened at most once in a call, and closed at its end. Rejects when it cannot be read. */
  database(path: string): Promise<OpenDatabase> {
    const opened =
      this.databases.get(path) ??
      this.system.openDatabase?.(path) ??
      Promise.reject(new Unreadable("this System opens no databases"));
    this.databases.set(path, opened);
    return opened;
  }

  /** Ends the call. */
  async close(): Promise<void> {
    for (const opened of await Promise.allSettled(this.databases.values())) {
      if (opened.status === "fulfilled") opened.value.close();
    }
  }

  get diagnostics(): Diagnostic[] {
    return [...this.reported.values()];
  }

  /**
   * Visits items in turn, until `visit` gives `STOP`; says whether it saw them all. Reads are synchronous, which is
   * several times faster, so every long loop goes through here to share the event loop and to honour the signal.
   */
  async each<Item>(items: Iterable<Item>, visit: (item: Item) => unknown): Promise<boolean> {
    for (const item of items) {
      if (process.uptime() - this.pausedAt >= SLICE_SECONDS) await this.pause();
      const outcome = visit(item);
      if ((outcome instanceof Promise ? await outcome : outcome) === STOP) return false;
    }
    return true;
  }

  throwIfAborted(): void {
    if (this.signal?.aborted) throw new Aborted();
  }

  list(folder: string): readonly Listed[] {
    const listed: Listed[] = [];
    try {
      for (const { name, kind } of this.system.list(folder)) {
        const path = folder + sep + name;
        listed.push({ name, path, kind: kind === "symlink" ? this.kindBehindLink(path) : kind });
      }
    } catch (thrown) {
      if (codeOf(thrown) !== "ENOENT") this.reportThrown(folder, thrown);
    }
    return listed;
  }

  stat(path: string): FileStat | null {
    try {
      return this.system.stat(path);
    } catch (thrown) {
      this.reportThrown(path, thrown);
      return null;
    }
  }

  readText(path: string): string | null {
    if (!this.stat(path)) return null;
    let file: OpenFile | undefined;
    try {
      file = this.system.open(path, "follow");
      return new TextDecoder().decode(readWhole(file, MAX_RECORD_BYTES));
    } catch (thrown) {
      if (codeOf(thrown) !== "ENOENT") this.reportThrown(path, thrown);
      return null;
    } finally {
      file?.close();
    }
  }

  report(reason: DiagnosticReason, path: string, message: string): void {
    const key = `${reason} ${path}`;
    if (!this.reported.has(key))
      this.reported.set(key, { reason, path: wellFormed(path), message: wellFormed(message) });
  }

  reportThrown(path: string, thrown: unknown): void {
    if (thrown instanceof Aborted) throw thrown;
    this.report(reasonFor(thrown), path, messageOf(thrown));
  }

  once<Value>(key: string, compute: () => Value): Value {
    if (!this.computed.has(key)) this.computed.set(key, compute());
    return this.computed.get(key) as Value;
  }

  private async pause(): Promise<void> {
    await new Promise(setImmediate);
    this.pausedAt = process.uptime();
    this.throwIfAborted();
  }

  private kindBehindLink(path: string): FileKind {
    const target = this.stat(path);
    if (!target) this.report("unreadable", path, "the link points to nothing");
    return target?.kind ?? "other";
  }
}

/** A fault of the file has a code, as the system's errors do. Anything else is a fault of the code that read it. */
export function reasonFor(thrown: unknown): "too-large" | "unreadable" | "internal-error" {
  if (thrown instanceof TooLarge) return "too-large";
  return codeOf(thrown) === undefined ? "internal-error" : "unreadable";
}

/** All bytes of a regular file of at most `limit` bytes. */
export function readWhole(file: OpenFile, limit: number): Buffer {
  const { kind, size } = file.stat;
  if (kind !== "file") throw new Unreadable("not a regular file");
  if (size > limit) throw new TooLarge("the file", limit);
  const bytes = Buffer.allocUnsafe(size);
  const count = file.read(bytes, size, 0);
  return count === size ? bytes : bytes.subarray(0, count);
}
