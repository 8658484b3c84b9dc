import { basename, dirname, join } from "node:path";
import type { FileSession } from "../../format/file-reader";
import type { Parent } from "../../format/reader";
import { asText, type Entry } from "../../source/json";
import type { TranscriptFile } from "../../source/transcript-file";
import type { Scope } from "../../system/scope";
import { forkOf, spawnedBy } from "../facts";
import { piGrammar } from "./grammar";

/** The id in `<timestamp>_<id>.jsonl`. */
export function idInPiPath(path: string): string | null {
  return /Z_([^\\/]+)\.jsonl$/.exec(path)?.[1] ?? null;
}

/** Reads the header of pi's grammar. OMP puts a title slot, which it rewrites in place, on the line before. */
export function openPi(file: TranscriptFile, scope: Scope): FileSession | null {
  const lines: Entry[] = [];
  for (const entry of file.head()) {
    if (typeof entry.type === "string") lines.push(entry);
    if (lines.length === (lines[0]?.type === "title" ? 3 : 2)) break;
  }
  const slot = lines[0]?.type === "title" ? lines.shift() : undefined;
  const [header, first] = lines;
  const nativeId = header?.type === "session" ? asText(header.id) : null;
  if (!header || !nativeId) return null;
  const parent = parentOf(asText(header.parentSession), file.path, scope);
  const setting = {
    home: scope.once("the user's home folder", () => scope.system.home()),
    readPlan: (url: string) => scope.readText(join(file.path.replace(/\.jsonl$/, ""), "local", basename(url))),
  };
  return {
    facts: {
      nativeId,
      cwd: asText(header.cwd),
      startedAt: asText(header.timestamp),
      parent,
      isSubagent: parent?.evidence === "subagent",
      writtenBy: slot ? "omp" : null,
    },
    body: () => ({ log: file.log, grammar: piGrammar(typeof first?.id === "string", setting) }),
    title: async (reach) => (slot ? asText(slot.title) : ((await sessionName(file, reach)) ?? asText(header.title))),
  };
}

async function sessionName(file: TranscriptFile, reach: number): Promise<string | null> {
  const info = await file.findLast('_info"', reach, (entry) => (entry.type === "session_info" ? entry : null));
  return asText(info?.name);
}

// An OMP subagent lives in a folder named after its parent's file. Any other `parentSession`, a path or an id, is a fork's.
function parentOf(parentSession: string | null, path: string, scope: Scope): Parent | null {
  const owner = `${dirname(path)}.jsonl`;
  const ownerId = idInPiPath(owner);
  if (ownerId) return spawnedBy(ownerId);
  if (!parentSession) return null;
  const id = idInPiPath(parentSession) ?? basename(parentSession, ".jsonl");
  return basename(parentSession) === basename(owner) && scope.stat(owner) ? spawnedBy(id) : forkOf(id);
}
