import { asCount, type Entry } from "../source/json";
import type { Line } from "../source/log";

/**
 * The tokens of one request to a model, or of several.
 * @public
 */
export interface Tokens {
  /** Without what was read from the cache or written to it. */
  readonly input: number;
  /** With reasoning. */
  readonly output: number;
  readonly cacheRead: number;
  readonly cacheWrite: number;
}

/**
 * One request to a model, as its harness recorded it.
 * @public
 */
export interface ModelRequest extends Tokens {
  /**
   * The same in every copy of the request, and in no other request; of two with one id, the first
   * counts. `null` for a request that is never copied.
   */
  readonly id: string | null;
  /** Milliseconds since the epoch. Without one, the session's last write stands in. */
  readonly atMs: number | null;
  /** Its id, without the provider. */
  readonly model: string | null;
  readonly provider?: string | null;
  /** OpenAI's `priority` or `flex`, which have prices of their own. */
  readonly serviceTier?: string | null;
  /** The part of `cacheWrite` that is kept for an hour, and costs more. */
  readonly cacheWriteHour?: number;
  /** The harness's own figure, in dollars. Zero counts as none. */
  readonly costUsd?: number | null;
  /** How many requests these are the total of, where a harness records only totals. Default: 1. */
  readonly count?: number;
  /** The native id of the session that made the request, if this session is a fork that only copied it. */
  readonly copiedFrom?: string | null;
}

/** Where a harness reports a session's requests. The window, prices, groups and subagents are not its concern. */
export interface Tally {
  /** Says whether there were any tokens: a reply without them is no request. */
  count(request: ModelRequest): boolean;
  /** A line's entry. One that cannot be read is empty, and becomes a diagnostic. */
  read(line: Line): Entry;
}

/** The tokens of a harness whose `input` includes the cache. */
export function withoutCache(input: unknown, output: unknown, read: unknown, written: unknown): Tokens {
  const cacheRead = asCount(read);
  const cacheWrite = asCount(written);
  return {
    input: Math.max(0, asCount(input) - cacheRead - cacheWrite),
    output: asCount(output),
    cacheRead,
    cacheWrite,
  };
}

/**
 * A line from the last `mark` in it on, as Latin-1; empty if there is none. A mark that holds a quote cannot be part of
 * a message's text, where quotes are escaped.
 */
export function lastPart(line: Line, mark: Buffer): string {
  const bytes = line.bytes?.();
  const start = bytes?.lastIndexOf(mark) ?? -1;
  return bytes && start >= 0 ? bytes.toString("latin1", start) : "";
}

/** Joins fields as they were read. An object is damage, and may not even turn into text. */
export function requestId(...fields: unknown[]): string {
  return fields.map((field) => (typeof field === "object" ? "" : field)).join(" ");
}
