import { err, ok, type Result } from "neverthrow";
import { type Failure, messageOf } from "../../failure";
import type { Driver } from "../host/driver";
import { hasEnded } from "../host/envelope";
import type { DriveReason } from "./failure";
import { type Runner, type RunOutput, type RunRequest, runProcess } from "./runner";
import { quote } from "./verdict";

interface Controls {
  readonly signal?: AbortSignal | undefined;
  readonly runner?: Runner | undefined;
  readonly allowTools?: boolean | undefined;
}

/** Runs a host until it exits, has printed its whole result, runs out of time or is aborted. */
export async function runWithin(
  seconds: number,
  driver: Driver,
  request: Omit<RunRequest, "signal">,
  { signal, runner = runProcess, allowTools = false }: Controls,
): Promise<Result<RunOutput, Failure<DriveReason>>> {
  const aborted: Failure<DriveReason> = { reason: "aborted", message: `the turn of ${request.command} was aborted` };
  if (signal?.aborted) return err(aborted);
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  const timer = setTimeout(abort, seconds * 1000);
  signal?.addEventListener("abort", abort);
  // A tool may have started work in the background, which the host waits for in silence.
  const mayStillWork = (stdout: string): boolean =>
    allowTools &&
    driver
      .read(stdout)
      .map(({ tool_calls }) => tool_calls.length > 0)
      .unwrapOr(false);
  const isDone = (stdout: string): boolean => hasEnded(stdout, driver.ending) && !mayStillWork(stdout);
  try {
    const output = await runner({ ...request, signal: stop.signal, isDone });
    if (!stop.signal.aborted) return output.mapErr(({ reason, message }) => ({ reason, message: quote(message) }));
    if (output.isOk() && hasEnded(output.value.stdout, driver.ending)) return ok({ ...output.value, exit: 0 });
    // A host that waits for a login or retries for ever usually says so.
    const words = output.isOk() && quote(output.value.stderr);
    const message = `${request.command} timed out after ${seconds} s${words ? `: ${words}` : ""}`;
    return err(signal?.aborted ? aborted : { reason: "timeout", message });
  } catch (thrown) {
    if (signal?.aborted) return err(aborted);
    return err({
      reason: stop.signal.aborted ? "timeout" : "spawn-failed",
      message: `${request.command}: ${quote(messageOf(thrown))}`,
    });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}
