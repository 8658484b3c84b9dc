import { err, ok, type Result } from "neverthrow";
import type { Failure } from "../../failure";
import { mask } from "../../text/mask";
import { oneLine, printable } from "../../text/printable";
import type { Driver } from "../host/driver";
import type { Answer } from "../host/envelope";
import { keepEnds } from "../input/text";
import type { DriveReason } from "./failure";
import type { RunOutput } from "./runner";

const MAX_QUOTE = 1000;
const STACK_FRAME = /^[ \t]+at .*/gm;

/** An answer only if the exit code, the envelope and the text all say so. */
export function judge(
  driver: Driver,
  output: RunOutput,
  resumed: boolean,
): Result<Answer, Failure<DriveReason> & { readonly partial?: Answer }> {
  const { exit, stdout, stderr } = output;
  const reading = driver.read(stdout);
  if (exit === 0 && reading.isOk()) {
    if (reading.value.text.trim()) return ok(reading.value);
    return err({ reason: "empty-answer", message: `${driver.cli} finished without an answer` });
  }
  const fault = reading.isErr() ? reading.error : undefined;
  if (fault?.reason === "cut-answer") {
    return err({ ...fault, message: `the answer of ${driver.cli} is cut short: ${quote(fault.message)}` });
  }
  const reported = fault?.reason === "host-error" ? fault.message : undefined;
  const words = quote(reported ?? (stderr.trim() || (fault ? stdout : "")));
  const failure = (reason: DriveReason, what: string): Result<never, Failure<DriveReason>> =>
    err({ reason, message: `${driver.cli} ${what}${words && `: ${words}`}` });

  if (resumed && driver.sessionGone.test(`${words}\n${quote(stderr)}`)) {
    return failure("session-expired", "does not know that session");
  }
  if (exit !== 0)
    return failure("nonzero-exit", typeof exit === "string" ? `was ended by ${exit}` : `exited with ${exit}`);
  if (reported !== undefined) return failure("host-error", "reported an error");
  return failure("bad-envelope", `gave output that is not a finished turn (${quote(fault?.message ?? "")})`);
}

/** A host's words on one line, masked before any cut. Of a long text both ends stay, since the cause may be at either. */
export function quote(text: string): string {
  const line = oneLine(keepEnds(mask(printable(text)), 100 * MAX_QUOTE).replace(STACK_FRAME, ""));
  return keepEnds(line, MAX_QUOTE);
}
