import { err, ok, type Result } from "neverthrow";
import type { Failure } from "../../failure";
import { envOf } from "../surroundings";
import type { Handler, HandlerOptions } from "./options";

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
