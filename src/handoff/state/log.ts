import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { err, errAsync, ok, okAsync, ResultAsync } from "neverthrow";
import type { Failure } from "../../failure";
import { type CallFailure, call } from "../call";
import { readTextFile } from "../input/text";
import { envOf, type Surroundings } from "../surroundings";
import { type Forgetting, forgetStored, type PruneOptions, type Pruning, pruneStored } from "./delete";
import { stateFolder, type WriteFailure, writeFailure, writePrivate } from "./files";
import { type Encryption, formatLogLine, type KeyReason, type Log, type LogEntry, parseLog } from "./log-format";
import { Keyring } from "./seal";
import {
  type Listing,
  type ListOptions,
  LOG,
  listStored,
  MAX_STORED_BYTES,
  pathOn,
  readStored,
  type StoredReason,
} from "./shelf";

/**
 * A launch in one row.
 * @public
 */
export interface LogSummary {
  readonly id: string;
  readonly started_at: string;
  readonly role: string;
  readonly prompt: string;
  readonly host: string;
  /** The kind of its last entry; `launcher.input` while it runs, or if it was killed. */
  readonly last: string;
}

/** Adds an entry to one log. Calls must not overlap. */
export type Append = (kind: string, data: LogEntry["data"]) => ResultAsync<void, WriteFailure>;

/** Starts the log `id`. A log has a few entries and one writer, so each entry replaces the file: none is ever torn. */
export function openLog(id: string, options: Surroundings): ResultAsync<Append, WriteFailure> {
  const path = pathOn(LOG, id, options);
  const lines: string[] = [];
  return encryptionFor(options).map((encryption): Append => {
    const extended = async (entry: LogEntry): Promise<[line: string, whole: string]> => {
      const line = await formatLogLine(id, lines.length + 1, entry, encryption);
      const whole = lines.join("") + line;
      if (Buffer.byteLength(whole) > MAX_STORED_BYTES) throw new RangeError("it would be too large to read again");
      return [line, whole];
    };
    return (kind, data) =>
      ResultAsync.fromPromise(
        extended({ ts: new Date().toISOString(), kind, data }),
        writeFailure(`write ${path}`),
      ).andThen(([line, whole]) => writePrivate(path, whole).andTee(() => lines.push(line)));
  });
}

/**
 * Reads the log of one launch, with the key in `SITREP_LOG_KEY` if it is encrypted.
 * @public
 */
export function readLog(
  id: string,
  options: Surroundings = {},
): ResultAsync<Log, Failure<StoredReason | KeyReason> | CallFailure> {
  return call(options, [], () => readWith(keyringOf(options), id, options));
}

/**
 * Lists the launches, newest first.
 * @public
 */
export function listLogs(
  options: ListOptions = {},
): ResultAsync<Listing<LogSummary>, Failure<"unreadable"> | CallFailure> {
  return call(options, [], () => summariseLogs(options));
}

function summariseLogs(options: ListOptions): ResultAsync<Listing<LogSummary>, Failure<"unreadable">> {
  const keyring = keyringOf(options);
  return listStored(LOG, options, (id) =>
    readWith(keyring, id, options).map(({ entries: [first, ...rest] }) => {
      const label = (key: string): string => (typeof first?.data[key] === "string" ? first.data[key] : "");
      const last = (rest.at(-1) ?? first)?.kind ?? "";
      return {
        id,
        started_at: first?.ts ?? "",
        role: label("role"),
        prompt: label("prompt"),
        host: label("host"),
        last,
      };
    }),
  );
}

/**
 * Deletes the log of one launch. It needs no key.
 * @public
 */
export function forgetLog(id: string, options: Surroundings = {}): Forgetting {
  return forgetStored(LOG, id, options);
}

/**
 * Deletes the logs past an age. It needs no key.
 * @public
 */
export function pruneLogs(options: PruneOptions): Pruning {
  return pruneStored(LOG, options);
}

function readWith(keyring: Keyring | undefined, id: string, options: Surroundings): ReturnType<typeof readLog> {
  return readStored(LOG, id, options).andThen((file) => new ResultAsync(parseLog(id, file, keyring)));
}

function keyringOf(options: Surroundings): Keyring | undefined {
  const secret = envOf(options).SITREP_LOG_KEY;
  return secret ? new Keyring(secret) : undefined;
}

function encryptionFor(options: Surroundings): ResultAsync<Encryption | undefined, WriteFailure> {
  // Most likely the command that was to fetch the key failed; writing in the clear is not what was meant.
  if (envOf(options).SITREP_LOG_KEY === "") {
    return errAsync({ reason: "write-failed", message: "SITREP_LOG_KEY is empty; give it a key, or unset it" });
  }
  const keyring = keyringOf(options);
  if (!keyring) return okAsync(undefined);
  // Logs share a salt so that listing them derives one key. Each record has a copy, so losing the file costs nothing.
  const path = join(stateFolder("log", options), "salt");
  return readTextFile(path, { limit: 64 })
    .andThen(({ text }) => (text ? ok(text) : err(text)))
    .orElse(() => {
      const salt = randomBytes(16).toString("base64");
      return writePrivate(path, salt).map(() => salt);
    })
    .map((salt) => ({ keyring, salt }));
}
