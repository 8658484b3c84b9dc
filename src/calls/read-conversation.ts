import { err, ok, type Result, type ResultAsync } from "neverthrow";
import type { Catalog } from "../catalog/catalog";
import { type SelectorFailure, select } from "../catalog/selector";
import { withTarget } from "../catalog/target";
import type { IdentityReason } from "../entwurf/gate";
import { Roster } from "../entwurf/roster";
import type { Failure } from "../failure";
import { asFailure } from "../format/open";
import type { Session } from "../format/reader";
import { Decoder } from "../format/steps";
import type { HarnessOptions } from "../harness/table";
import type { CallScope, Diagnostic } from "../system/scope";
import { decodeCursor, encodeCursor } from "../transcript/cursor";
import type { Item } from "../transcript/items";
import { type ItemSink, Pager } from "../transcript/pages";
import type { TextOptions } from "../transcript/summary";
import { type CallFailure, type CallOptions, call } from "./call";
import { type Transcript, type TranscriptFailure, withTranscript } from "./transcript";

/**
 * The options of `readConversation`.
 * @public
 */
export interface ConversationOptions extends CallOptions, HarnessOptions, Pick<TextOptions, "maskSecrets"> {
  /** The `cursor` of the page before. */
  readonly after?: string | undefined;
  /** The most items of a page. A prompt, or a response with its calls, is never split. Default: 1,000. */
  readonly limit?: number | undefined;
  /** Starts the list at the last so many items, and reads only those. Ignored beside `after`. */
  readonly last?: number | undefined;
  /** Whether thinking blocks are items. Default: no. */
  readonly thinking?: boolean | undefined;
}

/**
 * A part of a conversation. `all.splice(page.from, Infinity, ...page.items)`, over the pages that `after` gives, equals
 * one whole read.
 * @public
 */
export interface Page {
  /** Oldest first. */
  readonly items: readonly Item[];
  /** The number of the first item. It goes back when a tool has ended, or a turn was taken back. */
  readonly from: number;
  /** Pass it as `after` for the next page, or later for what is new. */
  readonly cursor: string;
  /** Whether the limit cut this page. */
  readonly hasMore: boolean;
  readonly diagnostics: readonly Diagnostic[];
}

/**
 * Why there is no page. A cursor is invalid when it is damaged, another session's, or made with other `thinking` or
 * masking.
 * @public
 */
export type ConversationFailure =
  SelectorFailure | Failure<IdentityReason> | TranscriptFailure | Failure<"invalid-cursor"> | CallFailure;

/**
 * The current branch of a conversation, oldest first, with the history before a compaction or a fork. Text is masked,
 * and never cut. Nothing is kept between calls: the cursor says where you are.
 * @public
 */
export function readConversation(
  session: string | Transcript,
  options: ConversationOptions = {},
): ResultAsync<Page, ConversationFailure> {
  return streamConversation(session, options);
}

/** As `readConversation`, for a page that is too large to hold: its first items go to `sink`, and it keeps the rest. */
export function streamConversation(
  session: string | Transcript,
  options: ConversationOptions,
  sink?: ItemSink,
): ResultAsync<Page, ConversationFailure> {
  const named = typeof session === "object" ? { transcript: session } : { selector: session };
  return call({ ...named, options }, async (catalog): Promise<Result<Page, ConversationFailure>> => {
    const read = (opened: Session): ReturnType<typeof readPage> => readPage(opened, options, catalog.scope, sink);
    // A file that was written anew is still this session, and the cursor copes with that.
    const page =
      typeof session === "string"
        ? await withSelected(session, catalog, read)
        : await withTranscript(session, catalog, () => true, read);
    return page.isOk() ? page.value : err(page.error);
  });
}

async function withSelected<Value>(
  selector: string,
  catalog: Catalog,
  use: (session: Session) => Promise<Value>,
): Promise<Result<Value, ConversationFailure>> {
  const target = await select(selector, catalog, await Roster.read(catalog.scope));
  return target.isErr() ? err(target.error) : (await withTarget(target.value, catalog, use)).mapErr(asFailure);
}

async function readPage(
  session: Session,
  { after, limit = 1000, last, thinking = false, maskSecrets = true }: ConversationOptions,
  scope: CallScope,
  sink: ItemSink | undefined,
): Promise<Result<Page, Failure<"invalid-cursor">>> {
  const { nativeId, cwd } = session.facts;
  const owner = `${nativeId} ${thinking} ${maskSecrets}`;
  const before = after === undefined ? undefined : decodeCursor(after, owner);
  if (before === null) {
    return err({
      reason: "invalid-cursor",
      message: "the cursor is damaged, another session's, or was made with other thinking or masking",
    });
  }
  const body = await session.body();
  const pager = new Pager(
    body,
    new Decoder(body.grammar, session.path, scope, "items"),
    { thinking, maskSecrets, cwd },
    scope,
    sink,
  );
  const { items, from, cursor } = await (before
    ? pager.after(before, limit)
    : last === undefined
      ? pager.first(limit)
      : pager.last(Math.floor(last), limit));
  return ok({
    items,
    from,
    cursor: encodeCursor(cursor, owner),
    hasMore: cursor.hasMore,
    diagnostics: scope.diagnostics,
  });
}
