import { createReadStream } from "node:fs";
import { okAsync, type ResultAsync } from "neverthrow";
import type { Failure } from "../../failure";
import type { PromptOptions, RenderOptions, SkillOptions, TakeOverOptions } from "../../handoff";
import { readStream } from "../../handoff/input/text";
import { parseInputs } from "../../handoff/prompt/inputs";
import type { Arguments, Flags } from "../arguments";

export const ROOT_FLAG: Flags = {
  root: { value: "DIR", help: "holds ROLE/prompts/NAME.md (default: agents/roles, else the samples)" },
};
export const PROMPT_FLAGS: Flags = {
  role: { value: "ROLE", help: "the role (required)" },
  prompt: { value: "NAME", help: "one of the role's prompts (required)" },
  ...ROOT_FLAG,
};
export const RENDER_FLAGS: Flags = {
  ...PROMPT_FLAGS,
  "inputs-json": { value: "FILE", help: "the inputs, as a JSON object; - is stdin" },
};
export const SKILL_FLAGS: Flags = {
  "skills-root": { value: "DIR", multiple: true, help: "holds ID/SKILL.md; repeats (default: the hosts' folders)" },
};
export const TIMEOUT_FLAG: Flags = { timeout: { value: "SECONDS", help: "the time that a turn gets (default: 90)" } };

export function promptOptions(args: Arguments): PromptOptions {
  return { role: args.required("role"), prompt: args.required("prompt"), root: args.text("root") };
}

export function renderOptions(args: Arguments): ResultAsync<RenderOptions, Failure<string>> {
  return withInputs(args, promptOptions(args));
}

/** With `--from`, the role and the prompt have defaults. */
export function launchOptions(
  args: Arguments,
): ResultAsync<RenderOptions | Omit<TakeOverOptions, "host">, Failure<string>> {
  const from = args.text("from");
  if (from === undefined) return renderOptions(args);
  return withInputs(args, { from, role: args.text("role"), prompt: args.text("prompt"), root: args.text("root") });
}

function withInputs<Options>(args: Arguments, options: Options): ResultAsync<Options, Failure<string>> {
  const file = args.text("inputs-json");
  if (file === undefined) return okAsync(options);
  return readArgument(file)
    .andThen(parseInputs)
    .map((inputs) => ({ ...options, inputs }));
}

export function skillOptions(args: Arguments): SkillOptions {
  return { skillsRoots: args.list("skills-root") };
}

/** The text of a `FILE|-` argument. It is read as a stream, since a shell's `<(…)` gives a pipe. */
export function readArgument(file: string): ResultAsync<string, Failure<string>> {
  return file === "-" ? readStream(process.stdin, "stdin") : readStream(createReadStream(file), file);
}
