import { sep } from "node:path";
import { codeOf, messageOf } from "../failure";
import { MAX_RECORD_BYTES, TooLarge } from "./limits";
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

const SLICE_MS = 10;

/** A `Scope` that also shares the event loop and lends buffers. */
export class CallScope implements Scope {
  /** Read buffers that are free to borrow; fresh memory costs more than the read that fills it. */
  readonly spareBuffers: Buffer[] = [];
  private readonly reported = new Map<string, Diagnostic>();
  private readonly computed = new Map<string, unknown>();
  private pausedAt: number;

  constructor(
    readonly system: System,
    readonly signal: AbortSignal | undefined,
  ) {
    this.pausedAt = system.now();
  }

  get diagnostics(): Diagnostic[] {
    return [...this.reported.values()];
  }

  /** Reads are synchronous, which is several times faster, so long loops ask this and then `pause`. */
  isPauseDue(): boolean {
    return this.system.now() - this.pausedAt >= SLICE_MS;
  }

  async pause(): Promise<void> {
    await new Promise(setImmediate);
    this.pausedAt = this.system.now();
    this.throwIfAborted();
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
    if (!this.reported.has(key)) this.reported.set(key, { reason, path, message });
  }

  reportThrown(path: string, thrown: unknown): void {
    if (thrown instanceof Aborted) throw thrown;
    this.report(codeOf(thrown) === "ETOOLARGE" ? "too-large" : "unreadable", path, messageOf(thrown));
  }

  once<Value>(key: string, compute: () => Value): Value {
    if (!this.computed.has(key)) this.computed.set(key, compute());
    return this.computed.get(key) as Value;
  }

  private kindBehindLink(path: string): FileKind {
    const target = this.stat(path);
    if (!target) this.report("unreadable", path, "the link points to nothing");
    return target?.kind ?? "other";
  }
}

/** All bytes of a regular file of at most `limit` bytes. */
export function readWhole(file: OpenFile, limit: number): Buffer {
  const { kind, size } = file.stat;
  if (kind !== "file") throw new Error("not a regular file");
  if (size > limit) throw new TooLarge("the file", limit);
  const bytes = Buffer.allocUnsafe(size);
  const count = file.read(bytes, size, 0);
  return count === size ? bytes : bytes.subarray(0, count);
}
