import { err, type Result, type ResultAsync } from "neverthrow";
import { type SelectorFailure, select } from "../catalog/selector";
import { withTarget } from "../catalog/target";
import { precheck, type Ready } from "../entwurf/precheck";
import type { Citizen } from "../entwurf/record-schema";
import type { Refusal, ResumeReason } from "../entwurf/refusals";
import { Roster } from "../entwurf/roster";
import type { Failure } from "../failure";
import { asFailure } from "../format/open";
import { type CallFailure, type CallOptions, call } from "./call";

/**
 * Predicts whether entwurf would resume a citizen under its garden id. The whole transcript is streamed, because a
 * model change anywhere in it counts.
 * @public
 */
export function precheckResume(
  citizen: Citizen,
  options: CallOptions = {},
): ResultAsync<Ready, Failure<ResumeReason> | CallFailure> {
  return call({ citizen, options }, async (catalog) =>
    precheck(citizen, (await catalog.harness("pi"))?.reader, catalog.scope),
  );
}

/**
 * `precheckResume` for the citizen that a selector names.
 * @public
 */
export function precheckSession(
  selector: string,
  options: CallOptions = {},
): ResultAsync<Ready, Failure<ResumeReason> | SelectorFailure | CallFailure> {
  return call({ selector, options }, async (catalog): Promise<Result<Ready, Refusal | SelectorFailure>> => {
    const roster = await Roster.read(catalog.scope);
    if (roster.failure) return err(roster.failure);
    const selected = await select(selector, catalog, roster);
    if (selected.isErr()) return err(selected.error);
    const target = selected.value;
    const reader = (await catalog.harness("pi"))?.reader;
    if (target.kind === "citizen") return precheck(target.citizen, reader, catalog.scope);
    if (target.kind === "process") return err(recordless(target.backend));
    const found = await withTarget(
      target,
      catalog,
      (session) => roster.ownerOf(session) ?? session.facts.writtenBy ?? session.reader.backend,
    );
    if (found.isErr()) return err(asFailure(found.error));
    return typeof found.value === "string"
      ? err(recordless(found.value))
      : precheck(found.value, reader, catalog.scope);
  });
}

function recordless(backend: string): Refusal | SelectorFailure {
  const reason = backend === "pi" ? "not-found" : "target-not-pi";
  return { reason, message: `this ${backend} session has no entwurf record; peek gives its own resume command` };
}
