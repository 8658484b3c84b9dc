import { err, ok, type Result } from "neverthrow";
import * as z from "zod/mini";
import type { Failure } from "../../failure";
import { parseJson, parseJsonAs } from "../input/shape";
import { type Keyring, Sealed } from "./seal";
import { FORMAT, newerFormat } from "./shelf";

/**
 * One step of a launch: `launcher.input`, then `host.turn`, or `host.error` and `inbox.handoff`.
 * @public
 */
export interface LogEntry {
  readonly ts: string;
  readonly kind: string;
  readonly data: Readonly<Record<string, unknown>>;
}

/**
 * The log of one launch.
 * @public
 */
export interface Log {
  readonly id: string;
  readonly entries: readonly LogEntry[];
  /** The lines, counted from 1, that hold no record. */
  readonly damaged_lines: readonly number[];
}

/**
 * Why an encrypted log stays shut.
 * @public
 */
export type KeyReason = "key-required" | "wrong-key" | "tampered";

export interface Encryption {
  readonly keyring: Keyring;
  readonly salt: string;
}

const Entry = z.object({ ts: z.string(), kind: z.string(), data: z.record(z.string(), z.unknown()) });
const Line = z.looseObject({ format: z.number(), sealed: z.optional(z.unknown()) });
const KEY_FAULTS: Readonly<Record<KeyReason, string>> = {
  "key-required": "is encrypted; set SITREP_LOG_KEY to its key",
  "wrong-key": "was encrypted with another key than the one in SITREP_LOG_KEY",
  tampered: "has a record that was changed, added or moved since it was encrypted",
};

/** The line for the entry that is number `line` of the log `id`. */
export async function formatLogLine(
  id: string,
  line: number,
  entry: LogEntry,
  encryption?: Encryption,
): Promise<string> {
  const sealed = await encryption?.keyring.seal(JSON.stringify(entry), encryption.salt, `${id}:${line}`);
  return `${JSON.stringify({ format: FORMAT, ...(sealed ? { sealed } : entry) })}\n`;
}

export async function parseLog(
  id: string,
  { text, path }: { readonly text: string; readonly path: string },
  keyring?: Keyring,
): Promise<Result<Log, Failure<KeyReason | "newer-format" | "damaged">>> {
  const records = text.split("\n").map((line) => (line.trim() ? parseJsonAs(Line, line).unwrapOr(null) : undefined));
  if (records.some((record) => record && record.format > FORMAT)) return err(newerFormat(path));
  const encrypted = records.some((record) => record?.sealed);
  const entries: LogEntry[] = [];
  const damaged: number[] = [];
  for (const [index, record] of records.entries()) {
    const content = record && encrypted ? await unseal(record.sealed, `${id}:${index + 1}`, keyring) : ok(record);
    if (content.isErr()) return err({ reason: content.error, message: `log ${id} ${KEY_FAULTS[content.error]}` });
    const entry = Entry.safeParse(content.value).data;
    if (entry) entries.push(entry);
    else if (record !== undefined) damaged.push(index + 1);
  }
  if (!entries.length) return err({ reason: "damaged", message: `${path} holds no log record` });
  return ok({ id, entries, damaged_lines: damaged });
}

async function unseal(value: unknown, place: string, keyring?: Keyring): Promise<Result<unknown, KeyReason>> {
  const sealed = Sealed.safeParse(value).data;
  if (!sealed) return err("tampered");
  if (!keyring) return err("key-required");
  return (await keyring.open(sealed, place)).map((json) => parseJson(json).unwrapOr(null));
}
