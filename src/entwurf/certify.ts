import { join, sep } from "node:path";
import { err, ok, type Result } from "neverthrow";
import { codeOf, type Failure, messageOf } from "../failure";
import { MAX_RECORD_BYTES } from "../system/limits";
import { pathFromEnv, piAgentFolder } from "../system/paths";
import { type CallScope, readWhole } from "../system/scope";
import type { FolderEntry, OpenFile, System } from "../system/system";
import { wellFormed } from "../text/unicode";
import { claimedIds, parseRecord } from "./record";
import type { Citizen } from "./record-schema";

/**
 * An entry of the store that is no citizen, with the first rule that it broke.
 * @public
 */
export interface Defect {
  readonly file: string;
  readonly reason: "not-regular" | "unreadable" | "invalid" | "misnamed" | "duplicate";
  readonly message: string;
}

/**
 * Every `*.meta.json` of the store is exactly one of these. Citizens are sorted by garden id, defects by file name.
 * @public
 */
export interface Certification {
  readonly citizens: readonly Citizen[];
  readonly defects: readonly Defect[];
  /** The store's folder. */
  readonly store: string;
}

/**
 * The store at `path` cannot be listed, or (on Windows) its records cannot be opened without following links.
 * @public
 */
export interface StoreFailure extends Failure<"store-unreadable" | "platform-unsupported"> {
  readonly path: string;
}

const SUFFIX = ".meta.json";

/** Reads the store by its owner's rules. */
export async function certify(scope: CallScope): Promise<Result<Certification, StoreFailure>> {
  const { system } = scope;
  const store = pathFromEnv(system, "ENTWURF_META_SESSIONS_DIR") ?? join(piAgentFolder(system), "meta-sessions");
  const listing = listRecords(system, store);
  if (listing.isErr()) return err(listing.error);

  const survivors: Citizen[] = [];
  const defects: Defect[] = [];
  const judge = (file: string, record: Citizen | string): void => {
    if (typeof record === "string") defects.push({ file, reason: "invalid", message: wellFormed(record) });
    else if (file === record.gardenId + SUFFIX) survivors.push(record);
    else defects.push({ file, reason: "misnamed", message: `holds the record of ${record.gardenId}` });
  };
  await scope.each(listing.value, (entry) => {
    const text = readRecord(system, store, entry);
    if (typeof text !== "string") return defects.push(text);
    const parsed = parseRecord(text);
    // Awaiting each of ten thousand records would cost as much as parsing them.
    return parsed instanceof Promise ? parsed.then((record) => judge(entry.name, record)) : judge(entry.name, parsed);
  });

  const citizens = withoutDuplicates(survivors, defects);
  citizens.sort((a, b) => (a.gardenId < b.gardenId ? -1 : 1));
  defects.sort((a, b) => (a.file < b.file ? -1 : 1));
  return ok({ citizens, defects, store });
}

function listRecords(system: System, path: string): Result<FolderEntry[], StoreFailure> {
  try {
    const entries = system.list(path).filter(({ name }) => name.endsWith(SUFFIX));
    if (entries.length === 0 || system.canRefuseLinks) return ok(entries);
    return err({ reason: "platform-unsupported", message: `cannot certify ${path} without O_NOFOLLOW`, path });
  } catch (thrown) {
    if (codeOf(thrown) === "ENOENT") return ok([]);
    return err({ reason: "store-unreadable", message: `cannot list the store: ${messageOf(thrown)}`, path });
  }
}

// Classifying and reading share one descriptor, so an entry swapped after the listing is never followed.
function readRecord(system: System, store: string, { name: file, kind }: FolderEntry): string | Defect {
  if (kind !== "file") return { file, reason: "not-regular", message: `not a regular file (${kind})` };
  let opened: OpenFile | undefined;
  try {
    opened = system.open(store + sep + file, "refuse");
    return readWhole(opened, MAX_RECORD_BYTES).toString();
  } catch (thrown) {
    return { file, reason: "unreadable", message: messageOf(thrown) };
  } finally {
    opened?.close();
  }
}

function withoutDuplicates(survivors: Citizen[], defects: Defect[]): Citizen[] {
  const held = new Set<string>();
  const shared = new Set<string>();
  for (const record of survivors) {
    for (const id of claimedIds(record)) {
      if (held.has(id)) shared.add(id);
      else held.add(id);
    }
  }
  if (shared.size === 0) return survivors;
  return survivors.filter((record) => {
    const id = claimedIds(record).find((claimed) => shared.has(claimed));
    if (id === undefined) return true;
    const message = `another record also holds the native id ${wellFormed(id)}`;
    defects.push({ file: record.gardenId + SUFFIX, reason: "duplicate", message });
    return false;
  });
}
