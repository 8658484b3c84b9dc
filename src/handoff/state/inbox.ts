import { err, type ResultAsync, safeTry } from "neverthrow";
import type { Failure } from "../../failure";
import { type CallFailure, call } from "../call";
import { checkPrompt, MAX_TEXT_BYTES, tooLarge } from "../input/text";
import type { SkillOptions } from "../skill/roots";
import { attachSkill } from "../skill/section";
import type { Steps } from "../steps";
import type { Surroundings } from "../surroundings";
import { type Forgetting, forgetStored, type PruneOptions, type Pruning, pruneStored } from "./delete";
import { type WriteFailure, writePrivate } from "./files";
import { formatInboxFile, type InboxHeader, parseInboxFile } from "./inbox-format";
import {
  INBOX,
  type Listing,
  type ListOptions,
  listStored,
  newId,
  pathOn,
  readStored,
  type StoredReason,
} from "./shelf";

/**
 * A task to leave for a person to paste into a host.
 * @public
 */
export interface InboxOptions extends SkillOptions {
  /** A label; any text. */
  readonly role: string;
  /** A label; any text. */
  readonly task: string;
  /** The prompt, which is stored as it is. */
  readonly body: string;
  /** The skill to attach after it. */
  readonly skillHint?: string | null | undefined;
}

/**
 * Where an inbox item lies.
 * @public
 */
export interface InboxReceipt {
  readonly id: string;
  readonly path: string;
}

/**
 * An inbox item without its prompt.
 * @public
 */
export interface InboxSummary extends InboxReceipt, InboxHeader {}

/**
 * An inbox item.
 * @public
 */
export interface InboxItem extends InboxSummary {
  readonly body: string;
}

/**
 * Why nothing was put in the inbox.
 * @public
 */
export type InboxWriteFailure = Failure<"empty-prompt" | "too-large"> | WriteFailure | CallFailure;

/**
 * Writes a private file that holds the prompt and its skill.
 * @public
 */
export function writeInbox(options: InboxOptions): ResultAsync<InboxReceipt, InboxWriteFailure> {
  return call(options, ["role", "task", "body"], () => attachAndStore(options));
}

function attachAndStore(options: InboxOptions): ResultAsync<InboxReceipt, InboxWriteFailure> {
  return safeTry(async function* (): Steps<InboxReceipt, InboxWriteFailure> {
    const { role, task, body, skillHint } = options;
    yield* checkPrompt(body);
    if (Buffer.byteLength(role + task) > MAX_TEXT_BYTES) return err(tooLarge("the header"));
    return storeInbox(newId(), { role, task, session: null }, await attachSkill(body, skillHint, options), options);
  });
}

/** Stores a prompt to which nothing more is to be attached. */
export function storeInbox(
  id: string,
  labels: Omit<InboxHeader, "created_at">,
  body: string,
  options: Surroundings,
): ResultAsync<InboxReceipt, WriteFailure> {
  const path = pathOn(INBOX, id, options);
  const header = { ...labels, created_at: new Date().toISOString() };
  return writePrivate(path, formatInboxFile(id, header, body)).map(() => ({ id, path }));
}

/**
 * Reads one inbox item.
 * @public
 */
export function readInbox(
  id: string,
  options: Surroundings = {},
): ResultAsync<InboxItem, Failure<StoredReason> | CallFailure> {
  return call(options, [], () => readItem(id, options));
}

function readItem(id: string, options: Surroundings): ResultAsync<InboxItem, Failure<StoredReason>> {
  return readStored(INBOX, id, options).andThen(({ text, path }) =>
    parseInboxFile(text, path).map((content) => ({ id, path, ...content })),
  );
}

/**
 * Lists the inbox, newest first.
 * @public
 */
export function listInbox(
  options: ListOptions = {},
): ResultAsync<Listing<InboxSummary>, Failure<"unreadable"> | CallFailure> {
  return call(options, [], () =>
    listStored(INBOX, options, (id) => readItem(id, options).map(({ body: _, ...summary }) => summary)),
  );
}

/**
 * Deletes one inbox item. A launch's log keeps the prompt until {@link forgetLog}.
 * @public
 */
export function forgetInbox(id: string, options: Surroundings = {}): Forgetting {
  return forgetStored(INBOX, id, options);
}

/**
 * Deletes the inbox items past an age.
 * @public
 */
export function pruneInbox(options: PruneOptions): Pruning {
  return pruneStored(INBOX, options);
}
