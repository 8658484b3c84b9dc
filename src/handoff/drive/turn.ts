import { SESSION_ID } from "../call";
import type { Driver } from "../host/driver";
import type { Answer } from "../host/envelope";

/**
 * An answer, and how a person takes its session from there.
 * @public
 */
export interface Reply extends Answer {
  /** The host's own command to go on interactively; `null` if it named no session. */
  readonly resume_command: { readonly argv: readonly string[]; readonly cwd: string } | null;
}

/**
 * A finished turn, in one form for every host.
 * @public
 */
export interface Turn extends Reply {
  readonly ok: true;
  readonly host: string;
}

export function replyOf(answer: Answer, driver: Driver, cwd: string): Reply {
  const id = answer.session_id ?? "";
  return { ...answer, resume_command: SESSION_ID.test(id) ? { argv: [driver.cli, ...driver.reopen(id)], cwd } : null };
}
