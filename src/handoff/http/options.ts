import type { TurnOptions } from "../drive/drive";
import type { SkillOptions } from "../skill/roots";

/**
 * What the owner of the server decides. A request can change none of it.
 * @public
 */
export interface HandlerOptions extends SkillOptions, Omit<TurnOptions, "resume"> {
  /** The bearer token that every request must carry. Default: `$SITREP_TOKEN`. */
  readonly token?: string | undefined;
  /** The folder of role prompts, as for {@link renderPrompt}. */
  readonly root?: string | undefined;
  /** Host names to answer for, besides the loopback ones. */
  readonly allowedHosts?: readonly string[] | undefined;
  /** Origins to accept, besides the server's own. */
  readonly allowedOrigins?: readonly string[] | undefined;
  /** Past this many turns at once, a launch gets 429. Default: 4. */
  readonly maxDrives?: number | undefined;
}

/**
 * Answers the routes under `/api/v1/workspace/`.
 * @public
 */
export type Handler = (request: Request) => Promise<Response>;
