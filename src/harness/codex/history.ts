// What a rollout inherits: a fork or a rewind refers to it, and a subagent copies it.

import type { FileLog } from "../../source/file-log";
import { asCount, asObject, asText, type Entry } from "../../source/json";
import { eachLine, holding, type Line, type Log, type Marker } from "../../source/log";
import { TranscriptFile } from "../../source/transcript-file";
import { continuing } from "../../source/virtual-file";
import { type CallScope, STOP } from "../../system/scope";
import type { OpenFile } from "../../system/system";
import { firstEntry } from "../facts";
import { createdMs, homeOf, ROLLOUT_TRAITS, rolloutIdIn, rolloutsIn, stampOf } from "./rollouts";

/**
 * A rollout's content, after the history that its `history_base` names. Where the chain breaks, the history starts
 * there, with a diagnostic. The files that it opens go into `bases`.
 */
export async function withHistory(
  file: TranscriptFile,
  meta: Entry,
  bases: TranscriptFile[],
  scope: CallScope,
): Promise<OpenFile> {
  const complain = (id: string, problem: string): void =>
    scope.report("unreadable", file.path, `its earlier history is in the rollout ${id}, which ${problem}`);
  const seen = new Set([rolloutIdIn(file.path)]);
  let whole = file.log.file;
  let reference = asObject(meta.history_base);
  // Despite its name, this is the id of a rollout.
  for (let id = asText(reference.thread_id); id !== null; id = asText(reference.thread_id)) {
    const path = seen.has(id) ? undefined : rolloutsById(homeOf(file.path, scope), scope).get(id);
    const base = path === undefined ? null : await openBase(path, scope);
    if (!base) {
      complain(id, seen.has(id) ? "leads back to itself" : path ? "cannot be read" : "is gone");
      break;
    }
    seen.add(id);
    bases.push(base);
    const length = await keptLength(base.log, reference, scope);
    if (length === null) complain(id, "has been shortened");
    whole = continuing(base.log.file, length ?? endOfLastLine(base.log), whole);
    reference = asObject(asObject(firstEntry(base).payload).history_base);
  }
  return whole;
}

/** Where a subagent's own lines start, after its copy of the parent's history. */
export async function startOfOwnLines(log: Log, meta: Entry, scope: CallScope): Promise<number> {
  const firstOrdinal = asCount(meta.subagent_history_start_ordinal);
  if (firstOrdinal > 0)
    return (await firstLine(log, scope, (line) => stampOf(line).ordinal >= firstOrdinal))?.start ?? log.size;
  // Older versions name no line, but a copied turn is older than the thread.
  const threadMs = meta.forked_from_id ? createdMs(meta.id) : null;
  if (threadMs === null) return 0;
  const startsOwnTurn = ({ entry }: Line): boolean => {
    const { type, turn_id } = asObject(entry.payload);
    return type === "task_started" && (createdMs(turn_id) ?? threadMs) >= threadMs;
  };
  return (await firstLine(log, scope, startsOwnTurn, holding('"task_started"')))?.start ?? log.size;
}

// While a rollout is being compressed it has both files, of which the plain one is cheaper.
function rolloutsById(home: string, scope: CallScope): ReadonlyMap<string | null, string> {
  return scope.once(`rollouts by id in ${home}`, () => {
    const paths = new Map<string | null, string>();
    for (const path of rolloutsIn(home, scope)) {
      const id = rolloutIdIn(path);
      if (!paths.has(id) || path.endsWith(".jsonl")) paths.set(id, path);
    }
    return paths;
  });
}

async function openBase(path: string, scope: CallScope): Promise<TranscriptFile | null> {
  try {
    return await TranscriptFile.open(path, ROLLOUT_TRAITS, scope);
  } catch (thrown) {
    scope.reportThrown(path, thrown);
    return null;
  }
}

/** How many bytes of a base are kept; `null` if it has too few. In a file that was saved again, only ordinals hold. */
async function keptLength(log: FileLog, reference: Entry, scope: CallScope): Promise<number | null> {
  const offset = asCount(reference.end_byte_offset);
  const lastByte = Buffer.alloc(1);
  if (offset > 0 && offset <= log.size) log.file.read(lastByte, 1, offset - 1);
  if (lastByte.toString() === "\n") return offset;
  const lastOrdinal = asCount(reference.end_ordinal_exclusive) - 1;
  if (lastOrdinal < 0) return offset === 0 ? 0 : null;
  return (await firstLine(log, scope, (line) => stampOf(line).ordinal >= lastOrdinal))?.end ?? null;
}

async function firstLine(
  log: Log,
  scope: CallScope,
  isWanted: (line: Line) => boolean,
  marker?: Marker,
): Promise<Line | undefined> {
  let found: Line | undefined;
  await eachLine(log.forward(0, marker), scope, (line) => {
    if (!isWanted(line)) return undefined;
    found = line;
    return STOP;
  });
  return found;
}

// What follows it was cut off, and would spoil the first line of the next file.
function endOfLastLine(log: Log): number {
  for (const { lines } of log.backward()) if (lines[0]) return lines[0].end;
  return 0;
}
