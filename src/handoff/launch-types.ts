import type { Failure } from "../failure";
import type { TurnOptions } from "./drive/drive";
import type { DriveReason, ErrorKind } from "./drive/failure";
import type { Reply, Turn } from "./drive/turn";
import type { HostStatus } from "./host/detect";
import type { TemplateFailure } from "./prompt/render";
import type { PromptFailure, RenderOptions } from "./prompt/roles";
import type { SkillOptions } from "./skill/roots";
import type { WriteFailure } from "./state/files";
import type { SessionFailure } from "./take-over/read-session";

/**
 * A role prompt, its inputs, and the host that is to get it.
 * @public
 */
export interface LaunchOptions extends RenderOptions, SkillOptions, TurnOptions {
  readonly host: string;
}

/**
 * A session to go on with in another host.
 * @public
 */
export interface TakeOverOptions extends Omit<LaunchOptions, "role" | "prompt"> {
  /** A selector, as for `peekSession`. Its brief fills the input `session`, and its folder is the default `cwd`. */
  readonly from: string;
  /** Default: `developer`. */
  readonly role?: string | undefined;
  /** Default: `take-over`. */
  readonly prompt?: string | undefined;
}

/**
 * Why a launch fell short: in reading the session to take over, in the render, in the drive, or in a write.
 * @public
 */
export type LaunchReason = (SessionFailure | PromptFailure | TemplateFailure | WriteFailure)["reason"] | DriveReason;

/**
 * What a launch did.
 * @public
 */
export interface Launch extends Pick<HostStatus, "host" | "known" | "effective_tier" | "cli_present" | "mode"> {
  /** Names its log, and its inbox item if it has one; `null` if it stopped before either. */
  readonly id: string | null;
  readonly driven: boolean;
  readonly turn?: Turn;
  /** With `cut-answer`: the answer as far as it came. */
  readonly partial?: Reply;
  /** The path of the inbox file. */
  readonly handoff?: string;
  readonly error_kind?: ErrorKind;
  readonly reason?: LaunchReason;
  readonly error?: string;
}

/**
 * A launch that fell short. `launch` tells what was done all the same: an inbox file, or an answer that went unlogged.
 * @public
 */
export interface LaunchFailure extends Failure<LaunchReason> {
  readonly launch: Launch;
}
