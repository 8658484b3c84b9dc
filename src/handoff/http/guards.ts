import { createHash, timingSafeEqual } from "node:crypto";
import type { HandlerOptions } from "./options";
import { refuse } from "./reply";

const LOOPBACK = ["127.0.0.1", "localhost", "[::1]"];

/** The refusal that a request has earned, if any. */
export function guard(request: Request, token: string, options: HandlerOptions): Response | undefined {
  const { allowedHosts = [], allowedOrigins = [] } = options;
  // A page that has rebound its own name to this address still sends that name.
  const host = (request.headers.get("host") ?? new URL(request.url).host).toLowerCase();
  const name = host.replace(/:\d+$/, "");
  if (![...LOOPBACK, ...allowedHosts].some((allowed) => allowed.toLowerCase() === name)) {
    return refuse(403, { reason: "foreign-host", message: "this server does not answer for that Host" });
  }
  const origin = request.headers.get("origin");
  if (origin !== null && ![`http://${host}`, `https://${host}`, ...allowedOrigins].includes(origin)) {
    return refuse(403, { reason: "foreign-origin", message: "this server does not accept that Origin" });
  }
  const [, given = ""] = /^Bearer +(\S+)$/i.exec(request.headers.get("authorization") ?? "") ?? [];
  if (!timingSafeEqual(digest(given), digest(token))) {
    const failure = { reason: "unauthorized", message: "send the header Authorization: Bearer TOKEN" };
    return refuse(401, failure, { "www-authenticate": "Bearer" });
  }
  return undefined;
}

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
