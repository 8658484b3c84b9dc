import type { ResultAsync } from "neverthrow";
import type { Session } from "../format/reader";
import type { HarnessOptions } from "../harness/table";
import type { Diagnostic } from "../system/scope";
import type { Conversation, Summary, TextOptions } from "../transcript/summary";
import { type CallFailure, type CallOptions, call } from "./call";
import { readSession } from "./rows/reading";
import { type Transcript, type TranscriptFailure, withTranscript } from "./transcript";

/**
 * The answer of `readTail`.
 * @public
 */
export interface Tail extends Summary, Conversation {
  readonly diagnostics: readonly Diagnostic[];
}

/**
 * The state and the end of the conversation, read backwards until what was asked for is there. Lines appended since
 * the transcript was identified are read; if the file was replaced, the call fails.
 * @public
 */
export function readTail(
  transcript: Transcript,
  options: CallOptions & HarnessOptions & TextOptions = {},
): ResultAsync<Tail, TranscriptFailure | CallFailure> {
  return call({ transcript, options }, (catalog) => {
    const { scope } = catalog;
    const isSameFile = ({ stat }: Session): boolean => stat.inode === transcript.inode;
    return withTranscript(transcript, catalog, isSameFile, async (session) => {
      const wanted = { maskSecrets: options.maskSecrets, text: options };
      const { summary, conversation } = await readSession(session, await session.body(), wanted, scope);
      return { ...summary, ...conversation, diagnostics: scope.diagnostics };
    });
  });
}
