// A session is a folder of JSON documents, each of which Cline empties and writes again as the turn goes.
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Entry, MALFORMED, NOTHING, parseEntry } from "../../source/json";
import { MAX_LINE_BYTES, Unreadable } from "../../system/limits";
import { type CallScope, readWhole } from "../../system/scope";
import type { FileStat } from "../../system/system";

export const MESSAGES = ".messages.json";

const PAUSES_MS = [2, 8, 30, 60];
// A file that has lain broken for longer is not being written, and is not worth a wait.
const WRITING_MS = 2000;

export interface Document {
  readonly content: Entry;
  readonly stat: FileStat;
}

/** A file of the session whose folder this is. */
export function fileIn(folder: string, suffix: string): string {
  return join(folder, basename(folder) + suffix);
}

/** Whether these are the messages of the folder's own session, and not a subagent's. */
export function isLead(path: string): boolean {
  return path === fileIn(dirname(path), MESSAGES);
}

export function mayBeInWriting({ modifiedMs }: FileStat, { system }: CallScope): boolean {
  return system.now() - modifiedMs <= WRITING_MS;
}

/** Waits out a write that is under way. Throws if the document is still not whole. */
export async function readDocument(path: string, scope: CallScope): Promise<Document> {
  for (let attempt = 0; ; attempt++) {
    const { bytes, stat } = readBytes(path, scope);
    if (bytes[0] === 0xff || bytes[0] === 0xfe) throw new Unreadable("the file is UTF-16; save it as UTF-8");
    const content = parseEntry(new TextDecoder().decode(bytes));
    if (content !== MALFORMED && content !== NOTHING) return { content, stat };
    const pauseMs = PAUSES_MS[attempt];
    if (pauseMs === undefined || !mayBeInWriting(stat, scope))
      throw new Unreadable("not a whole JSON document: it is being rewritten, or is damaged");
    await sleep(pauseMs);
    scope.throwIfAborted();
  }
}

/** A side file, read once in a call; `null` if there is none or, with a diagnostic, if it cannot be read. */
export function readSide(path: string, scope: CallScope): Promise<Document | null> {
  return scope.once(path, async () => {
    try {
      return scope.stat(path) && (await readDocument(path, scope));
    } catch (thrown) {
      scope.reportThrown(path, thrown);
      return null;
    }
  });
}

function readBytes(path: string, { system }: CallScope): { bytes: Buffer; stat: FileStat } {
  const file = system.open(path, "follow");
  try {
    return { bytes: readWhole(file, MAX_LINE_BYTES), stat: file.stat };
  } finally {
    file.close();
  }
}
