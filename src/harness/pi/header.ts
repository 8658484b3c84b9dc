import { basename, dirname } from "node:path";
import type { Scope } from "../../system/scope";
import type { Header, Parent, TranscriptSource } from "../harness";
import { asText, type Entry, firstOf } from "../json";
import { decodePi } from "./decode";

/** The id in `<timestamp>_<id>.jsonl`. */
export function idInPiPath(path: string): string | null {
  return /Z_([^\\/]+)\.jsonl$/.exec(path)?.[1] ?? null;
}

/** Reads the header of pi's grammar. OMP puts a title slot, which it rewrites in place, on the line before. */
export function openPi(source: TranscriptSource, scope: Scope): Header | null {
  const lines: Entry[] = [];
  for (const entry of source.head()) {
    if (typeof entry.type === "string") lines.push(entry);
    if (lines.length === (lines[0]?.type === "title" ? 3 : 2)) break;
  }
  const slot = lines[0]?.type === "title" ? lines.shift() : undefined;
  const [header, first] = lines;
  const nativeId = header?.type === "session" ? asText(header.id) : null;
  if (!header || !nativeId) return null;
  const parent = parentOf(asText(header.parentSession), source.path, scope);
  return {
    nativeId,
    cwd: asText(header.cwd),
    startedAt: asText(header.timestamp),
    parent,
    isSubagent: parent?.evidence === "subagent",
    writtenBy: slot ? "omp" : null,
    // Version 1 has no ids, and file order is the conversation.
    decode: (entries) => decodePi(entries, typeof first?.id === "string"),
    title: () => (slot ? asText(slot.title) : (sessionName(source) ?? asText(header.title))),
  };
}

function sessionName(source: TranscriptSource): string | null {
  return asText(firstOf(source.tail('_info"'), (entry) => (entry.type === "session_info" ? entry : null))?.name);
}

// An OMP subagent lives in a folder named after its parent's file. Any other `parentSession`, a path or an id, is a fork's.
function parentOf(parentSession: string | null, path: string, scope: Scope): Parent | null {
  const owner = `${dirname(path)}.jsonl`;
  const ownerId = idInPiPath(owner);
  if (ownerId) return { id: ownerId, evidence: "subagent" };
  if (!parentSession) return null;
  const id = idInPiPath(parentSession) ?? basename(parentSession, ".jsonl");
  return { id, evidence: basename(parentSession) === basename(owner) && scope.stat(owner) ? "subagent" : "fork" };
}
