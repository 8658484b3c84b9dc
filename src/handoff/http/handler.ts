import { err, ok, type Result } from "neverthrow";
import { type Failure, messageOf } from "../../failure";
import { type CallFailure, checkOptions } from "../call";
import { envOf } from "../surroundings";
import type { Handler, HandlerOptions } from "./options";
import { refuse } from "./reply";

/**
 * Makes the workspace routes, with their guards, for any server that speaks `Request` and `Response`.
 * Abort `options.signal` when shutting down: running turns then end, and land in the inbox.
 * @public
 */
export function createHandler(options: HandlerOptions = {}): Result<Handler, Failure<"invalid-token"> | CallFailure> {
  const checked = checkOptions(options, []);
  if (checked.isErr()) {
    const { option, message } = checked.error;
    return err(option === "token" ? { reason: "invalid-token", message } : checked.error);
  }
  const token = options.token ?? envOf(options).SITREP_TOKEN ?? "";
  if (!/^[!-~]+$/.test(token)) {
    const fault = token.trim() ? "must be ASCII, without spaces" : "is empty";
    return err({ reason: "invalid-token", message: `the bearer token (SITREP_TOKEN) ${fault}` });
  }
  let routes: Promise<Handler> | undefined;
  return ok(async (request) => {
    // The framework loads with the first request, so that no other user of this library pays for it.
    routes ??= import("./routes").then(({ createRoutes }) => createRoutes(token, options));
    return routes
      .then((route) => route(request))
      .catch((thrown) => refuse(500, { reason: "internal", message: messageOf(thrown) }));
  });
}
