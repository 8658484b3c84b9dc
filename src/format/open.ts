import { err, ok, type Result } from "neverthrow";
import { codeOf, type Failure, messageOf } from "../failure";
import type { Log } from "../source/log";
import { type CallScope, reasonFor } from "../system/scope";
import type { Address, Identified, Reader, Session, SessionFacts, SessionRef } from "./reader";

/** A session that could not be read. Unless it is missing, a diagnostic with this `cause` says the same. */
export interface Unopened extends Failure<"transcript-missing" | "identity-unverified"> {
  readonly cause: "missing" | "unrecognised" | ReturnType<typeof reasonFor>;
  /** What it is, where only its body could not be read. */
  readonly session?: Identified | undefined;
}

/** Runs `use` on a session, as the first of these readers that knows it reads it. What goes wrong costs only this. */
export async function withSession<Value>(
  readers: Iterable<Reader | Promise<Reader>>,
  address: Address,
  scope: CallScope,
  use: (session: Session) => Value | Promise<Value>,
): Promise<Result<Value, Unopened>> {
  const { path } = address;
  let cause = "";
  let opened: Identified | undefined;
  try {
    for (const reader of readers) {
      const session = await (reader instanceof Promise ? await reader : reader).open(address, scope);
      if ("cause" in session) {
        cause = session.cause;
        continue;
      }
      try {
        opened = session;
        knownFacts(scope).set(nameOf(session), session.facts);
        return ok(await use(session));
      } finally {
        session.close();
      }
    }
  } catch (thrown) {
    if (codeOf(thrown) === "ENOENT" || codeOf(thrown) === "ENOTDIR") return err(missing(path));
    scope.reportThrown(path, thrown);
    const message = `${path}: ${messageOf(thrown)}`;
    return err({ reason: "identity-unverified", message, cause: reasonFor(thrown), session: opened });
  }
  return err(unrecognised(path, cause, scope));
}

/** A session's facts, read at most once in a call; `null`, with a diagnostic, when it has none. */
export async function factsOf(ref: SessionRef, scope: CallScope): Promise<SessionFacts | null> {
  const known = knownFacts(scope);
  const name = nameOf(ref);
  if (!known.has(name))
    known.set(name, (await withSession([ref.reader], ref, scope, ({ facts }) => facts)).unwrapOr(null));
  return known.get(name) ?? null;
}

/** Every line that was written for this session, taken back or not, and none that it inherits from another file. */
export async function ownLog(session: Session): Promise<Log> {
  return session.file?.log ?? (await session.body()).log;
}

export function missing(path: string): Unopened {
  return { reason: "transcript-missing", message: `${path} does not exist`, cause: "missing" };
}

/** Also reports it. */
export function unrecognised(path: string, cause: string, scope: CallScope): Unopened {
  scope.report("unrecognised", path, cause);
  return { reason: "identity-unverified", message: `${path}: ${cause}`, cause: "unrecognised" };
}

/** The failure as a call gives it. */
export function asFailure<Reason extends string>({ reason, message }: Failure<Reason>): Failure<Reason> {
  return { reason, message };
}

function knownFacts(scope: CallScope): Map<string, SessionFacts | null> {
  return scope.once("facts", () => new Map());
}

/** What tells one session's place from all others. */
export function nameOf({ path, key }: Address): string {
  return key === undefined ? path : `${path}\0${key}`;
}
