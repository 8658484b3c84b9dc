import { err, ok, type Result } from "neverthrow";
import type { Catalog } from "../../catalog/catalog";
import { type SelectorFailure, select } from "../../catalog/selector";
import { withTarget } from "../../catalog/target";
import type { Roster } from "../../entwurf/roster";
import type { Failure } from "../../failure";
import type { Session } from "../../format/reader";
import type { CallFailure } from "../call";
import type { Reading } from "./reading";
import type { Described, RowMaker } from "./row-maker";

/**
 * Why there is no session to look into. `identity-unverified` is for a file with no record that no harness recognises.
 * @public
 */
export type PeekFailure =
  | SelectorFailure
  | Failure<"no-transcript" | "relative-path" | "transcript-missing" | "identity-unverified">
  | CallFailure;

/** The row of the session that a selector names. A record whose file is foreign or unverified gives one with no body. */
export async function describeSelected(
  selector: string,
  { catalog, roster, maker }: { readonly catalog: Catalog; readonly roster: Roster; readonly maker: RowMaker },
  read: (session: Session) => Promise<Reading>,
): Promise<Result<Described, PeekFailure>> {
  const target = await select(selector, catalog, roster);
  if (target.isErr()) return err(target.error);
  const reading = await withTarget(target.value, catalog, read);
  if (reading.isErr() && target.value.kind !== "process") {
    const { reason, message } = reading.error;
    if (reason !== "foreign-transcript" && reason !== "identity-unverified") return err({ reason, message });
  }
  const described = await maker.describeRead(target.value, reading);
  return described.isOk()
    ? ok(described.value)
    : err({ reason: "identity-unverified", message: described.error.message });
}
