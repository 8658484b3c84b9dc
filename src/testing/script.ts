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

/** A script with its defaults filled in. */
export type FullScript = Script & { readonly model: string; readonly at: string };

/**
 * A file to write; `path` is relative to the user's home folder.
 * @public
 */
export interface BuiltFile {
  readonly path: string;
  readonly text: string;
}

/** What each kind of step becomes in one harness. */
interface Grammar {
  user(text: string): object[];
  reply(text: string, thinking: string | undefined, tokens: number): object[];
  call(calls: readonly { readonly id: string; readonly name: string; readonly input: object }[]): object[];
  result(id: string, name: string, output: string): object[];
  interrupted(): object[];
  failed(error: string): object[];
}

/** The input of a request that a script does not size. */
export const DEFAULT_TIME = "2027-01-01T00:00:00.000Z";
export const DEFAULT_TOKENS = 1000;

export function play(steps: readonly Step[], grammar: Grammar): object[] {
  const names = new Map<string, string>();
  return steps.flatMap((step) => {
    if ("user" in step) return grammar.user(step.user);
    if ("reply" in step) return grammar.reply(step.reply, step.thinking, step.tokens ?? DEFAULT_TOKENS);
    if ("result" in step) return grammar.result(step.result, names.get(step.result) ?? "", step.output);
    if ("end" in step) return step.end === "failed" ? grammar.failed(step.error) : grammar.interrupted();
    for (const { id, name } of step.call) names.set(id, name);
    return grammar.call(step.call.map((call) => ({ input: {}, ...call })));
  });
}

export function jsonLines(entries: readonly object[]): string {
  return entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");
}

export function textBlocks(text: string): object[] {
  return [{ type: "text", text }];
}
