import { err, ok, type ResultAsync, safeTry } from "neverthrow";
import { invalid } from "../call";
import type { LaunchOptions, TakeOverOptions } from "../launch-types";
import type { NamesFailure } from "../prompt/render";
import { inspectPrompt, type PromptFailure, type PromptOptions, sampleRoles } from "../prompt/roles";
import type { Steps } from "../steps";
import type { SessionFailure } from "./read-session";

const INPUT = "session";

type TakeOverFailure = SessionFailure | PromptFailure | NamesFailure;

/** The plain launch that carries a brief of the session `from`. */
export function prepareTakeOver(options: TakeOverOptions): ResultAsync<LaunchOptions, TakeOverFailure> {
  return safeTry(async function* (): Steps<LaunchOptions, TakeOverFailure> {
    if (options.inputs?.[INPUT] != null)
      return err(invalid(`inputs.${INPUT}: cannot be given beside from, which fills it`));
    const location = await locatePrompt(options);
    const { inputs } = yield* inspectPrompt(location);
    // A surplus input is ignored, and the host would get no brief.
    if (!inputs.some(({ name }) => name === INPUT)) {
      const message = `${location.role}/${location.prompt} has no input "${INPUT}" to take the brief`;
      return err({ reason: "unknown-input", message, names: [INPUT] });
    }
    const { readSession } = await import("./read-session");
    const { brief, cwd } = yield* readSession(options.from, options);
    return ok({
      ...options,
      ...location,
      inputs: { ...options.inputs, [INPUT]: brief },
      cwd: options.cwd ?? (cwd || undefined),
    });
  });
}

/** A project that has roles of its own need not have the default prompt among them. */
async function locatePrompt({ role, prompt, root }: TakeOverOptions): Promise<PromptOptions> {
  const location = { role: role ?? "developer", prompt: prompt ?? "take-over", root };
  if (role !== undefined || prompt !== undefined) return location;
  const own = await inspectPrompt(location);
  return own.isErr() && own.error.reason === "not-found" ? { ...location, root: sampleRoles() } : location;
}
