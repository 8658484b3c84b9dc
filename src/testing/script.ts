/**
 * One step of a made-up conversation. A `call` step is one model response, and may hold several calls. `tokens` is
 * that request's input.
 * @public
 */
export type Step =
  | { readonly user: string }
  | { readonly reply: string; readonly thinking?: string; readonly tokens?: number }
  | { readonly call: readonly { readonly id: string; readonly name: string; readonly input?: object }[] }
  | { readonly result: string; readonly output: string }
  | { readonly end: "interrupted" }
  | { readonly end: "failed"; readonly error: string };

/**
 * A made-up session.
 * @public
 */
export interface Script {
  /** The native id; a UUID suits every harness. */
  readonly id: string;
  readonly cwd: string;
  readonly steps: readonly Step[];
  /** Default: `model-1`. */
  readonly model?: string;
  readonly title?: string;
  /** The time on every line. Default: the start of 2027. */
  readonly at?: string;
}

/**
 * A file to write; `path` is relative to the user's home folder.
 * @public
 */
export interface BuiltFile {
  readonly path: string;
  readonly text: string;
}

export const DEFAULT_TIME = "2027-01-01T00:00:00.000Z";
