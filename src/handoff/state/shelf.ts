import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { err, ok, type Result, type ResultAsync } from "neverthrow";
import type { Failure } from "../../failure";
import { MIB } from "../../system/limits";
import { listFolder } from "../input/folder";
import { type ReadReason, readTextFile } from "../input/text";
import type { Surroundings } from "../surroundings";
import { stateFolder } from "./files";

/** A folder of the state that holds one file for each id: the inbox or the log. */
export interface Shelf {
  readonly folder: "inbox" | "log";
  readonly extension: string;
  /** What one file is called in messages. */
  readonly noun: string;
}

/**
 * Why a stored file could not be opened.
 * @public
 */
export type StoredReason = "invalid-id" | ReadReason | "damaged" | "newer-format";

/**
 * What a folder holds, newest first. A file that cannot be opened costs only its own row.
 * @public
 */
export interface Listing<Item> {
  readonly items: readonly Item[];
  readonly diagnostics: readonly (Failure<string> & { readonly id: string })[];
}

/**
 * How much of a folder to list.
 * @public
 */
export interface ListOptions extends Surroundings {
  /** Default: everything. */
  readonly limit?: number | undefined;
}

export const INBOX: Shelf = { folder: "inbox", extension: ".md", noun: "inbox item" };
export const LOG: Shelf = { folder: "log", extension: ".jsonl", noun: "log" };

export const FORMAT = 1;
/** Above the largest file that the limits on prompts and output allow us to write. */
export const MAX_STORED_BYTES = 500 * MIB;
const ID = /^\d{8}T\d{9}Z-[0-9a-f]{8}$/;

/** Ids sort by their time, to the millisecond. */
export function newId(): string {
  return `${new Date().toISOString().replace(/[-:.]/g, "")}-${randomBytes(4).toString("hex")}`;
}

export function pathOn(shelf: Shelf, id: string, options: Surroundings): string {
  return join(stateFolder(shelf.folder, options), `${id}${shelf.extension}`);
}

export function newerFormat(path: string): Failure<"newer-format"> {
  return { reason: "newer-format", message: `${path} was written by a later release of agent-sitrep` };
}

export function readStored(
  shelf: Shelf,
  id: string,
  options: Surroundings,
): ResultAsync<{ readonly text: string; readonly path: string }, Failure<StoredReason>> {
  return checkedPath(shelf, id, options).asyncAndThen((path) =>
    readTextFile(path, { limit: MAX_STORED_BYTES })
      .map(({ text }) => ({ text, path }))
      .mapErr((failure) => (failure.reason === "not-found" ? notFound(shelf, id) : failure)),
  );
}

export function listStored<Item>(
  shelf: Shelf,
  options: ListOptions,
  summarise: (id: string) => ResultAsync<Item, Failure<string>>,
): ResultAsync<Listing<Item>, Failure<"unreadable">> {
  return listFolder(stateFolder(shelf.folder, options)).map(async (entries) => {
    const ids = entries.flatMap(({ name }) => (name === `${idOf(name)}${shelf.extension}` ? idOf(name) : []));
    const items: Item[] = [];
    const diagnostics: Listing<Item>["diagnostics"][number][] = [];
    for await (const id of paced(ids.reverse().slice(0, options.limit))) {
      const summary = await summarise(id);
      if (summary.isOk()) items.push(summary.value);
      else if (summary.error.reason !== "not-found") diagnostics.push({ id, ...summary.error });
    }
    return { items, diagnostics };
  });
}

/** Lets the event loop turn now and then, between items whose reads are synchronous. */
export async function* paced<Item>(items: readonly Item[]): AsyncGenerator<Item> {
  for (const [index, item] of items.entries()) {
    if (index % 100 === 99) await new Promise(setImmediate);
    yield item;
  }
}

export function idOf(fileName: string): string {
  const [stem = ""] = fileName.split(".");
  return ID.test(stem) ? stem : "";
}

export function checkedPath(shelf: Shelf, id: string, options: Surroundings): Result<string, Failure<"invalid-id">> {
  if (typeof id === "string" && ID.test(id)) return ok(pathOn(shelf, id, options));
  return err({
    reason: "invalid-id",
    message: `no such ${shelf.noun}: ${typeof id === "string" ? JSON.stringify(id) : typeof id} is not a valid id`,
  });
}

export function notFound(shelf: Shelf, id: string): Failure<"not-found"> {
  return { reason: "not-found", message: `no such ${shelf.noun}: ${id}` };
}
