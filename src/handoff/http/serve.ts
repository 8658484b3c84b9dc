import { randomBytes } from "node:crypto";
import { once, setMaxListeners } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import { ok, ResultAsync, safeTry } from "neverthrow";
import { type Failure, messageOf } from "../../failure";
import type { CallFailure } from "../call";
import { envOf } from "../surroundings";
import { createHandler } from "./handler";
import type { HandlerOptions } from "./options";

interface Service {
  readonly url: string;
  /** Set when no token was given, and this one was made. */
  readonly newToken: string | undefined;
  /** Ends the running turns, which land in the inbox, and then the server. */
  close(): Promise<void>;
}

const ADDRESS = "127.0.0.1";
// Long enough for a host to be killed and its task to be stored; a client that stalls is not waited for.
const SHUTDOWN_MS = 3000;

/** Serves the workspace routes on loopback. Port 0 picks a free one. */
export function serve(
  port: number,
  options: Omit<HandlerOptions, "signal">,
): ResultAsync<Service, Failure<"invalid-token" | "listen-failed"> | CallFailure> {
  return safeTry(async function* () {
    const given = options.token ?? envOf(options).SITREP_TOKEN;
    const newToken = given === undefined ? randomBytes(24).toString("base64url") : undefined;
    const shutdown = new AbortController();
    setMaxListeners(0, shutdown.signal);
    const handler = yield* createHandler({ ...options, token: given ?? newToken, signal: shutdown.signal });
    // Its own clean-up cuts off a refused body that takes over half a second, and the next request with it.
    const listener = getRequestListener(handler, { autoCleanupIncoming: false });
    const server = createServer((request, response) => {
      // A connection that is kept alive would hold up the shutdown.
      response.once("finish", () => shutdown.signal.aborted && request.socket.end());
      listener(request, response);
    });
    yield* ResultAsync.fromThrowable(
      () => once(server.listen(port, ADDRESS), "listening"),
      (thrown) =>
        ({ reason: "listen-failed", message: `cannot listen on port ${port}: ${messageOf(thrown)}` }) as const,
    )();
    const close = async (): Promise<void> => {
      shutdown.abort();
      await Promise.race([once(server.close(), "close"), sleep(SHUTDOWN_MS, null, { ref: false })]);
      server.closeAllConnections();
    };
    return ok({ url: `http://${ADDRESS}:${(server.address() as AddressInfo).port}`, newToken, close });
  });
}
