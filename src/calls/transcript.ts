import { err, ok, type Result } from "neverthrow";
import type { Catalog } from "../catalog/catalog";
import type { Failure } from "../failure";
import { withSession } from "../format/open";
import type { Session } from "../format/reader";

/**
 * The brand of a `Transcript`. It exists only in the types.
 * @public
 */
declare const verified: unique symbol;

/**
 * A session whose identity is known. Only `joinTranscripts` and `openTranscript` make one, so the types forbid reading
 * an unverified body.
 * @public
 */
export interface Transcript {
  readonly [verified]: true;
  readonly path: string;
  readonly backend: string;
  readonly nativeId: string;
  /** The folder that the session started in, unless the harness recorded a move. */
  readonly cwd: string | null;
  /** Tells this file from another one at the same path. */
  readonly inode: number;
}

/**
 * Why a `Transcript` can no longer be read.
 * @public
 */
export type TranscriptFailure = Failure<"transcript-changed" | "unreadable">;

export function asTranscript({ path, stat, facts }: Session, backend: string): Transcript {
  return { path, backend, nativeId: facts.nativeId, cwd: facts.cwd, inode: stat.inode } as Transcript;
}

/** Opens a transcript again. `use` runs only if it still is that session, and what else `isSame` asks. */
export async function withTranscript<Value>(
  { path, backend, nativeId }: Transcript,
  catalog: Catalog,
  isSame: (session: Session) => boolean,
  use: (session: Session) => Promise<Value>,
): Promise<Result<Value, TranscriptFailure>> {
  const harness = await catalog.harness(backend);
  if (!harness) return err({ reason: "unreadable", message: `no harness reads ${backend}` });
  const read = await withSession([harness.reader], { path, key: nativeId }, catalog.scope, async (session) =>
    session.facts.nativeId === nativeId && isSame(session) ? ok(await use(session)) : null,
  );
  if (read.isOk() && read.value) return read.value;
  if (read.isErr() && read.error.cause !== "missing" && read.error.cause !== "unrecognised")
    return err({ reason: "unreadable", message: read.error.message });
  return err({ reason: "transcript-changed", message: `${path} was replaced or removed after it was identified` });
}
