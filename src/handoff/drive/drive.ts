import { realpath, stat } from "node:fs/promises";
import { err, ok, type Result, type ResultAsync, safeTry } from "neverthrow";
import * as z from "zod/mini";
import { type Failure, messageOf } from "../../failure";
import type { Answer } from "../host/envelope";
import { HOSTS } from "../host/table";
import { check } from "../input/shape";
import { checkPrompt, tooLarge } from "../input/text";
import type { Steps } from "../steps";
import { type Env, envOf, type Surroundings } from "../surroundings";
import { type DriveFailure, type DriveReason, errorKind } from "./failure";
import { restrict } from "./restrict";
import { type Runner, type RunOutput, type RunRequest, runProcess } from "./runner";
import { judge, quote } from "./verdict";

/**
 * How a turn is run.
 * @public
 */
export interface TurnOptions extends Surroundings {
  /** Where the host runs. Default: the working folder. */
  readonly cwd?: string | undefined;
  /** Default: 90. At most a week. */
  readonly timeoutSeconds?: number | undefined;
  /** The `session_id` of an earlier turn, to go on with that session. */
  readonly resume?: string | undefined;
  /** Leaves the host's own settings for tools and hooks in force. Default: no tools and no project hooks. */
  readonly allowTools?: boolean | undefined;
  /** Ends the turn, with every process that it started. */
  readonly signal?: AbortSignal | undefined;
  readonly runner?: Runner | undefined;
}

/**
 * A host, and the text to give it.
 * @public
 */
export interface DriveOptions extends TurnOptions {
  readonly host: string;
  readonly prompt: string;
}

/**
 * A finished turn, in one form for every host.
 * @public
 */
export interface Turn extends Answer {
  readonly ok: true;
  readonly host: string;
}

type Fault = Failure<DriveReason>;

const Options = z.object({
  prompt: z.string(),
  cwd: z._default(z.string(), "."),
  timeoutSeconds: z._default(z.number().check(z.positive(), z.maximum(7 * 86_400)), 90),
  resume: z.optional(z.string().check(z.regex(/^[A-Za-z0-9][\w.-]{0,127}$/, "not a session id"))),
  allowTools: z._default(z.boolean(), false),
});
const OUR_SECRETS: Env = { SITREP_TOKEN: undefined, SITREP_LOG_KEY: undefined };

/**
 * Runs one headless turn of a host, with the prompt as plain text on its stdin. Nothing is logged; see {@link launch}.
 * @public
 */
export function drive(options: DriveOptions): ResultAsync<Turn, DriveFailure> {
  const { host } = options;
  return ask(options)
    .map((answer): Turn => ({ ok: true, host, ...answer }))
    .mapErr(({ reason, message }) => ({ reason, message, host, error_kind: errorKind(reason) }));
}

function ask(options: DriveOptions): ResultAsync<Answer, Fault> {
  return safeTry(async function* (): Steps<Answer, Fault> {
    const driver = HOSTS.get(options.host);
    if (!driver) {
      const drivable = [...HOSTS].flatMap(([id, each]) => (each ? id : [])).join(", ");
      return err({ reason: "unsupported-host", message: `${options.host} cannot be driven; choose from ${drivable}` });
    }
    const { prompt, cwd, timeoutSeconds, resume, allowTools } = yield* check(Options, options).mapErr(invalid);
    if (resume && driver.sessionId?.test(resume) === false) {
      return err(invalid({ message: `resume: not a session id of ${options.host}` }));
    }
    yield* checkPrompt(prompt);
    const stdin = driver.stdin(prompt);
    if (driver.maxStdinBytes && Buffer.byteLength(stdin) > driver.maxStdinBytes) {
      return err(tooLarge(`a prompt for ${options.host}`, driver.maxStdinBytes));
    }
    const folder = yield* await realFolder(cwd);
    const limits = allowTools ? [] : yield* await restrict(driver, folder, options);
    const env = { ...envOf(options), ...OUR_SECRETS, ...driver.env, ...(!allowTools && driver.restricted.env) };
    const request = { command: driver.cli, args: driver.args(limits, resume), stdin, cwd: folder, env: defined(env) };
    return judge(driver, yield* await runWithin(timeoutSeconds, request, options), resume !== undefined);
  });
}

async function runWithin(
  seconds: number,
  request: Omit<RunRequest, "signal">,
  { signal, runner = runProcess }: TurnOptions,
): Promise<Result<RunOutput, Fault>> {
  const aborted: Fault = { reason: "aborted", message: `the turn of ${request.command} was aborted` };
  if (signal?.aborted) return err(aborted);
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  const timer = setTimeout(abort, seconds * 1000);
  signal?.addEventListener("abort", abort);
  try {
    const output = await runner({ ...request, signal: stop.signal });
    if (!stop.signal.aborted) return output;
    // A host that waits for a login or retries for ever usually says so.
    const words = output.isOk() && quote(output.value.stderr);
    const message = `${request.command} timed out after ${seconds} s${words ? `: ${words}` : ""}`;
    return err(signal?.aborted ? aborted : { reason: "timeout", message });
  } catch (thrown) {
    if (signal?.aborted) return err(aborted);
    return err({
      reason: stop.signal.aborted ? "timeout" : "spawn-failed",
      message: `${request.command}: ${messageOf(thrown)}`,
    });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}

async function realFolder(path: string): Promise<Result<string, Fault>> {
  const stats = await stat(path).catch(() => null);
  return stats?.isDirectory()
    ? ok(await realpath(path).catch(() => path))
    : err(invalid({ message: `cwd: no folder ${path}` }));
}

function invalid({ message }: { readonly message: string }): Fault {
  return { reason: "invalid-options", message };
}

function defined(env: Env): Env {
  return Object.fromEntries(Object.entries(env).filter(([, value]) => value !== undefined));
}
