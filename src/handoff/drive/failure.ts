import type { Failure } from "../../failure";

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
  | "too-large"
  | "project-hooks"
  | "aborted"
  | "host-error"
  | "empty-answer"
  | "output-too-large";

/**
 * A turn that gave no answer. Where the host said why, `message` holds its words.
 * @public
 */
export interface DriveFailure extends Failure<DriveReason> {
  readonly host: string;
  readonly error_kind: ErrorKind;
}

export function errorKind(reason: DriveReason): ErrorKind {
  switch (reason) {
    case "invalid-options":
    case "too-large":
    case "project-hooks":
      return "spawn-failed";
    case "aborted":
      return "nonzero-exit";
    case "host-error":
    case "empty-answer":
    case "output-too-large":
      return "bad-envelope";
    default:
      return reason;
  }
}

/** A failure as it is printed and logged: the counterpart of a turn. */
export function failureRecord({ host, message, error_kind, reason }: DriveFailure): Readonly<Record<string, unknown>> {
  return { ok: false, host, error: message, error_kind, reason };
}
