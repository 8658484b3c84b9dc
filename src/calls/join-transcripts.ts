import { ok, type ResultAsync } from "neverthrow";
import { withTarget } from "../catalog/target";
import type { IdentityReason } from "../entwurf/gate";
import type { Citizen } from "../entwurf/record-schema";
import type { HarnessOptions } from "../harness/table";
import { type CallFailure, type CallOptions, call } from "./call";
import { asTranscript, type Transcript } from "./transcript";

/**
 * A citizen with its verified transcript, or with the reason why it has none.
 * @public
 */
export type Join =
  | { readonly citizen: Citizen; readonly identity: "verified"; readonly transcript: Transcript }
  | { readonly citizen: Citizen; readonly identity: IdentityReason; readonly message: string };

/**
 * Checks, for each citizen in order, that the recorded file names the recorded session. Only heads are read.
 * @public
 */
export function joinTranscripts(
  citizens: readonly Citizen[],
  options: CallOptions & HarnessOptions = {},
): ResultAsync<readonly Join[], CallFailure> {
  return call<Join[], never>({ citizens, options }, async (catalog) => {
    const joins: Join[] = [];
    await catalog.scope.each(citizens, async (citizen) => {
      const joined = await withTarget({ kind: "citizen", citizen }, catalog, (session) =>
        asTranscript(session, citizen.backend),
      );
      if (joined.isOk()) joins.push({ citizen, identity: "verified", transcript: joined.value });
      else joins.push({ citizen, identity: joined.error.reason, message: joined.error.message });
    });
    return ok(joins);
  });
}
