import { err, ok, type Result, ResultAsync } from "neverthrow";
import * as z from "zod/mini";
import { type Failure, messageOf } from "../failure";
import { check } from "./input/shape";
import { InputsSchema } from "./prompt/inputs";
import type { Env } from "./surroundings";

/**
 * How every call can fail. After `invalid-options` nothing was done. `system-error` is for what the machine threw
 * outside any one file, as when the working folder is gone.
 * @public
 */
export interface CallFailure extends Failure<"invalid-options" | "system-error"> {
  /** The known option that was at fault, if one was. */
  readonly option?: string;
}

export const SESSION_ID = /^[A-Za-z0-9][\w.-]{0,127}$/;

const text = z.string();
// An empty path is usually a variable that was not set, and must not fall back on the default.
const path = z.string().check(z.regex(/^[^\0]+$/, "expected a path"));
const amount = z.custom<number>((value) => typeof value === "number" && value >= 0, "expected a number, 0 or more");
const count = amount.check(z.refine((value) => Math.floor(value) === value, "expected a whole number"));

// Every option of this entry point, so that one object can serve several calls.
const OPTIONS = {
  // Not `z.record`, which wants a plain object: `process.env` is none.
  env: z.custom<Env>(isEnv, "expected an object of names and texts"),
  stateDir: path,
  root: path,
  skillsRoots: z.array(path),
  cwd: path,
  role: text,
  prompt: text,
  inputs: InputsSchema,
  host: text,
  from: text.check(z.minLength(1, "expected a selector")),
  timeoutSeconds: z.number().check(z.positive(), z.maximum(7 * 86_400)),
  resume: text.check(z.regex(SESSION_ID, "not a session id")),
  allowTools: z.boolean(),
  signal: z.instanceof(AbortSignal),
  runner: z.custom((value) => typeof value === "function", "expected a function"),
  task: text,
  body: text,
  skillHint: z.nullable(text),
  limit: count,
  olderThanSeconds: amount,
  token: text,
  allowedHosts: z.array(text),
  allowedOrigins: z.array(text),
  maxDrives: count,
};
const Options = z.partial(z.strictObject(OPTIONS));

type OptionName = keyof typeof OPTIONS;

/** Runs the body of a public function: checks its options, of which `required` must be there, and lets nothing be thrown. */
export function call<Value, Fault>(
  options: unknown,
  required: readonly OptionName[],
  body: () => PromiseLike<Result<Value, Fault>>,
): ResultAsync<Value, Fault | CallFailure> {
  const run = async (): Promise<Result<Value, Fault | CallFailure>> => {
    const checked = checkOptions(options, required);
    if (checked.isErr()) return err(checked.error);
    try {
      return await body();
    } catch (thrown) {
      return err({ reason: "system-error", message: messageOf(thrown) });
    }
  };
  return new ResultAsync(run());
}

export function checkOptions(options: unknown, required: readonly OptionName[]): Result<void, CallFailure> {
  const checked = check(Options, options);
  if (checked.isErr()) {
    const { path, message } = checked.error;
    return err(path.length ? { ...invalid(message), option: String(path[0]) } : invalid(`options: ${message}`));
  }
  const option = required.find((name) => checked.value[name] === undefined);
  return option ? err({ ...invalid(`${option}: is required`), option }) : ok();
}

/** The host that a failure's record names, even where other options are not sound. */
export function hostIn(options: unknown): string {
  return check(z.object({ host: OPTIONS.host }), options).unwrapOr({ host: "" }).host;
}

/** Likewise, the environment in which that host is looked for. */
export function envIn(options: unknown): Env {
  return check(z.object({ env: OPTIONS.env }), options).unwrapOr({ env: process.env }).env;
}

export function invalid(message: string): Failure<"invalid-options"> {
  return { reason: "invalid-options", message };
}

function isEnv(value: unknown): boolean {
  if (!InputsSchema.safeParse(value).success) return false;
  return Object.values(Object(value)).every((each) => each === undefined || typeof each === "string");
}
