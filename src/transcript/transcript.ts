import { err, ok, type Result, type ResultAsync } from "neverthrow";
import type { Failure } from "../failure";
import { type HarnessOptions, harnessFor } from "../harness/table";
import type { Citizen } from "../store/record-schema";
import { type CallFailure, type CallOptions, call } from "../system/call";
import { absolute } from "../system/paths";
import type { Diagnostic } from "../system/scope";
import { type Identified, type IdentityReason, withAnyHeader, withHeader, withVerified } from "./gate";
import { readBody } from "./read";
import type { Conversation, Summary, TextOptions } from "./summary";

/**
 * The brand of a `Transcript`. It exists only in the types.
 * @public
 */
declare const verified: unique symbol;

/**
 * A file whose identity is known. Only `joinTranscripts` and `openTranscript` make one, so the types forbid reading
 * an unverified body.
 * @public
 */
export interface Transcript {
  readonly [verified]: true;
  readonly path: string;
  readonly backend: string;
  readonly nativeId: string;
  /** The folder that the session started in. */
  readonly cwd: string | null;
  /** Tells this file from another one at the same path. */
  readonly inode: number;
}

/**
 * A citizen with its verified transcript, or with the reason why it has none.
 * @public
 */
export type Join =
  | { readonly citizen: Citizen; readonly identity: "verified"; readonly transcript: Transcript }
  | { readonly citizen: Citizen; readonly identity: IdentityReason; readonly message: string };

/**
 * The answer of `readTail`.
 * @public
 */
export interface Tail extends Summary, Conversation {
  readonly diagnostics: readonly Diagnostic[];
}

/**
 * Checks, for each citizen in order, that the recorded file names the recorded session. Only heads are read.
 * @public
 */
export function joinTranscripts(
  citizens: readonly Citizen[],
  options: CallOptions & HarnessOptions = {},
): ResultAsync<readonly Join[], CallFailure> {
  return call<Join[], never>(options, async (scope) => {
    const joins: Join[] = [];
    for (const citizen of citizens) {
      if (scope.isPauseDue()) await scope.pause();
      const joined = await withVerified(citizen, scope, options, brand);
      if (joined.isOk()) joins.push({ citizen, identity: "verified", transcript: joined.value });
      else joins.push({ citizen, identity: joined.error.reason, message: joined.error.message });
    }
    return ok(joins);
  });
}

/**
 * Identifies a file that has no record, by its location or else by its first lines.
 * @public
 */
export function openTranscript(
  path: string,
  options: CallOptions & HarnessOptions = {},
): ResultAsync<Transcript, Failure<"transcript-missing" | "identity-unverified"> | CallFailure> {
  return call(options, (scope) => withAnyHeader(absolute(scope.system, path), scope, options, brand));
}

/**
 * The state and the end of the conversation, at a cost that does not grow with the file. Lines appended since the
 * transcript was identified are read; if the file was replaced, the call fails.
 * @public
 */
export function readTail(
  transcript: Transcript,
  options: CallOptions & HarnessOptions & TextOptions = {},
): ResultAsync<Tail, Failure<"transcript-changed" | "unreadable"> | CallFailure> {
  return call(options, async (scope): Promise<Result<Tail, Failure<"transcript-changed" | "unreadable">>> => {
    const { path, backend, nativeId, inode } = transcript;
    const harness = harnessFor(backend, options);
    if (!harness) return err({ reason: "unreadable", message: `no harness reads ${backend}` });
    const read = await withHeader(path, harness, scope, ({ file, header }) => {
      return file.stat.inode === inode && header.nativeId === nativeId ? readBody(file, header, options, scope) : null;
    });
    const { diagnostics } = scope;
    if (read.isOk() && read.value) return ok({ ...read.value.summary, ...read.value.conversation, diagnostics });
    const fault = diagnostics.find((each) => each.path === path && each.reason !== "unrecognised");
    if (read.isErr() && fault) return err({ reason: "unreadable", message: read.error.message });
    return err({ reason: "transcript-changed", message: `${path} was replaced or removed after it was identified` });
  });
}

function brand({ file, header, harness }: Identified): Transcript {
  return {
    path: file.path,
    backend: harness.backend,
    nativeId: header.nativeId,
    cwd: header.cwd,
    inode: file.stat.inode,
  } as Transcript;
}
