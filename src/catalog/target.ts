import { err, type Result } from "neverthrow";
import { type IdentityReason, withVerified } from "../entwurf/gate";
import type { Failure } from "../failure";
import { type Unopened, withSession } from "../format/open";
import type { Session } from "../format/reader";
import type { Catalog } from "./catalog";
import type { Target } from "./selector";

/** Why a target's body was not read. */
export type Unverified = Failure<IdentityReason> & Partial<Pick<Unopened, "cause" | "session">>;

/** Runs `use` on the session that a target names, behind the identity gate. */
export async function withTarget<Value>(
  target: Target,
  catalog: Catalog,
  use: (session: Session) => Value | Promise<Value>,
): Promise<Result<Value, Unverified>> {
  const { scope } = catalog;
  switch (target.kind) {
    case "citizen":
      return withVerified(target.citizen, (await catalog.harness(target.citizen.backend))?.reader, scope, use);
    case "session":
      return withSession([target.ref.reader], target.ref, scope, use);
    case "path":
      return withSession(catalog.readersFor(target.path), target, scope, use);
    case "process":
      return err({ reason: "no-transcript", message: `${target.open.nativeId} has no transcript yet` });
  }
}
