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
   * The same in every copy of the request, and in no other request of this backend; of two with one id, the first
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
