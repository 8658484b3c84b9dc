import type { Failure } from "../../failure";
import type { Reply } from "./turn";

/**
 * The coarse class of a failure in a JSON record. The `reason` beside it is finer.
 * @public
 */
export type ErrorKind =
  | "unsupported-host"
  | "empty-prompt"
  | "timeout"
  | "cli-missing"
  | "spawn-failed"
  | "nonzero-exit"
  | "bad-envelope"
  | "session-expired"
  | "render-error";

/**
 * Why a turn gave no answer.
 * @public
 */
export type DriveReason =
  | Exclude<ErrorKind, "render-error">
  | "invalid-options"
  | "system-error"
  | "too-large"
  | "project-hooks"
  | "aborted"
  | "host-error"
  | "empty-answer"
  | "cut-answer"
  | "output-too-large";

/**
 * A turn that gave no whole answer. Where the host said why, `message` holds its words, with secrets masked.
 * @public
 */
export interface DriveFailure extends Failure<DriveReason> {
  readonly host: string;
  readonly error_kind: ErrorKind;
  /** With `cut-answer`: the answer as far as it came. */
  readonly partial?: Reply;
}

export function errorKind(reason: DriveReason): ErrorKind {
  switch (reason) {
    case "invalid-options":
    case "system-error":
    case "too-large":
    case "project-hooks":
      return "spawn-failed";
    case "aborted":
      return "nonzero-exit";
    case "host-error":
    case "empty-answer":
    case "cut-answer":
    case "output-too-large":
      return "bad-envelope";
    default:
      return reason;
  }
}

/** A failure as it is printed and logged: the counterpart of a turn. */
export function failureRecord({
  host,
  message,
  error_kind,
  reason,
  partial,
}: DriveFailure): Readonly<Record<string, unknown>> {
  return { ok: false, host, error: message, error_kind, reason, ...(partial && { partial }) };
}
