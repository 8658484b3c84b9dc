import type { ResultAsync } from "neverthrow";
import type { Failure } from "../failure";
import { asFailure, withSession } from "../format/open";
import type { HarnessOptions } from "../harness/table";
import { absolute } from "../system/paths";
import { type CallFailure, type CallOptions, call } from "./call";
import { asTranscript, type Transcript } from "./transcript";

/**
 * Identifies a file that has no record, by its location or else by its first lines.
 * @public
 */
export function openTranscript(
  path: string,
  options: CallOptions & HarnessOptions = {},
): ResultAsync<Transcript, Failure<"transcript-missing" | "identity-unverified"> | CallFailure> {
  return call({ path, options }, async (catalog) => {
    const { scope } = catalog;
    const address = { path: absolute(scope.system, path) };
    const opened = await withSession(catalog.readersFor(address.path), address, scope, async (session) =>
      asTranscript(session, (await catalog.writerOf(session)).backend),
    );
    return opened.mapErr(asFailure);
  });
}
