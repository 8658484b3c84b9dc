import { err, ok, type Result } from "neverthrow";
import type { Failure } from "../../failure";
import { MIB } from "../../system/limits";
import { type ReadReason, readStream, tooLarge } from "../input/text";

const MAX_BODY_BYTES = 4 * MIB;
const NAME = "the body";

/** A request's text. The rest of one that is too large is read and dropped, or it would block its connection. */
export async function readBody({ body, headers }: Request): Promise<Result<string, Failure<ReadReason>>> {
  if (!body) return ok("");
  const text =
    Number(headers.get("content-length")) > MAX_BODY_BYTES
      ? err(tooLarge(NAME, MAX_BODY_BYTES))
      : await readStream(body.values({ preventCancel: true }), NAME, MAX_BODY_BYTES);
  // The refusal does not wait for this, and a client that hangs up on it is no fault.
  if (text.isErr()) body.pipeTo(new WritableStream()).catch(() => {});
  return text;
}
