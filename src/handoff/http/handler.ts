import { err, ok, type Result } from "neverthrow";
import type { Failure } from "../../failure";
import type { TurnOptions } from "../drive/drive";
import type { SkillOptions } from "../skill/roots";
import { envOf } from "../surroundings";

/**
 * What the owner of the server decides. A request can change none of it.
 * @public
 */
export interface HandlerOptions extends SkillOptions, Omit<TurnOptions, "resume"> {
  /** The bearer token that every request must carry. Default: `$SITREP_TOKEN`. */
  readonly token?: string;
  /** The folder of role prompts, as for {@link renderPrompt}. */
  readonly root?: string;
  /** Host names to answer for, besides the loopback ones. */
  readonly allowedHosts?: readonly string[];
  /** Origins to accept, besides the server's own. */
  readonly allowedOrigins?: readonly string[];
  /** Past this many turns at once, a launch gets 429. Default: 4. */
  readonly maxDrives?: number;
}

/**
 * Answers the routes under `/api/v1/workspace/`.
 * @public
 */
export type Handler = (request: Request) => Promise<Response>;

/**
 * Makes the workspace routes, with their guards, for any server that speaks `Request` and `Response`.
 * Abort `options.signal` when shutting down: running turns then end, and land in the inbox.
 * @public
 */
export function createHandler(options: HandlerOptions = {}): Result<Handler, Failure<"invalid-token">> {
  const token = options.token ?? envOf(options).SITREP_TOKEN ?? "";
  if (!/^[!-~]+$/.test(token)) {
    const fault = token.trim() ? "must be ASCII, without spaces" : "is empty";
    return err({ reason: "invalid-token", message: `the bearer token (SITREP_TOKEN) ${fault}` });
  }
  let routes: Promise<Handler> | undefined;
  return ok(async (request) => {
    // The framework loads with the first request, so that no other user of this library pays for it.
    routes ??= import("./routes").then(({ createRoutes }) => createRoutes(token, options));
    return (await routes)(request);
  });
}
