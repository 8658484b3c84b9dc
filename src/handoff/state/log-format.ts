import { err, ok, type Result } from "neverthrow";
import * as z from "zod/mini";
import type { Failure } from "../../failure";
import { parseJson } from "../input/shape";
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
const Line = z.looseObject({ format: z.number(), sealed: z.optional(Sealed) });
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
  const shut = (reason: KeyReason): Result<never, Failure<KeyReason>> =>
    err({ reason, message: `log ${id} ${KEY_FAULTS[reason]}` });
  const entries: LogEntry[] = [];
  const damaged: number[] = [];
  let encrypted: boolean | undefined;
  for (const [index, line] of text.split("\n").entries()) {
    if (!line.trim()) continue;
    const record = parseJson(Line, line).unwrapOr(undefined);
    let entry: unknown = record;
    if (record) {
      if (record.format > FORMAT) return err(newerFormat(path));
      encrypted ??= Boolean(record.sealed);
      if (encrypted !== Boolean(record.sealed)) return shut("tampered");
    }
    if (record?.sealed) {
      const opened = (await keyring?.open(record.sealed, `${id}:${index + 1}`)) ?? err("key-required" as const);
      if (opened.isErr()) return shut(opened.error);
      entry = parseJson(z.unknown(), opened.value).unwrapOr(undefined);
    }
    const checked = Entry.safeParse(entry);
    if (checked.success) entries.push(checked.data);
    else damaged.push(index + 1);
  }
  if (!entries.length) return err({ reason: "damaged", message: `${path} holds no log record` });
  return ok({ id, entries, damaged_lines: damaged });
}
