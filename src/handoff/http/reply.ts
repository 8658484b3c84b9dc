import type { Result } from "neverthrow";
import type { Failure } from "../../failure";

export function reply(status: number, body: unknown, headers: Record<string, string> = {}): Response {
  return Response.json(body, { status, headers: { "cache-control": "no-store", ...headers } });
}

export function refuse(
  status: number,
  { reason, message }: Failure<string>,
  headers?: Record<string, string>,
): Response {
  return reply(status, { error: message, reason }, headers);
}

/** 200 with the value, or the failure with the status that `statuses` has for its reason, else with `otherwise`. */
export function answer<Reason extends string>(
  result: Result<unknown, Failure<Reason>>,
  otherwise: number,
  statuses?: Readonly<Partial<Record<NoInfer<Reason>, number>>>,
): Response {
  return result.match(
    (value) => reply(200, value),
    (failure) => refuse(statuses?.[failure.reason] ?? otherwise, failure),
  );
}
