import { realpath, stat } from "node:fs/promises";
import { err, ok, type Result, type ResultAsync, safeTry } from "neverthrow";
import type { Failure } from "../../failure";
import { call, hostIn, invalid } from "../call";
import { HOSTS, loadDriver } from "../host/table";
import { checkPrompt, tooLarge } from "../input/text";
import type { Steps } from "../steps";
import { type Env, envOf, type Surroundings } from "../surroundings";
import { type DriveFailure, type DriveReason, errorKind } from "./failure";
import { restrict } from "./restrict";
import type { Runner } from "./runner";
import { runWithin } from "./time-limit";
import { type Reply, replyOf, type Turn } from "./turn";
import { judge } from "./verdict";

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

type Fault = Failure<DriveReason> & { readonly partial?: Reply };

const DEFAULT_TIMEOUT_SECONDS = 90;
const OUR_SECRETS: Env = { SITREP_TOKEN: undefined, SITREP_LOG_KEY: undefined };

/**
 * Runs one headless turn of a host, with the prompt as plain text on its stdin. Nothing is logged; see {@link launch}.
 * @public
 */
export function drive(options: DriveOptions): ResultAsync<Turn, DriveFailure> {
  return call(options, ["host", "prompt"], () => ask(options))
    .map((reply): Turn => ({ ok: true, host: options.host, ...reply }))
    .mapErr(({ reason, message, partial }: Fault) => ({
      reason,
      message,
      host: hostIn(options),
      error_kind: errorKind(reason),
      ...(partial && { partial }),
    }));
}

function ask(options: DriveOptions): ResultAsync<Reply, Fault> {
  return safeTry(async function* (): Steps<Reply, Fault> {
    const driver = await loadDriver(options.host);
    if (!driver) {
      const drivable = [...HOSTS].flatMap(([id, each]) => (each ? id : [])).join(", ");
      return err({ reason: "unsupported-host", message: `${options.host} cannot be driven; choose from ${drivable}` });
    }
    const { prompt, cwd = ".", timeoutSeconds = DEFAULT_TIMEOUT_SECONDS, resume, allowTools = false } = options;
    if (resume && driver.sessionId?.test(resume) === false) {
      return err(invalid(`resume: not a session id of ${options.host}`));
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
    const output = yield* await runWithin(timeoutSeconds, driver, request, options);
    return judge(driver, output, resume !== undefined)
      .map((answer) => replyOf(answer, driver, folder))
      .mapErr(({ partial, ...fault }) => (partial ? { ...fault, partial: replyOf(partial, driver, folder) } : fault));
  });
}

async function realFolder(path: string): Promise<Result<string, Fault>> {
  const stats = await stat(path).catch(() => null);
  return stats?.isDirectory() ? ok(await realpath(path).catch(() => path)) : err(invalid(`cwd: no folder ${path}`));
}

function defined(env: Env): Env {
  return Object.fromEntries(Object.entries(env).filter(([, value]) => value !== undefined));
}
