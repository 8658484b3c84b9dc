// What the writers of all harnesses share.
import type { BuiltFile, Script, Step } from "../script";

/** A script with its defaults filled in. */
export type FullScript = Script & { readonly model: string; readonly at: string };

/** A transcript, then its side files. */
export type Writer = (script: FullScript) => [BuiltFile, ...BuiltFile[]];

/** What each kind of step becomes in one harness. */
interface Spelling {
  user(text: string): object[];
  reply(text: string, thinking: string | undefined, tokens: number): object[];
  call(calls: readonly { readonly id: string; readonly name: string; readonly input: object }[]): object[];
  result(id: string, name: string, output: string): object[];
  interrupted(): object[];
  failed(error: string): object[];
}

/** The input of a request that a script does not size. */
export const DEFAULT_TOKENS = 1000;

/** The entries that the steps become, in order. */
export function play(steps: readonly Step[], spelling: Spelling): object[] {
  const names = new Map<string, string>();
  return steps.flatMap((step) => {
    if ("user" in step) return spelling.user(step.user);
    if ("reply" in step) return spelling.reply(step.reply, step.thinking, step.tokens ?? DEFAULT_TOKENS);
    if ("result" in step) return spelling.result(step.result, names.get(step.result) ?? "", step.output);
    if ("end" in step) return step.end === "failed" ? spelling.failed(step.error) : spelling.interrupted();
    for (const { id, name } of step.call) names.set(id, name);
    return spelling.call(step.call.map((call) => ({ input: {}, ...call })));
  });
}

export function jsonLines(entries: readonly object[]): string {
  return entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");
}

export function textBlocks(text: string): object[] {
  return [{ type: "text", text }];
}

export function replyBlocks(text: string, thinking: string | undefined): object[] {
  return [...(thinking ? [{ type: "thinking", thinking }] : []), ...textBlocks(text)];
}

/** A folder, as a part of a file's name. */
export function slug(cwd: string): string {
  return cwd.replace(/[^A-Za-z0-9]/g, "-");
}

/** A time, as a part of a file's name. */
export function stamp(at: string): string {
  return at.replace(/[:.]/g, "-");
}
